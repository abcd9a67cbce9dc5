set(support ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})

add_library(acckiln_flang_support STATIC base_directory.c include_lines.c memo.c statistics.c
            support.c)
target_link_libraries(acckiln_flang_support PUBLIC acckiln_base)
target_compile_definitions(acckiln_flang_support PUBLIC ACCKILN_FLANG="${ACCKILN_FLANG}"
                           ACCKILN_FLANG_INCLUDE="${ACCKILN_FLANG_INCLUDE}")

pkg_check_modules(RELAY REQUIRED IMPORTED_TARGET libcurl>=7.87)
add_executable(acckiln-relay relay/main.c relay/message.c relay/transfer.c)
target_link_libraries(acckiln-relay PRIVATE PkgConfig::RELAY)

pkg_check_modules(REMOTE REQUIRED IMPORTED_TARGET libcjson nettle libzstd)
add_executable(acckiln-remote relay/message.c remote/absent.c remote/connection.c remote/history.c
               remote/inputs.c remote/job.c remote/main.c remote/outputs.c remote/own_tools.c
               remote/relay.c remote/verdict.c)
target_link_libraries(acckiln-remote PRIVATE acckiln_build_identity PkgConfig::REMOTE)
add_dependencies(acckiln-remote acckiln-relay)

foreach(program acckiln-relay acckiln-remote)
    target_link_libraries(${program} PRIVATE acckiln_flang_support acckiln_toolchain)
    target_link_options(${program} PRIVATE LINKER:--as-needed)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${support})
endforeach()

file(GLOB repairs CONFIGURE_DEPENDS repair/*.c)
add_executable(acckiln-flang back_end.c command_line.c dependencies.c front_end.c job.c
               lone_stage.c main.c nvfortran_flags.c object.c offload_options.c plan.c process.c
               response_file.c sentinel.c source_files.c stages.c type_aliases.c whole.c ${repairs})
# It takes only names, flags and formats from the toolchain, and loads none of its libraries.
target_link_libraries(acckiln-flang PRIVATE acckiln_flang_support acckiln_toolchain)
target_link_options(acckiln-flang PRIVATE LINKER:--as-needed)
target_compile_definitions(acckiln-flang PRIVATE SUPPORT_DIR="../${ACCKILN_SUPPORT_DIR}")
add_dependencies(acckiln-flang acckiln-kernels acckiln-opt acckiln-remote acckiln_runtime)

configure_file(acckiln-flang.cfg ${support}/acckiln-flang.cfg COPYONLY)
configure_file(shared.cfg ${support}/shared.cfg COPYONLY)
file(CREATE_LINK ../../bin/acckiln-flang ${support}/flang SYMBOLIC)

install(TARGETS acckiln-flang DESTINATION bin)
install(TARGETS acckiln-relay acckiln-remote DESTINATION ${ACCKILN_SUPPORT_DIR})
install(FILES acckiln-flang.cfg shared.cfg ${support}/flang DESTINATION ${ACCKILN_SUPPORT_DIR})
