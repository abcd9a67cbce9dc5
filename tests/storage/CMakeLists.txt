add_library(acckiln_test_support STATIC support.c)
target_link_libraries(acckiln_test_support PUBLIC acckiln_storage)

add_executable(cache_test cache_test.c)
target_link_libraries(cache_test PRIVATE acckiln_test_support)
set_target_properties(cache_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME storage/cache COMMAND cache_test)
set_tests_properties(storage/cache PROPERTIES TIMEOUT 120)
