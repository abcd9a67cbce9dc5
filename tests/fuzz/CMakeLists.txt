add_library(fuzz_property STATIC mutate.c property.c)
target_link_libraries(fuzz_property PUBLIC acckiln_core)

add_executable(mutation_test mutation_test.c)
target_link_libraries(mutation_test PRIVATE fuzz_property)
set_target_properties(mutation_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB_RECURSE seeds CONFIGURE_DEPENDS ../ir/*.mlir)
acckiln_test(fuzz/mutation mutation_test ${seeds})

# These need clang, and only the `run` script builds them.
set(targets fuzz-parser fuzz-pipelines)
set(with_passes 0 1)
foreach(target passes IN ZIP_LISTS targets with_passes)
    add_executable(${target} EXCLUDE_FROM_ALL target.c)
    target_compile_definitions(${target} PRIVATE FUZZ_PASSES=${passes})
    target_link_libraries(${target} PRIVATE fuzz_property)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()
