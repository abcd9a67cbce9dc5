# The library acckiln_build_identity: a digest of the sources that can shape a result, or what a
# result needs of the runtime. It takes in their contents and relative names alone, so the folder,
# the C compiler and its flags do not count.
#
# Included, this file adds the library. The build then runs it as a script, after a source changes:
#   cmake -Droot=FOLDER -Doutput=FILE.c -P build_identity.cmake

if(CMAKE_SCRIPT_MODE_FILE)
    cmake_policy(VERSION 3.25)
else()
    set(root ${PROJECT_SOURCE_DIR})
    set(watch CONFIGURE_DEPENDS)
endif()

# By suffix, so that an editor's backups do not count. The cache, the HTTP front end and the web
# page only carry results.
foreach(folder api client cmake core runtime service toolchain)
    foreach(name *.[ch] *.inc *.def *.ops *.[fF]90 *.mlir *.ll *.cfg *.cmake CMakeLists.txt)
        list(APPEND identity_patterns ${root}/${folder}/${name})
    endforeach()
endforeach()
file(GLOB_RECURSE identity_sources RELATIVE ${root} ${watch} ${identity_patterns})
list(FILTER identity_sources EXCLUDE REGEX "/\\.|^service/http/|^api/page/")
list(APPEND identity_sources CMakeLists.txt)
list(SORT identity_sources)

if(CMAKE_SCRIPT_MODE_FILE)
    foreach(source ${identity_sources})
        file(SHA256 ${root}/${source} digest)
        string(APPEND digests "${digest} ${source}\n")
    endforeach()
    string(SHA256 identity "${digests}")
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "core/base/build_identity.h"
const char build_identity[] = "@identity@";
]])
    return()
endif()

# The list changes when a source is removed, which leaves no newer file behind.
set(identity_stem ${PROJECT_BINARY_DIR}/generated/build_identity)
file(CONFIGURE OUTPUT ${identity_stem}.list CONTENT "@identity_sources@" @ONLY)
list(TRANSFORM identity_sources PREPEND ${root}/)
add_custom_command(
    OUTPUT ${identity_stem}.c
    COMMAND ${CMAKE_COMMAND} -Droot=${root} -Doutput=${identity_stem}.c -P ${CMAKE_CURRENT_LIST_FILE}
    DEPENDS ${identity_sources} ${identity_stem}.list
    COMMENT "Taking the digest of the sources" VERBATIM)
add_library(acckiln_build_identity STATIC ${identity_stem}.c)
