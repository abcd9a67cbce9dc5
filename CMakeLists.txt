cmake_minimum_required(VERSION 3.25)
project(acckiln VERSION 0.1.0 LANGUAGES C)

option(ACCKILN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ACCKILN_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Asserts guard our own invariants, and a wrong result is worse than a stopped job: keep them.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

add_compile_definitions(_GNU_SOURCE ACCKILN_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wformat=2 -Wundef -Wwrite-strings -Wpointer-arith)
if(ACCKILN_WERROR)
    add_compile_options(-Werror)
endif()
if(ACCKILN_SANITIZE)
    add_compile_options(-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
    add_compile_definitions(ACCKILN_SANITIZE)
endif()
include_directories(${PROJECT_SOURCE_DIR})

add_subdirectory(core)
add_subdirectory(storage)
add_subdirectory(api)
add_subdirectory(service)
add_subdirectory(runtime)
add_subdirectory(toolchain)
add_subdirectory(client/opt)
add_subdirectory(client/flang)

enable_testing()
add_subdirectory(tests)
