pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)
find_library(unistring unistring REQUIRED)

add_library(acckiln_api STATIC info.c json.c reply.c request.c result.c routes.c)
target_link_libraries(acckiln_api PUBLIC acckiln_storage acckiln_core PkgConfig::cjson
                                  PRIVATE ${unistring})
