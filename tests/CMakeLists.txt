# For tests in shell: the programs of this build and the helpers in tools/ come first on the path.
set(tools ${CMAKE_CURRENT_SOURCE_DIR}/tools)
set(test_environment PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                     PATH=path_list_prepend:${tools})
# The sanitizers watch our tools, but not flang or the programs that it builds, so the two builds
# share out the ways of building a program.
if(ACCKILN_SANITIZE)
    list(APPEND test_environment SANITIZED=set:1 LEVELS=set:-O0 ARCHITECTURES=set:sm_90)
else()
    list(APPEND test_environment LEVELS=set:-O2 ARCHITECTURES=set:sm_120)
endif()

# A command that exits with 77 lacks a GPU or a tool of NVIDIA's, and counts as skipped.
function(acckiln_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 400
                         ENVIRONMENT_MODIFICATION "${test_environment}")
endfunction()

add_subdirectory(storage)
add_subdirectory(service)
add_subdirectory(node)
add_subdirectory(runtime)
add_subdirectory(ir)
add_subdirectory(tables)
add_subdirectory(driver)
add_subdirectory(remote)
add_subdirectory(operations)
add_subdirectory(programs)
add_subdirectory(cases)
add_subdirectory(offload)
add_subdirectory(generated)
add_subdirectory(fuzz)
add_subdirectory(device)
add_subdirectory(device_code)
add_subdirectory(manual)
