# What compiled programs use. It is laid out in the build tree as it is after installation, in
# ACCKILN_SUPPORT_DIR beside bin/, so that acckiln-flang finds it relative to itself.

find_program(ACCKILN_FLANG flang-22 REQUIRED)
file(REAL_PATH ${ACCKILN_FLANG} flang_binary)
cmake_path(SET flang_include NORMALIZE ${flang_binary}/../../include/flang)
set(ACCKILN_FLANG_INCLUDE ${flang_include} CACHE INTERNAL "")

set(ACCKILN_SUPPORT_DIR lib/acckiln CACHE INTERNAL "")
set(support ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})

set(headers ${support}/include)
set(sources ${CMAKE_CURRENT_SOURCE_DIR})
set(module_object ${CMAKE_CURRENT_BINARY_DIR}/openacc.o)
configure_file(include/openacc.h ${headers}/openacc.h COPYONLY)
add_custom_command(
    OUTPUT ${module_object} ${headers}/openacc_lib.h
    BYPRODUCTS ${headers}/openacc.mod ${headers}/accel_lib.mod
    COMMAND ${CMAKE_COMMAND} -Doutput=${headers}/openacc_lib.h
            -P ${sources}/fortran/openacc_lib.cmake
    COMMAND ${ACCKILN_FLANG} -c -fPIC -I${headers} -module-dir ${headers}
            ${sources}/fortran/openacc.f90 -o ${module_object}
    DEPENDS fortran/openacc_lib.cmake fortran/openacc.f90 include/openacc.h
    COMMENT "Building the openacc module" VERBATIM)

file(GLOB runtime_sources CONFIGURE_DEPENDS api/*.c offload/*.c)
add_library(acckiln_runtime STATIC ${runtime_sources} fortran/bindings.c ${module_object})
target_include_directories(acckiln_runtime SYSTEM PRIVATE ${ACCKILN_FLANG_INCLUDE})
# Users' programs link this library, and they have no sanitizer runtime.
target_compile_options(acckiln_runtime PRIVATE -fno-sanitize=all)
set_target_properties(acckiln_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON
                      ARCHIVE_OUTPUT_DIRECTORY ${support})

install(TARGETS acckiln_runtime ARCHIVE DESTINATION ${ACCKILN_SUPPORT_DIR})
configure_file(acckiln.cmake ${support}/acckiln.cmake COPYONLY)
install(FILES acckiln.cmake DESTINATION ${ACCKILN_SUPPORT_DIR})
install(DIRECTORY ${headers} DESTINATION ${ACCKILN_SUPPORT_DIR})

add_subdirectory(kernel)
add_subdirectory(emu)
add_subdirectory(device)
