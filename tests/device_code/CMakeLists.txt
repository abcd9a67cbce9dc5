# What device code may use. Each .f90 or .mlir file is a test, and its RUN lines say what to run.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.mlir *.f90)
foreach(test ${tests})
    add_test(NAME device_code/${test} COMMAND ${tools}/run-lines ${CMAKE_CURRENT_SOURCE_DIR}/${test})
    set_tests_properties(device_code/${test} PROPERTIES ENVIRONMENT_MODIFICATION
                         "${test_path};PATH=path_list_prepend:${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
