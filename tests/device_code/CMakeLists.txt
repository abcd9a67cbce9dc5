# What device code may use. Each .f90 or .mlir file is a test, and its RUN lines say what to run.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.mlir *.f90)
list(APPEND test_environment PATH=path_list_prepend:${CMAKE_CURRENT_SOURCE_DIR})
foreach(test ${tests})
    acckiln_test(device_code/${test} ${tools}/run-lines ${CMAKE_CURRENT_SOURCE_DIR}/${test})
endforeach()
