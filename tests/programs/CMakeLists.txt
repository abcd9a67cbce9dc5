# Each program checks itself and prints PASS. Adding a test is adding a file.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.f90)
foreach(program ${programs})
    foreach(way service driver emu multicore oracle passes)
        add_test(NAME programs/${way}/${program}
                 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${way} ${CMAKE_CURRENT_SOURCE_DIR}/${program}
                         ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})
        set_tests_properties(programs/${way}/${program} PROPERTIES ENVIRONMENT_MODIFICATION "${test_path}")
    endforeach()
endforeach()
