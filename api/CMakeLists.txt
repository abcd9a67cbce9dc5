pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(codings REQUIRED IMPORTED_TARGET libzstd zlib)
find_library(unistring unistring REQUIRED)

add_library(acckiln_api STATIC coding.c flang_messages.c info.c json.c key.c plan.c reply.c
            request.c result.c routes.c source_request.c)
embed_file(acckiln_api service_description openapi.json)
target_link_libraries(acckiln_api PUBLIC acckiln_toolchain acckiln_core acckiln_build_identity
                                         PkgConfig::cjson
                                  PRIVATE PkgConfig::codings ${unistring})
