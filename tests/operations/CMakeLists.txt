set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(name chaos commands)
    add_executable(${name}_test ${name}_test.c load.c)
    target_link_libraries(${name}_test PRIVATE acckiln_test_client)
    add_test(NAME operations/${name} COMMAND ${name}_test)
    set_tests_properties(operations/${name} PROPERTIES TIMEOUT 120)
endforeach()

foreach(name page replicas tls variables)
    add_test(NAME operations/${name}
             COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(operations/${name} PROPERTIES TIMEOUT 120)
endforeach()
set_tests_properties(operations/page PROPERTIES TIMEOUT 400)
