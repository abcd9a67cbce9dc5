#include "core/ir/floats.h"

const FloatFormat float_formats[] = {
    {"f32", 32, 8, 24, SPECIALS_IEEE, 127},
    {"f64", 64, 11, 53, SPECIALS_IEEE, 1023},
    {"f16", 16, 5, 11, SPECIALS_IEEE, 15},
    {"bf16", 16, 8, 8, SPECIALS_IEEE, 127},
    {"f80", 80, 15, 64, SPECIALS_IEEE, 16383},
    {"f128", 128, 15, 113, SPECIALS_IEEE, 16383},
    {"tf32", 19, 8, 11, SPECIALS_IEEE, 127},
    {"f8E5M2", 8, 5, 3, SPECIALS_IEEE, 15},
    {"f8E4M3", 8, 4, 4, SPECIALS_IEEE, 7},
    {"f8E3M4", 8, 3, 5, SPECIALS_IEEE, 3},
    {"f8E4M3FN", 8, 4, 4, SPECIALS_NAN_ALL_ONES, 7},
    {"f8E8M0FNU", 8, 8, 1, SPECIALS_NAN_ALL_ONES, 127},
    {"f8E5M2FNUZ", 8, 5, 3, SPECIALS_NAN_NEGATIVE_ZERO, 16},
    {"f8E4M3FNUZ", 8, 4, 4, SPECIALS_NAN_NEGATIVE_ZERO, 8},
    {"f8E4M3B11FNUZ", 8, 4, 4, SPECIALS_NAN_NEGATIVE_ZERO, 11},
    {"f6E3M2FN", 6, 3, 3, SPECIALS_NONE, 3},
    {"f6E2M3FN", 6, 2, 4, SPECIALS_NONE, 1},
    {"f4E2M1FN", 4, 2, 2, SPECIALS_NONE, 1},
    {0},
};

static UnsignedWide bit(int index)
{
    return (UnsignedWide)1 << index;
}

/* x87's format is the only one that stores its leading bit. */
static int fraction_bits(const FloatFormat *format)
{
    return format->width == 80 ? format->precision : format->precision - 1;
}

/* A format of powers of two alone has no sign, no zero and no subnormals. */
static bool is_scale(const FloatFormat *format)
{
    return format->precision == 1;
}

static UnsignedWide sign_bit(const FloatFormat *format)
{
    return is_scale(format) ? 0 : bit(format->width - 1);
}

static UnsignedWide all_ones(const FloatFormat *format)
{
    return bit(fraction_bits(format) + format->exponent_bits) - 1;
}

static UnsignedWide infinity_bits(const FloatFormat *format)
{
    return all_ones(format) & ~(bit(format->precision - 1) - 1);
}

static FloatClass classify(const FloatFormat *format, UnsignedWide bits)
{
    UnsignedWide magnitude = bits & all_ones(format);
    switch (format->specials) {
    case SPECIALS_IEEE:
        if (magnitude >> fraction_bits(format) != bit(format->exponent_bits) - 1)
            return FLOAT_FINITE;
        return magnitude == infinity_bits(format) ? FLOAT_INFINITE : FLOAT_NAN;
    case SPECIALS_NAN_ALL_ONES:
        return magnitude == all_ones(format) ? FLOAT_NAN : FLOAT_FINITE;
    case SPECIALS_NAN_NEGATIVE_ZERO:
        return bits == sign_bit(format) ? FLOAT_NAN : FLOAT_FINITE;
    default:
        return FLOAT_FINITE;
    }
}

Float float_decode(const FloatFormat *format, UnsignedWide bits)
{
    int32_t biased = (int32_t)((bits & all_ones(format)) >> fraction_bits(format));
    bool normal = biased || is_scale(format);
    UnsignedWide fraction = bits & (bit(fraction_bits(format)) - 1);
    return (Float){
        .class = classify(format, bits),
        .negative = (bits & sign_bit(format)) != 0,
        .exponent = (normal ? biased : 1) - format->bias - (format->precision - 1),
        .significand = normal ? fraction | bit(format->precision - 1) : fraction,
    };
}

static UnsignedWide encode_overflow(const FloatFormat *format, Float number)
{
    UnsignedWide sign = number.negative ? sign_bit(format) : 0;
    if (format->specials == SPECIALS_NAN_NEGATIVE_ZERO)
        return sign_bit(format);
    if (format->specials != SPECIALS_IEEE)
        return sign | all_ones(format);
    UnsignedWide quiet = number.class == FLOAT_NAN ? bit(format->precision - 1) >> 1 : 0;
    return sign | infinity_bits(format) | quiet;
}

static UnsignedWide shift_right_to_nearest(UnsignedWide value, int32_t shift)
{
    if (shift <= 0)
        return value << -shift;
    if (shift >= 128)
        return 0;
    UnsignedWide kept = value >> shift, lost = value & (bit(shift) - 1), half = bit(shift - 1);
    return kept + (lost > half || (lost == half && (kept & 1)));
}

UnsignedWide float_encode(const FloatFormat *format, Float number)
{
    if (number.class != FLOAT_FINITE)
        return encode_overflow(format, number);

    uint64_t high = (uint64_t)(number.significand >> 64), low = (uint64_t)number.significand;
    int32_t length = high ? 128 - __builtin_clzll(high) : low ? 64 - __builtin_clzll(low) : 0;
    int32_t lowest = is_scale(format) ? 0 : 1;
    int32_t biased = length ? number.exponent + length - 1 + format->bias : lowest;
    biased = biased < lowest ? lowest : biased;
    int32_t shift = biased - format->bias - (format->precision - 1) - number.exponent;
    UnsignedWide significand = length ? shift_right_to_nearest(number.significand, shift) : 0;
    if (significand >> format->precision) {
        significand >>= 1;
        biased++;
    }
    if (!(significand >> (format->precision - 1)))
        biased = 0;
    if (biased >> format->exponent_bits)
        return encode_overflow(format, number);

    UnsignedWide bits = (UnsignedWide)biased << fraction_bits(format) |
                        (significand & (bit(fraction_bits(format)) - 1));
    if (classify(format, bits) != FLOAT_FINITE)
        return encode_overflow(format, number);
    bool keeps_sign = bits || format->specials != SPECIALS_NAN_NEGATIVE_ZERO;
    return number.negative && keeps_sign ? bits | sign_bit(format) : bits;
}

Float float_from_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return float_decode(&float_formats[FLOAT_F64], bits);
}

Attr *attr_float(Context *context, Type *type, double value)
{
    UnsignedWide bits = float_encode(float_format(type), float_from_double(value));
    return attr_float_bits(context, type, bits);
}
