# Each program checks itself and prints PASS. Adding a test is adding a file.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.f90)
set(others service driver multicore oracle)
foreach(program ${programs})
    set(ways emu passes ${others})
    # `passes` takes each program through all of the core, so the other ways can take turns.
    if(ACCKILN_SANITIZE)
        list(POP_FRONT others turn)
        list(APPEND others ${turn})
        set(ways emu passes ${turn})
    endif()
    foreach(way ${ways})
        add_test(NAME programs/${way}/${program}
                 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${way} ${CMAKE_CURRENT_SOURCE_DIR}/${program}
                         ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})
        set_tests_properties(programs/${way}/${program} PROPERTIES ENVIRONMENT_MODIFICATION "${test_path}")
    endforeach()
endforeach()
