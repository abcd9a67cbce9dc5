add_executable(check_tables check_tables.c)
target_link_libraries(check_tables PRIVATE acckiln_core)
set(LLVM_INCLUDE_DIR /usr/lib/llvm-22/include CACHE PATH "The headers of MLIR 22 and flang 22")
acckiln_test(tables/installed_dialects ${CMAKE_CURRENT_SOURCE_DIR}/installed_dialects.sh
             ${LLVM_INCLUDE_DIR} $<TARGET_FILE:check_tables>)
