# Each .mlir or .f90 file below this folder is a test, and its RUN lines say what to run.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.mlir *.f90)
set(tools ${PROJECT_SOURCE_DIR}/tests/tools)
foreach(test ${tests})
    add_test(NAME ir/${test} COMMAND ${tools}/run-lines ${CMAKE_CURRENT_SOURCE_DIR}/${test})
    set_tests_properties(ir/${test} PROPERTIES ENVIRONMENT_MODIFICATION
        "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PATH=path_list_prepend:${tools}")
endforeach()
