/* The functions of NVIDIA's libdevice that device code and this library call. */
#pragma once

#define UNARY(X, name) X(float, name##f, (float x), x) X(double, name, (double x), x)
#define BINARY(X, name)                                                                            \
    X(float, name##f, (float x, float y), x, y) X(double, name, (double x, double y), x, y)
#define OF_ORDER(X, name)                                                                          \
    X(float, name##f, (int n, float x), n, x) X(double, name, (int n, double x), n, x)
#define SCALING(X, name)                                                                           \
    X(float, name##f, (float x, int n), x, n) X(double, name, (double x, int n), x, n)

/* X takes the result type, libm's name, the parameters and the arguments. */
/* clang-format off */
#define LIBDEVICE_FUNCTIONS(X)                                                                     \
    UNARY(X, sin) UNARY(X, cos) UNARY(X, tan) UNARY(X, asin) UNARY(X, acos) UNARY(X, atan)         \
    UNARY(X, sinh) UNARY(X, cosh) UNARY(X, tanh) UNARY(X, asinh) UNARY(X, acosh) UNARY(X, atanh)   \
    UNARY(X, exp) UNARY(X, exp2) UNARY(X, exp10) UNARY(X, expm1) UNARY(X, cbrt)                    \
    UNARY(X, log) UNARY(X, log2) UNARY(X, log10) UNARY(X, log1p) UNARY(X, logb)                    \
    UNARY(X, erf) UNARY(X, erfc) UNARY(X, tgamma) UNARY(X, lgamma)                                 \
    UNARY(X, j0) UNARY(X, j1) UNARY(X, y0) UNARY(X, y1) OF_ORDER(X, jn) OF_ORDER(X, yn)            \
    BINARY(X, atan2) BINARY(X, pow) BINARY(X, hypot) BINARY(X, fmod) BINARY(X, remainder)          \
    BINARY(X, nextafter) BINARY(X, fdim) SCALING(X, ldexp) SCALING(X, scalbn)
/* clang-format on */

#define DECLARE_LIBDEVICE(result, name, parameters, ...) result __nv_##name parameters;
LIBDEVICE_FUNCTIONS(DECLARE_LIBDEVICE)
