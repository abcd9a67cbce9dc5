set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# It runs in the tools' sandbox, where the sanitizers cannot.
add_executable(unruly_ptxas unruly_ptxas.c)
target_compile_options(unruly_ptxas PRIVATE -fno-sanitize=all)
target_link_options(unruly_ptxas PRIVATE -fno-sanitize=all)

add_library(acckiln_test_node STATIC support.c)
target_link_libraries(acckiln_test_node PUBLIC acckiln_test_client acckiln_builders)
target_compile_definitions(acckiln_test_node PUBLIC UNRULY_PTXAS="$<TARGET_FILE:unruly_ptxas>"
                           SUPPORT_FOLDER="${PROJECT_BINARY_DIR}/${ACCKILN_SUPPORT_DIR}")
add_dependencies(acckiln_test_node unruly_ptxas)

foreach(name builders confinement farm toolchain)
    add_executable(node_${name}_test ${name}_test.c)
    target_link_libraries(node_${name}_test PRIVATE acckiln_test_node)
    acckiln_test(node/${name} node_${name}_test)
endforeach()

acckiln_test(node/fortran ${CMAKE_CURRENT_SOURCE_DIR}/fortran_test.sh)
acckiln_test(node/cubins ${PROJECT_SOURCE_DIR}/tests/run-cubins.sh ${PROJECT_SOURCE_DIR}/tests/programs
             ${CMAKE_CURRENT_SOURCE_DIR}/memref_scale.mlir)
