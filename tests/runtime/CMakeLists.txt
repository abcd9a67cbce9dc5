add_test(NAME runtime/api COMMAND ${PROJECT_SOURCE_DIR}/tests/run-programs.sh
         $<TARGET_FILE:acckiln-flang> ${CMAKE_CURRENT_SOURCE_DIR}/api -Werror -pedantic)
add_test(NAME runtime/errors COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/errors_test.sh
         ${PROJECT_BINARY_DIR})
