# The prefix is known only at the time of installing.
foreach(unit acckiln.service acckiln-gpu-node.service)
    install(CODE "
        get_filename_component(folder \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}\" ABSOLUTE)
        string(REPLACE % %% folder \"\${folder}\")
        file(READ [[${CMAKE_CURRENT_SOURCE_DIR}/systemd/${unit}]] text)
        string(REPLACE ExecStart=acckiln \"ExecStart=\\\"\${folder}/acckiln\\\"\" text \"\${text}\")
        set(path \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/systemd/system/${unit}\")
        file(INSTALL [[${CMAKE_CURRENT_SOURCE_DIR}/systemd/${unit}]]
             DESTINATION \"\${CMAKE_INSTALL_PREFIX}/lib/systemd/system\")
        file(WRITE \"\${path}\" \"\${text}\")")
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/deploy TYPE DOC
        PATTERN CMakeLists.txt EXCLUDE PATTERN .env EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The acckiln maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compilation service for OpenACC MLIR")
set(CPACK_PACKAGE_DESCRIPTION
    "An HTTP service with a cache, a command-line compiler, and a stand-in for flang.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The server needs none of these: they are for acckiln-flang and for device code.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "flang-22, mlir-22-tools, gcc, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libomp-22-dev)
include(CPack)
