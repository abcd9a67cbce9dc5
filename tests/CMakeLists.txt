
add_subdirectory(storage)
add_subdirectory(runtime)
