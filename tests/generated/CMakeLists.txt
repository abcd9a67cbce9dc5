add_executable(generate-checks cell.c check.c cross.c main.c template.c)
set_target_properties(generate-checks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
