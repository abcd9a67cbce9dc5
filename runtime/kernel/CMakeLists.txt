# The device library: bitcode that flang links into each kernel module. It is one translation unit,
# so that its parts inline into each other and no llvm-link is needed.

find_program(ACCKILN_CLANG clang-22 REQUIRED)
set(strip ${CMAKE_CURRENT_SOURCE_DIR}/strip_attributes.cmake)

function(add_device_library device)
    file(GLOB parts CONFIGURE_DEPENDS *.c fortran/*.c ${device}/*.c)
    list(TRANSFORM parts REPLACE ".+" "#include \"\\0\"\n")
    list(JOIN parts "" includes)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/${device})
    file(CONFIGURE OUTPUT ${unit}.c CONTENT "${includes}" @ONLY)

    set(library ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR}/device-${device}.bc)
    add_custom_command(
        OUTPUT ${library}
        COMMAND ${ACCKILN_CLANG} ${ARGN} -std=c11 -O2 -ffreestanding -fno-strict-aliasing
                -fwrapv -fno-math-errno -fno-ident -Wall -Wextra
                $<$<BOOL:${ACCKILN_WERROR}>:-Werror> -I${PROJECT_SOURCE_DIR}
                -MD -MF ${unit}.d -MT ${library} -S -emit-llvm ${device}.c -o ${device}.ll
        COMMAND ${CMAKE_COMMAND} -Dfile=${device}.ll -P ${strip}
        COMMAND ${ACCKILN_CLANG} ${ARGN} -Qunused-arguments -Xclang -disable-llvm-passes
                -c -emit-llvm ${device}.ll -o ${library}
        DEPENDS ${unit}.c ${strip} DEPFILE ${unit}.d
        COMMENT "Building the device library for ${device}" COMMAND_EXPAND_LISTS VERBATIM)
    install(FILES ${library} DESTINATION ${ACCKILN_SUPPORT_DIR})
    set(libraries ${libraries} ${library} PARENT_SCOPE)
endfunction()

add_device_library(nvptx64 --target=nvptx64-nvidia-cuda -march=sm_75 --cuda-feature=+ptx63
                   -nogpulib)
add_device_library(emu -fPIC)
add_custom_target(acckiln_device_libraries ALL DEPENDS ${libraries})
