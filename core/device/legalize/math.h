/* Builds the real functions that complex ones are made of. */
#pragma once

#include "core/device/legalize/legalizer.h"

enum {
    /* Powers up to this one become products. */
    MAX_EXPANDED_POWER = 64
};

/* Converts between float types. */
Value *emit_float_cast(Builder *builder, Value *value, Type *type);

/* Calls libdevice's version of a function of libm, for reals of `type`. */
Value *emit_math_call(Legalizer *legalizer, Builder *builder, const char *name, Values arguments,
                      Type *type);

/* Whether the value is a constant from 1 to MAX_EXPANDED_POWER; if so, sets `exponent`. */
bool is_small_power(Value *value, int64_t *exponent);
/* Multiplies by repeated squaring, in the order that the host does. The products get the flags of
 * the builder's origin. */
Value *emit_power(Builder *builder, OpCode multiply, Value *base, int64_t exponent);
