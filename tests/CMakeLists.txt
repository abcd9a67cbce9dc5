# For tests in shell: the programs of this build and the helpers in tools/ come first on the path.
set(tools ${CMAKE_CURRENT_SOURCE_DIR}/tools)
set(test_path "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PATH=path_list_prepend:${tools}")

add_subdirectory(storage)
add_subdirectory(service)
add_subdirectory(runtime)
add_subdirectory(ir)
add_subdirectory(tables)
add_subdirectory(driver)
add_subdirectory(remote)
add_subdirectory(programs)
add_subdirectory(fuzz)
add_subdirectory(device)
