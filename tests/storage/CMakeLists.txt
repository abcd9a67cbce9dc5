set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(acckiln_test_support STATIC entries.c small_disk.c support.c)
target_link_libraries(acckiln_test_support PUBLIC acckiln_storage)

foreach(name cache damage upgrade)
    add_executable(${name}_test ${name}_test.c)
    target_link_libraries(${name}_test PRIVATE acckiln_test_support)
    acckiln_test(storage/${name} ${name}_test)
    # Small caches checkpoint often, and on a disk these tests would mostly wait for that.
    set_tests_properties(storage/${name} PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
endforeach()
target_compile_definitions(upgrade_test PRIVATE
                           VERSION_1_SQL="${CMAKE_CURRENT_SOURCE_DIR}/version1.sql"
                           VERSION_2_SQL="${CMAKE_CURRENT_SOURCE_DIR}/version2.sql")
