/* The checks that make an op's slots safe to read. */
#pragma once

#include "core/ir/op.h"

/* Checks that each slot holds as many items as its arity allows, and that each attribute is of the
 * right sort. Reports the first fault. */
bool op_check_shape(Context *context, const Op *op);
