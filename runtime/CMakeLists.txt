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

# Users' programs link these, and they have no sanitizer runtime.
function(add_runtime_objects name)
    add_library(${name} OBJECT ${ARGN})
    target_include_directories(${name} SYSTEM PRIVATE ${ACCKILN_FLANG_INCLUDE})
    target_compile_options(${name} PRIVATE -fno-sanitize=all)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# What each program or library needs a copy of, since it calls that one's free or flang's runtime.
set(own_sources ${sources}/offload/wrap_free.c ${sources}/fortran/output.c
                ${sources}/fortran/types.c)
file(GLOB common_sources CONFIGURE_DEPENDS api/*.c offload/*.c fortran/*.c)
list(REMOVE_ITEM common_sources ${own_sources})
add_runtime_objects(acckiln_runtime_own ${own_sources})
add_runtime_objects(acckiln_runtime_common ${common_sources})

add_library(acckiln_runtime STATIC $<TARGET_OBJECTS:acckiln_runtime_own>
            $<TARGET_OBJECTS:acckiln_runtime_common> ${module_object})
# For shared libraries, which then have one present table however they are opened.
add_library(acckiln_shared_runtime SHARED $<TARGET_OBJECTS:acckiln_runtime_common>)
target_link_options(acckiln_shared_runtime PRIVATE -fno-sanitize=all LINKER:-z,nodelete
                    LINKER:--no-undefined)
add_dependencies(acckiln_runtime acckiln_shared_runtime)
set_target_properties(acckiln_runtime acckiln_shared_runtime PROPERTIES LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY ${support} LIBRARY_OUTPUT_DIRECTORY ${support})

install(TARGETS acckiln_runtime acckiln_shared_runtime DESTINATION ${ACCKILN_SUPPORT_DIR})
configure_file(acckiln.cmake ${support}/acckiln.cmake COPYONLY)
install(FILES acckiln.cmake DESTINATION ${ACCKILN_SUPPORT_DIR})
install(DIRECTORY ${headers} DESTINATION ${ACCKILN_SUPPORT_DIR})

add_subdirectory(cores)
add_subdirectory(kernel)
add_subdirectory(emu)
add_subdirectory(device)
