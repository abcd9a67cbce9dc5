# The emulated device's process. The runtime embeds it, so it is always small and optimized, and
# needs no libffi where it runs. Kernels call libm and libgcc_s through it.
find_library(ACCKILN_FFI libffi.a REQUIRED)
add_executable(acckiln-emu fault.c fiber.c gang.c heap.c main.c module.c protocol.c reply.c)
target_compile_options(acckiln-emu PRIVATE -O2 -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(acckiln-emu PRIVATE -s -fno-sanitize=all LINKER:--no-as-needed
                    LINKER:--export-dynamic-symbol=acckiln_emu_*,--export-dynamic-symbol=__wrap_*)
target_link_libraries(acckiln-emu PRIVATE ${ACCKILN_FFI} m gcc_s)
set_target_properties(acckiln-emu PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
