/* Declares libdevice's functions. */
#pragma once

#include "runtime/kernel/fortran/libdevice.h"

#define PARAMETERS_x(Real) (Real x)
#define PARAMETERS_xx(Real) (Real x, Real y)
#define PARAMETERS_xxx(Real) (Real x, Real y, Real z)
#define PARAMETERS_nx(Real) (int n, Real x)
#define PARAMETERS_xn(Real) (Real x, int n)

#define DECLARE_LIBDEVICE(name, form)                                                              \
    float __nv_##name##f PARAMETERS_##form(float);                                                 \
    double __nv_##name PARAMETERS_##form(double);

LIBDEVICE_FUNCTIONS(DECLARE_LIBDEVICE)
/* exp(x * x) * erfc(x), which libm lacks. */
DECLARE_LIBDEVICE(erfcx, x)
