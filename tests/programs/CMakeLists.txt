# Each program checks itself and prints PASS. Adding a test is adding a file.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.f90)
# `passes` takes each program through all of the core in both builds. The other ways are shared out.
if(ACCKILN_SANITIZE)
    set(always passes oracle driver)
    set(turns emu service)
else()
    set(always passes emu multicore)
    set(turns service none)
endif()
foreach(program ${programs})
    list(REVERSE turns)
    list(GET turns 0 turn)
    set(ways ${always} ${turn})
    list(REMOVE_ITEM ways none)
    foreach(way ${ways})
        acckiln_test(programs/${way}/${program} ${CMAKE_CURRENT_SOURCE_DIR}/check ${way}
                     ${CMAKE_CURRENT_SOURCE_DIR}/${program}
                     ${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR})
    endforeach()
endforeach()
