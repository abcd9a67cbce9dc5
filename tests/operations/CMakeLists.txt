set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(name chaos commands)
    add_executable(${name}_test ${name}_test.c load.c)
    target_link_libraries(${name}_test PRIVATE acckiln_test_client)
    acckiln_test(operations/${name} ${name}_test)
endforeach()

foreach(name page replicas tls variables)
    acckiln_test(operations/${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh
                 ${PROJECT_BINARY_DIR})
endforeach()
