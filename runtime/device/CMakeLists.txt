set(emulator ${PROJECT_BINARY_DIR}/runtime/emu/acckiln-emu)
set(sources device.c error.c launch.c module.c pool.c cuda/code.c cuda/driver.c cuda/gpu.c
    emulated/emulator.c emulated/memory.c emulated/process.c emulated/queue.c ../emu/protocol.c)
set_source_files_properties(emulated/process.c PROPERTIES OBJECT_DEPENDS ${emulator}
                            COMPILE_DEFINITIONS EMULATOR_FILE="${emulator}")

add_library(acckiln_devices OBJECT ${sources})
add_dependencies(acckiln_devices acckiln-emu)
target_compile_options(acckiln_devices PRIVATE -fno-sanitize=all)
set_target_properties(acckiln_devices PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_sources(acckiln_runtime PRIVATE $<TARGET_OBJECTS:acckiln_devices>)
target_sources(acckiln_shared_runtime PRIVATE $<TARGET_OBJECTS:acckiln_devices>)

# Tests get the sanitizers, which users' programs cannot.
if(ACCKILN_SANITIZE)
    add_library(acckiln_tested_devices OBJECT ${sources})
    add_dependencies(acckiln_tested_devices acckiln-emu)
else()
    add_library(acckiln_tested_devices ALIAS acckiln_devices)
endif()
