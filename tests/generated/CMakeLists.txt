add_executable(generate-checks cell.c check.c cross.c main.c template.c)
set_target_properties(generate-checks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

acckiln_test(generated/runner sh ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh ${PROJECT_BINARY_DIR})

# A program for each build.
set(builds host-O0 host-O2 emu-O0 emu-O2 multicore-O2)
set(seeds 1 2 3 4 5)
foreach(build seed IN ZIP_LISTS builds seeds)
    acckiln_test(generated/${build} ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR} ${seed} 80)
    set_tests_properties(generated/${build} PROPERTIES ENVIRONMENT BUILDS=${build})
endforeach()
