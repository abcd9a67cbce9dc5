add_library(acckiln_cores STATIC team.c)
target_include_directories(acckiln_cores SYSTEM PRIVATE ${ACCKILN_FLANG_INCLUDE})
# Users' programs link this library, and they have no sanitizer runtime.
target_compile_options(acckiln_cores PRIVATE -fno-sanitize=all)
set_target_properties(acckiln_cores PROPERTIES POSITION_INDEPENDENT_CODE ON
                      ARCHIVE_OUTPUT_DIRECTORY ${support})
add_dependencies(acckiln_runtime acckiln_cores)
configure_file(cores.cfg ${support}/cores.cfg COPYONLY)
install(TARGETS acckiln_cores ARCHIVE DESTINATION ${ACCKILN_SUPPORT_DIR})
install(FILES cores.cfg DESTINATION ${ACCKILN_SUPPORT_DIR})
