/* Intrinsics on integers and reals that are neither an instruction nor a function of libdevice. */
#include <float.h>

#include "runtime/kernel/fortran/fortran.h"
#include "runtime/kernel/fortran/math.h"

static uint64_t magnitude_of(int64_t number)
{
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

int64_t acckiln_integer_power(int64_t base, int64_t exponent)
{
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    int64_t result = 1;
    for (uint64_t rest = magnitude_of(exponent); rest; rest /= 2, base *= base)
        result *= rest % 2 ? base : 1;
    return result;
}

/* Of a real below 2^127. */
static unsigned __int128 integer_part(double x)
{
    double size = __builtin_fabs(x);
    uint64_t high = (uint64_t)(size * 0x1p-64), low = (uint64_t)(size - (double)high * 0x1p64);
    unsigned __int128 magnitude = (unsigned __int128)high << 64 | low;
    return x < 0 ? -magnitude : magnitude;
}

uint64_t acckiln_high_half(double x)
{
    return (uint64_t)(integer_part(x) >> 64);
}

uint64_t acckiln_low_half(double x)
{
    return (uint64_t)integer_part(x);
}

/* Any power beyond this one overflows or underflows as well. */
static int clamp_power(int64_t power)
{
    return power > 100000 ? 100000 : power < -100000 ? -100000 : (int)power;
}

/* `f` is the suffix of libdevice's names. The order of a power's products is the host's. */
#define DEFINE_REAL_INTRINSICS(Real, kind, f, digits, tiny)                                        \
    Real acckiln_power##f(Real base, int64_t exponent)                                             \
    {                                                                                              \
        Real result = 1;                                                                           \
        for (uint64_t rest = magnitude_of(exponent); rest; rest /= 2) {                            \
            result *= rest % 2 ? base : 1;                                                         \
            base *= base;                                                                          \
        }                                                                                          \
        return exponent < 0 ? 1 / result : result;                                                 \
    }                                                                                              \
    /* The last of the 64 leading bits stands for all that follow, so that it rounds once. */      \
    Real acckiln_from_halves##f(int64_t high, uint64_t low)                                        \
    {                                                                                              \
        unsigned __int128 bits = (unsigned __int128)high << 64 | low;                              \
        bits = high < 0 ? -bits : bits;                                                            \
        int dropped = bits >> 64 ? 64 - __builtin_clzll((uint64_t)(bits >> 64)) : 0;               \
        uint64_t leading = (uint64_t)(bits >> dropped) | (bits >> dropped << dropped != bits);     \
        return __nv_scalbn##f(high < 0 ? -(Real)leading : (Real)leading, dropped);                 \
    }                                                                                              \
    Real ENTRY(ModReal##kind)(Real x, Real divisor, POSITION)                                      \
    {                                                                                              \
        return __nv_fmod##f(x, divisor);                                                           \
    }                                                                                              \
    Real ENTRY(ModuloReal##kind)(Real x, Real divisor, POSITION)                                   \
    {                                                                                              \
        Real rest = __nv_fmod##f(x, divisor);                                                      \
        return rest != 0 && (x < 0) != (divisor < 0) ? rest + divisor : rest;                      \
    }                                                                                              \
    int32_t ENTRY(Exponent##kind##_4)(Real x)                                                      \
    {                                                                                              \
        return !__builtin_isfinite(x) ? INT32_MAX : x == 0 ? 0 : (int32_t)__nv_logb##f(x) + 1;     \
    }                                                                                              \
    int64_t ENTRY(Exponent##kind##_8)(Real x)                                                      \
    {                                                                                              \
        return __builtin_isfinite(x) ? ENTRY(Exponent##kind##_4)(x) : INT64_MAX;                   \
    }                                                                                              \
    Real ENTRY(Scale##kind)(Real x, int64_t power)                                                 \
    {                                                                                              \
        return __nv_scalbn##f(x, clamp_power(power));                                              \
    }                                                                                              \
    Real ENTRY(SetExponent##kind)(Real x, int64_t power)                                           \
    {                                                                                              \
        return __builtin_isfinite(x)                                                               \
                   ? __nv_scalbn##f(x, clamp_power(power) - ENTRY(Exponent##kind##_4)(x))          \
                   : x - x;                                                                        \
    }                                                                                              \
    Real ENTRY(Fraction##kind)(Real x)                                                             \
    {                                                                                              \
        return ENTRY(SetExponent##kind)(x, 0);                                                     \
    }                                                                                              \
    Real ENTRY(RRSpacing##kind)(Real x)                                                            \
    {                                                                                              \
        return ENTRY(SetExponent##kind)(__nv_fabs##f(x), digits);                                  \
    }                                                                                              \
    static Real spacing##kind(Real x, int precision, Real least)                                   \
    {                                                                                              \
        if (!__builtin_isfinite(x))                                                                \
            return x - x;                                                                          \
        Real step = __nv_scalbn##f(1, ENTRY(Exponent##kind##_4)(x) - precision);                   \
        return x == 0 || step < least ? least : step;                                              \
    }                                                                                              \
    Real ENTRY(Spacing##kind)(Real x)                                                              \
    {                                                                                              \
        return spacing##kind(x, digits, tiny);                                                     \
    }                                                                                              \
    Real ENTRY(ErfcScaled##kind)(Real x)                                                           \
    {                                                                                              \
        return __nv_erfcx##f(x);                                                                   \
    }

DEFINE_REAL_INTRINSICS(float, 4, f, FLT_MANT_DIG, FLT_MIN)
DEFINE_REAL_INTRINSICS(double, 8, , DBL_MANT_DIG, DBL_MIN)

float ENTRY(Spacing2By4)(float x)
{
    return spacing4(x, 11, 0x1p-14F);
}

float ENTRY(Spacing3By4)(float x)
{
    return spacing4(x, 8, FLT_MIN);
}
