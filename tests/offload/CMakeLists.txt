# These run on the emulated device. The programs check what only separate memory shows.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/programs programs/*.f90)
foreach(program ${programs})
    acckiln_test(offload/${program} ${PROJECT_SOURCE_DIR}/tests/programs/check emu
                 ${CMAKE_CURRENT_SOURCE_DIR}/programs/${program}
                 ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.sh)
foreach(script ${scripts})
    string(REGEX REPLACE "_test.sh$" "" name ${script})
    acckiln_test(offload/${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_BINARY_DIR})
endforeach()

add_executable(section_test section_test.c ${PROJECT_SOURCE_DIR}/runtime/offload/section.c)
target_include_directories(section_test SYSTEM PRIVATE ${ACCKILN_FLANG_INCLUDE})
acckiln_test(offload/sections section_test)
