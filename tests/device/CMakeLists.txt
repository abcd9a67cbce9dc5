set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# kernels/NAME.c becomes NAME.emu and NAME.compute_75.
function(add_test_image name arch device)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/kernels/${name}.c)
    set(library ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR}/device-${device}.bc)
    add_custom_command(
        OUTPUT ${name}.${arch}
        COMMAND ${ACCKILN_CLANG} ${ARGN} -O2 -ffreestanding -I${PROJECT_SOURCE_DIR}
                -Xclang -mlink-builtin-bitcode -Xclang ${library} ${source} -o ${name}.${arch}
        DEPENDS ${source} kernels/kernel.h ${library} acckiln_device_libraries VERBATIM)
    set(images ${images} ${name}.${arch} PARENT_SCOPE)
endfunction()
foreach(name sound faulty caller callee)
    add_test_image(${name} emu emu -c -fPIC)
    add_test_image(${name} compute_75 nvptx64 -S --target=nvptx64-nvidia-cuda -march=sm_75
                   --cuda-feature=+ptx63 -nogpulib)
endforeach()
add_custom_target(device_test_images DEPENDS ${images})

add_library(device_test_support STATIC support.c)
target_link_libraries(device_test_support PUBLIC acckiln_test_support acckiln_tested_devices)
add_dependencies(device_test_support device_test_images)
foreach(name device_test emulator_test cuda_test declarations_test run_kernel)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE device_test_support)
endforeach()

# In a folder of its own, so that only the tests that ask for it find it.
add_library(mock_cuda SHARED mock_cuda.c mock_code.c mock_streams.c)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
target_link_libraries(cuda_test PRIVATE mock_cuda)

pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
target_link_libraries(run_kernel PRIVATE PkgConfig::CJSON)

# It has no path to the mock, so it takes the real driver unless a test says otherwise.
add_executable(launch ${PROJECT_SOURCE_DIR}/examples/launch.c)
target_link_libraries(launch PRIVATE mock_cuda PkgConfig::CJSON)
set_target_properties(launch PROPERTIES SKIP_BUILD_RPATH ON)

find_path(ACCKILN_CUDA_INCLUDE cuda.h PATHS ENV CUDA_HOME /usr/local/cuda /opt/acckiln/cuda
          PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
if(ACCKILN_CUDA_INCLUDE)
    target_include_directories(declarations_test SYSTEM PRIVATE ${ACCKILN_CUDA_INCLUDE})
    target_include_directories(launch SYSTEM PRIVATE ${ACCKILN_CUDA_INCLUDE})
else()
    target_include_directories(launch PRIVATE include)
endif()

acckiln_test(device/emu device_test emu)
acckiln_test(device/nvidia device_test nvidia)
acckiln_test(device/emulator emulator_test)
acckiln_test(device/cuda cuda_test)
acckiln_test(device/declarations declarations_test)

foreach(case scale scale/nvidia example example/nvidia barrier inner_loops bundle)
    string(REPLACE / ";" arguments ${case})
    acckiln_test(device/compiled/${case} ${CMAKE_CURRENT_SOURCE_DIR}/compiled_test.sh
                 ${CMAKE_CURRENT_BINARY_DIR} ${arguments})
endforeach()

# Every program, as relocatable cubins for sm_80. The two builds share them out.
if(ACCKILN_SANITIZE)
    file(GLOB linked LIST_DIRECTORIES true CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/cases/*)
    list(FILTER linked EXCLUDE REGEX "/(check|CMakeLists.txt)$")
else()
    file(GLOB linked CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/programs/*.f90)
endif()
acckiln_test(device/linked ${PROJECT_SOURCE_DIR}/tests/gpu/link-cubins ${linked})
