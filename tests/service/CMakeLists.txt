pkg_check_modules(test_libraries REQUIRED IMPORTED_TARGET libcurl libcjson libseccomp libzstd zlib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The real zygote, sandbox and core, with a compiler that misbehaves on request.
add_executable(unruly_worker unruly_worker.c)
target_link_libraries(unruly_worker PRIVATE acckiln_worker)
target_link_options(unruly_worker PRIVATE -Wl,--wrap=compile)

add_library(acckiln_test_client STATIC client.c process.c)
target_link_libraries(acckiln_test_client PUBLIC acckiln_test_support PkgConfig::test_libraries)
target_compile_definitions(acckiln_test_client PUBLIC
    SERVER_PROGRAM="$<TARGET_FILE:acckiln>"
    WORKER_PROGRAM="$<TARGET_FILE:acckiln-worker>"
    UNRULY_WORKER_PROGRAM="$<TARGET_FILE:unruly_worker>")
add_dependencies(acckiln_test_client acckiln unruly_worker)

foreach(name access api async caching coding description http jobs kernels monitoring sandbox
             sharing soak startup teams)
    add_executable(${name}_test ${name}_test.c)
    target_link_libraries(${name}_test PRIVATE acckiln_test_client)
    acckiln_test(service/${name} ${name}_test)
endforeach()
target_link_libraries(description_test PRIVATE acckiln_api)
target_compile_definitions(teams_test PRIVATE
    VERSION_1_SQL="${PROJECT_SOURCE_DIR}/tests/storage/version1.sql")
target_link_libraries(kernels_test PRIVATE acckiln_test_node)
