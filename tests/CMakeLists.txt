
add_subdirectory(storage)
