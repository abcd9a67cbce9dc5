/* Functions of complex numbers. Single precision goes through them too, and is rounded afterwards.
 * The inverse functions follow Kahan's "Branch Cuts for Complex Elementary Functions", so the sign
 * of a zero picks the side of a cut, as on the host. */
#include "runtime/kernel/fortran/fortran.h"
#include "runtime/kernel/fortran/math.h"

typedef struct Complex {
    double re, im;
} Complex;

static Complex times_i(Complex z)
{
    return (Complex){-z.im, z.re};
}

static Complex over_i(Complex z)
{
    return (Complex){z.im, -z.re};
}

static Complex complex_multiply(Complex z, Complex w)
{
    return (Complex){z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

/* Smith's method, which squares nothing and so overflows only where the quotient nearly does. */
static Complex complex_div(Complex z, Complex w)
{
    if (w.re == 0 && w.im == 0)
        return (Complex){z.re / w.re, z.im / w.re};
    if (__builtin_fabs(w.re) < __builtin_fabs(w.im)) {
        z = over_i(z);
        w = over_i(w);
    }
    double ratio = w.im / w.re, scale = w.re + w.im * ratio;
    return (Complex){(z.re + z.im * ratio) / scale, (z.im - z.re * ratio) / scale};
}

static Complex complex_sqrt(Complex z)
{
    double x = __builtin_fabs(z.re), y = __builtin_fabs(z.im);
    if (__builtin_isinf(y) || (x == 0 && y == 0))
        return (Complex){y, z.im};
    double scale = x > 1e300 || y > 1e300 ? 0.5 : x < 1e-300 && y < 1e-300 ? 0x1p54 : 1;
    x *= scale * scale;
    double larger = __builtin_sqrt((x + __nv_hypot(x, y * scale * scale)) / 2) / scale;
    double smaller = y / (2 * larger);
    return z.re >= 0 ? (Complex){larger, __builtin_copysign(smaller, z.im)}
                     : (Complex){smaller, __builtin_copysign(larger, z.im)};
}

static Complex complex_exp(Complex z)
{
    double size = __nv_exp(z.re);
    return z.im == 0 ? (Complex){size, z.im}
                     : (Complex){size * __nv_cos(z.im), size * __nv_sin(z.im)};
}

static Complex complex_expm1(Complex z)
{
    double half = __nv_sin(z.im / 2);
    return (Complex){__nv_expm1(z.re) * __nv_cos(z.im) - 2 * half * half, complex_exp(z).im};
}

static Complex complex_log(Complex z)
{
    double x = __builtin_fabs(z.re), y = __builtin_fabs(z.im);
    double larger = x > y ? x : y, smaller = x > y ? y : x;
    /* Near the unit circle, the logarithm of a rounded modulus would have no right digit. */
    double size = larger > 0.5 && larger < 2
                      ? __nv_log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2
                      : __nv_log(__nv_hypot(x, y));
    return (Complex){size, __nv_atan2(z.im, z.re)};
}

static Complex complex_log1p(Complex z)
{
    Complex result = complex_log((Complex){1 + z.re, z.im});
    if (__builtin_fabs(z.re) < 0.5 && __builtin_fabs(z.im) < 0.5)
        result.re = __nv_log1p(z.re * (2 + z.re) + z.im * z.im) / 2;
    return result;
}

static Complex complex_rsqrt(Complex z)
{
    return complex_div((Complex){1, 0}, complex_sqrt(z));
}

static Complex complex_sign(Complex z)
{
    double size = __nv_hypot(z.re, z.im);
    return size == 0 ? z : (Complex){z.re / size, z.im / size};
}

static Complex complex_pow(Complex z, Complex w)
{
    if (z.re == 0 && z.im == 0 && w.re > 0)
        return (Complex){0, 0};
    return complex_exp(complex_multiply(w, complex_log(z)));
}

static Complex complex_sinh(Complex z)
{
    return (Complex){__nv_sinh(z.re) * __nv_cos(z.im),
                     z.im == 0 ? z.im : __nv_cosh(z.re) * __nv_sin(z.im)};
}

static Complex complex_cosh(Complex z)
{
    return (Complex){__nv_cosh(z.re) * __nv_cos(z.im),
                     z.im == 0 ? z.im : __nv_sinh(z.re) * __nv_sin(z.im)};
}

static Complex complex_tanh(Complex z)
{
    double sine = __nv_sin(z.im), cosine = __nv_cos(z.im), x = __builtin_fabs(z.re);
    if (x > 22) /* The real part has rounded to 1, and the squares below would overflow. */
        return (Complex){__builtin_copysign(1, z.re), 4 * sine * cosine * __nv_exp(-2 * x)};
    double growth = __nv_sinh(z.re), scale = growth * growth + cosine * cosine;
    return (Complex){growth * __nv_cosh(z.re) / scale, sine * cosine / scale};
}

static Complex complex_asin(Complex z)
{
    Complex below = complex_sqrt((Complex){1 - z.re, -z.im});
    Complex above = complex_sqrt((Complex){1 + z.re, z.im});
    return (Complex){__nv_atan2(z.re, below.re * above.re - below.im * above.im),
                     __nv_asinh(below.re * above.im - below.im * above.re)};
}

static Complex complex_acos(Complex z)
{
    Complex below = complex_sqrt((Complex){1 - z.re, -z.im});
    Complex above = complex_sqrt((Complex){1 + z.re, z.im});
    return (Complex){2 * __nv_atan2(below.re, above.re),
                     __nv_asinh(above.re * below.im - above.im * below.re)};
}

static Complex complex_acosh(Complex z)
{
    Complex angle = complex_acos(z);
    return (Complex){__builtin_fabs(angle.im), __builtin_copysign(angle.re, z.im)};
}

static Complex complex_atanh(Complex z)
{
    double x = __builtin_fabs(z.re), y = z.im;
    double size = __nv_log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    return (Complex){__builtin_copysign(size, z.re),
                     __nv_atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

/* The parts are passed one by one, because each target passes a pair in its own way. */
#define COMPLEX_ENTRY(name, value, ...)                                                            \
    void acckiln_complex_##name(double *re, double *im, __VA_ARGS__)                               \
    {                                                                                              \
        Complex z = {x, y}, result = value;                                                        \
        *re = result.re;                                                                           \
        *im = result.im;                                                                           \
    }
#define COMPLEX_FUNCTION(name, value) COMPLEX_ENTRY(name, value, double x, double y)

COMPLEX_FUNCTION(sqrt, complex_sqrt(z))
COMPLEX_FUNCTION(rsqrt, complex_rsqrt(z))
COMPLEX_FUNCTION(sign, complex_sign(z))
COMPLEX_FUNCTION(exp, complex_exp(z))
COMPLEX_FUNCTION(expm1, complex_expm1(z))
COMPLEX_FUNCTION(log, complex_log(z))
COMPLEX_FUNCTION(log1p, complex_log1p(z))
COMPLEX_FUNCTION(sinh, complex_sinh(z))
COMPLEX_FUNCTION(cosh, complex_cosh(z))
COMPLEX_FUNCTION(tanh, complex_tanh(z))
COMPLEX_FUNCTION(sin, over_i(complex_sinh(times_i(z))))
COMPLEX_FUNCTION(cos, complex_cosh(times_i(z)))
COMPLEX_FUNCTION(tan, over_i(complex_tanh(times_i(z))))
COMPLEX_FUNCTION(asin, complex_asin(z))
COMPLEX_FUNCTION(acos, complex_acos(z))
COMPLEX_FUNCTION(atan, over_i(complex_atanh(times_i(z))))
COMPLEX_FUNCTION(asinh, times_i(complex_asin(over_i(z))))
COMPLEX_FUNCTION(acosh, complex_acosh(z))
COMPLEX_FUNCTION(atanh, complex_atanh(z))
COMPLEX_ENTRY(div, complex_div(z, (Complex){u, v}), double x, double y, double u, double v)
COMPLEX_ENTRY(pow, complex_pow(z, (Complex){u, v}), double x, double y, double u, double v)

static Complex complex_powi(Complex z, int64_t exponent)
{
    Complex result = {1, 0};
    for (int64_t rest = exponent; rest; rest /= 2, z = complex_multiply(z, z))
        if (rest % 2)
            result = complex_multiply(result, z);
    return exponent < 0 ? complex_div((Complex){1, 0}, result) : result;
}

COMPLEX_ENTRY(powi, complex_powi(z, exponent), double x, double y, int64_t exponent)
