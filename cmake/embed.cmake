# Gives the target `const Str symbol`, the bytes of the file, with a NUL after them.
function(embed_file target symbol file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(CONFIGURE OUTPUT ${symbol}.c @ONLY CONTENT [[
#include "core/base/str.h"
static const unsigned char bytes[] = {@bytes@ 0};
const Str @symbol@ = {(const char *)bytes, sizeof bytes - 1};
]])
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
endfunction()
