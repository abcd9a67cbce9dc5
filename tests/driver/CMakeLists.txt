# Each script is a test. It is given the build directory and runs in a scratch directory.
file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
foreach(script ${scripts})
    get_filename_component(name ${script} NAME_WE)
    string(REGEX REPLACE "_test$" "" name ${name})
    acckiln_test(driver/${name} sh ${script} ${PROJECT_BINARY_DIR})
endforeach()
