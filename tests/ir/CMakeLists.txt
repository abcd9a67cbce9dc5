# Each .mlir or .f90 file below this folder is a test, and its RUN lines say what to run.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.mlir *.f90)
foreach(test ${tests})
    acckiln_test(ir/${test} ${tools}/run-lines ${CMAKE_CURRENT_SOURCE_DIR}/${test})
endforeach()
