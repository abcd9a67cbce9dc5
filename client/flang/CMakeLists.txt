set(support ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})

add_library(acckiln_flang_support STATIC base_directory.c include_lines.c memo.c statistics.c
            support.c)
target_link_libraries(acckiln_flang_support PUBLIC acckiln_base)
target_compile_definitions(acckiln_flang_support PUBLIC ACCKILN_FLANG="${ACCKILN_FLANG}"
                           ACCKILN_FLANG_INCLUDE="${ACCKILN_FLANG_INCLUDE}")

pkg_check_modules(REMOTE REQUIRED IMPORTED_TARGET libcurl>=7.87 libcjson nettle libzstd)
add_executable(acckiln-remote remote/absent.c remote/connection.c remote/history.c remote/inputs.c
               remote/job.c remote/main.c remote/outputs.c remote/own_tools.c remote/verdict.c)
target_link_libraries(acckiln-remote PRIVATE acckiln_flang_support acckiln_build_identity
                                             acckiln_toolchain PkgConfig::REMOTE)
target_link_options(acckiln-remote PRIVATE LINKER:--as-needed)
set_target_properties(acckiln-remote PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${support})

file(GLOB repairs CONFIGURE_DEPENDS repair/*.c)
add_executable(acckiln-flang back_end.c dependencies.c front_end.c job.c lone_stage.c main.c
               nvfortran_flags.c object.c offload_options.c plan.c process.c response_file.c
               sentinel.c stages.c type_aliases.c whole.c ${repairs})
# It takes only names, flags and formats from the toolchain, and loads none of its libraries.
target_link_libraries(acckiln-flang PRIVATE acckiln_flang_support acckiln_toolchain)
target_link_options(acckiln-flang PRIVATE LINKER:--as-needed)
target_compile_definitions(acckiln-flang PRIVATE SUPPORT_DIR="../${ACCKILN_SUPPORT_DIR}")
add_dependencies(acckiln-flang acckiln-kernels acckiln-opt acckiln-remote acckiln_runtime)

configure_file(acckiln-flang.cfg ${support}/acckiln-flang.cfg COPYONLY)
configure_file(shared.cfg ${support}/shared.cfg COPYONLY)
file(CREATE_LINK ../../bin/acckiln-flang ${support}/flang SYMBOLIC)

install(TARGETS acckiln-flang DESTINATION bin)
install(TARGETS acckiln-remote DESTINATION ${ACCKILN_SUPPORT_DIR})
install(FILES acckiln-flang.cfg shared.cfg ${support}/flang DESTINATION ${ACCKILN_SUPPORT_DIR})
