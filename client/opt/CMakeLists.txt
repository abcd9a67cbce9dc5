add_executable(acckiln-opt main.c options.c input.c expectations.c ../show_diagnostic.c)
target_link_libraries(acckiln-opt PRIVATE acckiln_core)
# Loading and relocating would take longer than compiling a small module does.
if(NOT ACCKILN_SANITIZE)
    target_link_options(acckiln-opt PRIVATE -static)
endif()
install(TARGETS acckiln-opt)
