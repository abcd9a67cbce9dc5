pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl>=7.85)

add_library(acckiln_builders STATIC dispatch.c members.c remote.c roster.c wire.c)
target_link_libraries(acckiln_builders PUBLIC acckiln_api acckiln_command PRIVATE PkgConfig::curl)
