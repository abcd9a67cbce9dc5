/* libdevice for the emulated device: each function is libm's. */
#include "runtime/kernel/fortran/math.h"

#ifndef __NVPTX__

#define ARGUMENTS_x (x)
#define ARGUMENTS_xx (x, y)
#define ARGUMENTS_xxx (x, y, z)
#define ARGUMENTS_nx (n, x)
#define ARGUMENTS_xn (x, n)

#define FORWARD_TO_LIBM(Real, name, form)                                                          \
    Real name PARAMETERS_##form(Real);                                                             \
    Real __nv_##name PARAMETERS_##form(Real)                                                       \
    {                                                                                              \
        return name ARGUMENTS_##form;                                                              \
    }
#define FROM_LIBM(name, form)                                                                      \
    FORWARD_TO_LIBM(float, name##f, form) FORWARD_TO_LIBM(double, name, form)

LIBDEVICE_FUNCTIONS(FROM_LIBM)

double __nv_erfcx(double x)
{
    if (x < 100)
        return (double)(__builtin_expl((long double)x * x) * __builtin_erfcl(x));
    /* The asymptotic series, whose next term is below the last bit. */
    double t = 0.5 / (x * x), root_of_pi = 1.7724538509055160273;
    return (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)))) / x / root_of_pi;
}

float __nv_erfcxf(float x)
{
    return (float)__nv_erfcx(x);
}

#endif
