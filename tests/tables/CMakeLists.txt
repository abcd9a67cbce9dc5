add_executable(check_tables check_tables.c)
target_link_libraries(check_tables PRIVATE acckiln_core)
set(LLVM_INCLUDE_DIR /usr/lib/llvm-22/include CACHE PATH "The headers of MLIR 22 and flang 22")
add_test(NAME tables/installed_dialects
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed_dialects.sh ${LLVM_INCLUDE_DIR} $<TARGET_FILE:check_tables>)
