# usage: cmake -Dfile=FILE.ll -P strip_attributes.cmake
# LLVM does not inline a function into a kernel whose processor, features or builtins differ from
# its own. Without these attributes the library takes on those of each kernel, as libdevice does.
file(READ ${file} text)
string(REGEX REPLACE " \"(target-cpu|target-features|tune-cpu|frame-pointer)\"=\"[^\"]*\"" "" text
       "${text}")
string(REPLACE " \"no-builtins\"" "" text "${text}")
# The positions of inline assembly count the bytes of the sources' paths, so each build folder would
# give another library, and the toolchain another identity.
string(REGEX REPLACE ", !srcloc ![0-9]+" "" text "${text}")
file(WRITE ${file} "${text}")
