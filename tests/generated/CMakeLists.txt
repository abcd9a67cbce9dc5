add_executable(generate-checks cell.c check.c cross.c main.c template.c)
set_target_properties(generate-checks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME generated/runner COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh ${PROJECT_BINARY_DIR})
