file(GLOB base_sources CONFIGURE_DEPENDS base/*.c)
add_library(acckiln_base STATIC ${base_sources})
