# Each program checks itself and prints PASS. Adding a test is adding a file.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.f90)
foreach(program ${programs})
    add_test(NAME programs/${program}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${CMAKE_CURRENT_SOURCE_DIR}/${program}
                     ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})
    set_tests_properties(programs/${program} PROPERTIES ENVIRONMENT_MODIFICATION "${test_path}")
endforeach()
