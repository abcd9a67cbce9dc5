/* MLIR's float types, and exact conversion between their bits and numbers. */
#pragma once

#include "core/ir/attr.h"

/* What a format does with the patterns that IEEE 754 spends on infinity and NaN. */
typedef enum FloatSpecials {
    SPECIALS_IEEE,
    SPECIALS_NAN_ALL_ONES,      /* no infinity */
    SPECIALS_NAN_NEGATIVE_ZERO, /* no infinity, no negative zero */
    SPECIALS_NONE,
} FloatSpecials;

typedef struct FloatFormat {
    const char *name;
    uint8_t width, exponent_bits;
    uint8_t precision; /* significand bits, the leading one included */
    uint8_t specials;
    int32_t bias;
} FloatFormat;

/* The first entries of float_formats. */
enum {
    FLOAT_F32,
    FLOAT_F64,
    FLOAT_F16,
    FLOAT_BF16,
    FLOAT_F80,
    FLOAT_F128,
};

extern const FloatFormat float_formats[]; /* ended by one with no name */

/* The type's place in float_formats. */
static inline int float_kind(const Type *type)
{
    return (int)type->value;
}

static inline const FloatFormat *float_format(const Type *type)
{
    return &float_formats[float_kind(type)];
}

typedef enum FloatClass {
    FLOAT_FINITE,
    FLOAT_INFINITE,
    FLOAT_NAN,
} FloatClass;

/* A finite one is significand * 2^exponent. */
typedef struct Float {
    FloatClass class;
    bool negative;
    int32_t exponent;
    UnsignedWide significand; /* below 2^126 */
} Float;

Float float_decode(const FloatFormat *format, UnsignedWide bits);
/* Rounds to the nearest value, ties to even. */
UnsignedWide float_encode(const FloatFormat *format, Float number);
Float float_from_double(double value);

/* The value nearest to `value` in a float type. */
Attr *attr_float(Context *context, Type *type, double value);
