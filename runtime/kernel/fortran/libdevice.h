/* The functions of libm that NVIDIA's libdevice has, each as `__nv_NAME` on doubles and
 * `__nv_NAMEf` on floats. The compiler, the device library and the emulated device all read this
 * list. */
#pragma once

/* X takes the name and the parameters: `x` for each real and `n` for each int. */
/* clang-format off */
#define LIBDEVICE_FUNCTIONS(X)                                                                     \
    X(sin, x) X(cos, x) X(tan, x) X(asin, x) X(acos, x) X(atan, x) X(atan2, xx)                    \
    X(sinh, x) X(cosh, x) X(tanh, x) X(asinh, x) X(acosh, x) X(atanh, x)                           \
    X(exp, x) X(exp2, x) X(exp10, x) X(expm1, x) X(pow, xx) X(sqrt, x) X(cbrt, x) X(hypot, xx)     \
    X(log, x) X(log2, x) X(log10, x) X(log1p, x) X(logb, x) X(ldexp, xn) X(scalbn, xn)             \
    X(erf, x) X(erfc, x) X(tgamma, x) X(lgamma, x)                                                 \
    X(j0, x) X(j1, x) X(jn, nx) X(y0, x) X(y1, x) X(yn, nx)                                        \
    X(floor, x) X(ceil, x) X(trunc, x) X(round, x) X(rint, x) X(nearbyint, x)                      \
    X(fmod, xx) X(remainder, xx) X(nextafter, xx) X(fma, xxx)                                      \
    X(fabs, x) X(copysign, xx) X(fdim, xx) X(fmin, xx) X(fmax, xx)
/* clang-format on */
