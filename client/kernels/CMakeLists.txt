add_executable(acckiln-kernels main.c ../opt/input.c ../show_diagnostic.c)
target_link_libraries(acckiln-kernels PRIVATE acckiln_core acckiln_toolchain)
install(TARGETS acckiln-kernels DESTINATION bin)
