# A CMake toolchain file: cmake --toolchain PREFIX/lib/acckiln/acckiln.cmake

get_filename_component(CMAKE_Fortran_COMPILER "${CMAKE_CURRENT_LIST_DIR}/../../bin/acckiln-flang"
                       ABSOLUTE)
# find_package(OpenACC) tries no flag for a compiler that is not on CMake's own list.
set(OpenACC_Fortran_FLAGS -fopenacc CACHE STRING "The flags for OpenACC, such as -acc -gpu=cc90")
