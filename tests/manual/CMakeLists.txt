# A test for each page that shows commands.
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page README.md ${pages})
    file(STRINGS ${PROJECT_SOURCE_DIR}/${page} blocks REGEX "^```(sh|console.*)$")
    if(blocks)
        acckiln_test(manual/${page} ${CMAKE_CURRENT_SOURCE_DIR}/run-commands
                     ${PROJECT_SOURCE_DIR}/${page})
    endif()
endforeach()
acckiln_test(manual/links ${CMAKE_CURRENT_SOURCE_DIR}/check-links)
