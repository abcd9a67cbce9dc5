
add_subdirectory(storage)
add_subdirectory(service)
add_subdirectory(runtime)
add_subdirectory(ir)
add_subdirectory(tables)
add_subdirectory(driver)
