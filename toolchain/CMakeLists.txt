pkg_check_modules(confine_libraries REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(toolchain_libraries REQUIRED IMPORTED_TARGET libcjson)

# It limits its own address space, which the sanitizers cannot bear.
add_executable(acckiln-confine confine.c)
target_compile_options(acckiln-confine PRIVATE -fno-sanitize=all)
target_link_options(acckiln-confine PRIVATE -fno-sanitize=all)
target_link_libraries(acckiln-confine PRIVATE PkgConfig::confine_libraries)
set_target_properties(acckiln-confine PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})

# These are preloaded into flang, which has no sanitizer runtime.
add_library(acckiln-directory MODULE view/directory.c)
add_library(acckiln-patches MODULE view/imports.c view/types.c)
add_library(acckiln-view MODULE view/directory.c view/files.c view/imports.c view/types.c)
set(flang_paths ACCKILN_FLANG="${ACCKILN_FLANG}" ACCKILN_FLANG_INCLUDE="${ACCKILN_FLANG_INCLUDE}")
set(preloaded acckiln-directory acckiln-patches acckiln-view)
foreach(library ${preloaded})
    target_compile_definitions(${library} PRIVATE ${flang_paths})
    target_compile_options(${library} PRIVATE -fno-sanitize=all)
    target_link_options(${library} PRIVATE -fno-sanitize=all)
    set_target_properties(${library} PROPERTIES PREFIX ""
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})
endforeach()

add_library(acckiln_toolchain STATIC
    build.c commands.c flang_build.c instrument.c locate.c offload.c process.c program.c route.c
    snapshot.c source.c source_flags.c source_job.c survey.c target.c target_list.c tool.c
    toolchain.c usage.c)
target_link_libraries(acckiln_toolchain PUBLIC acckiln_storage acckiln_build_identity
                                               PkgConfig::toolchain_libraries)
target_compile_definitions(acckiln_toolchain PRIVATE ${flang_paths}
                           SUPPORT_DIR="${ACCKILN_SUPPORT_DIR}")
add_dependencies(acckiln_toolchain acckiln-confine ${preloaded} acckiln_device_libraries)

install(TARGETS acckiln-confine ${preloaded} DESTINATION ${ACCKILN_SUPPORT_DIR})
