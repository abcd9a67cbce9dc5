/* What each kernel uses, from the output of `ptxas --verbose`. */
#pragma once

#include "toolchain/build.h"

/* Cuts up `report`. Returns false when memory has run out. */
bool usage_read(char *report, BuiltImage *image);
