# Each Fortran file or folder is a program that checks itself and prints PASS. See `check`.
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM cases CMakeLists.txt check)
foreach(case ${cases})
    acckiln_test(cases/${case} ${CMAKE_CURRENT_SOURCE_DIR}/check ${CMAKE_CURRENT_SOURCE_DIR}/${case})
endforeach()
