set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(acckiln_test_support STATIC entries.c small_disk.c support.c)
target_link_libraries(acckiln_test_support PUBLIC acckiln_storage)

foreach(name cache damage upgrade)
    add_executable(${name}_test ${name}_test.c)
    target_link_libraries(${name}_test PRIVATE acckiln_test_support)
    add_test(NAME storage/${name} COMMAND ${name}_test)
    set_tests_properties(storage/${name} PROPERTIES TIMEOUT 120)
endforeach()
target_compile_definitions(upgrade_test PRIVATE
                           VERSION_1_SQL="${CMAKE_CURRENT_SOURCE_DIR}/version1.sql")
# It opens and closes a cache some 200 times, and would spend them waiting for the disk.
set_tests_properties(storage/damage PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
