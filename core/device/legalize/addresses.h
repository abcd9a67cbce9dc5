/* The elements whose addresses acc-legalize-device works out itself. */
#pragma once

#include "core/ir/op.h"

/* The descriptor of the array whose element the op picks, if it is one of those. */
Value *addressed_array(const Op *op);
/* Whether the strides of that follow from its extents. */
bool is_contiguous_array(const Value *array);
