set(emulator ${PROJECT_BINARY_DIR}/runtime/emu/acckiln-emu)
set(sources device.c error.c launch.c layout.c limits.c module.c pool.c
    cuda/code.c cuda/copy.c cuda/driver.c cuda/gpu.c
    emulated/emulator.c emulated/memory.c emulated/process.c emulated/queue.c ../emu/protocol.c)
set_source_files_properties(emulated/process.c PROPERTIES OBJECT_DEPENDS ${emulator}
                            COMPILE_DEFINITIONS EMULATOR_FILE="${emulator}")

set(pack ${CMAKE_CURRENT_BINARY_DIR}/pack.ptx)
add_custom_command(
    OUTPUT ${pack}
    COMMAND ${ACCKILN_CLANG} -S --target=nvptx64-nvidia-cuda -march=sm_75 --cuda-feature=+ptx63
            -nogpulib -O2 -ffreestanding -fno-strict-aliasing -I${PROJECT_SOURCE_DIR}
            ${CMAKE_CURRENT_SOURCE_DIR}/cuda/kernel/pack.c -o ${pack}
    DEPENDS cuda/kernel/pack.c layout.h VERBATIM)
add_custom_target(acckiln_pack_kernel DEPENDS ${pack})
set_source_files_properties(cuda/copy.c PROPERTIES OBJECT_DEPENDS ${pack}
                            COMPILE_DEFINITIONS PACK_FILE="${pack}")

add_library(acckiln_devices OBJECT ${sources})
add_dependencies(acckiln_devices acckiln-emu acckiln_pack_kernel)
target_compile_options(acckiln_devices PRIVATE -fno-sanitize=all)
set_target_properties(acckiln_devices PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_sources(acckiln_runtime PRIVATE $<TARGET_OBJECTS:acckiln_devices>)
target_sources(acckiln_shared_runtime PRIVATE $<TARGET_OBJECTS:acckiln_devices>)

# Tests get the sanitizers, which users' programs cannot.
if(ACCKILN_SANITIZE)
    add_library(acckiln_tested_devices OBJECT ${sources})
    add_dependencies(acckiln_tested_devices acckiln-emu acckiln_pack_kernel)
else()
    add_library(acckiln_tested_devices ALIAS acckiln_devices)
endif()
