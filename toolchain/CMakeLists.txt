pkg_check_modules(confine_libraries REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(toolchain_libraries REQUIRED IMPORTED_TARGET libcjson)

# It limits its own address space, which the sanitizers cannot bear.
add_executable(acckiln-confine confine.c)
target_compile_options(acckiln-confine PRIVATE -fno-sanitize=all)
target_link_options(acckiln-confine PRIVATE -fno-sanitize=all)
target_link_libraries(acckiln-confine PRIVATE PkgConfig::confine_libraries)
set_target_properties(acckiln-confine PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})

add_library(acckiln_toolchain STATIC
    build.c commands.c instrument.c locate.c offload.c process.c program.c route.c snapshot.c survey.c target.c
    target_list.c tool.c toolchain.c usage.c)
target_link_libraries(acckiln_toolchain PUBLIC acckiln_storage PkgConfig::toolchain_libraries)
target_compile_definitions(acckiln_toolchain PRIVATE ACCKILN_FLANG="${ACCKILN_FLANG}"
                           SUPPORT_DIR="${ACCKILN_SUPPORT_DIR}")
add_dependencies(acckiln_toolchain acckiln-confine acckiln_device_libraries)

install(TARGETS acckiln-confine DESTINATION ${ACCKILN_SUPPORT_DIR})
