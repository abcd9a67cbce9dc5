acckiln_test(runtime/api ${PROJECT_SOURCE_DIR}/tests/run-programs.sh $<TARGET_FILE:acckiln-flang>
             ${CMAKE_CURRENT_SOURCE_DIR}/api -Werror -pedantic)
acckiln_test(runtime/errors sh ${CMAKE_CURRENT_SOURCE_DIR}/errors_test.sh ${PROJECT_BINARY_DIR})
