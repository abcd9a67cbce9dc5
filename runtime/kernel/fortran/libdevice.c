/* The functions of libdevice that device code calls, for the emulated device: each is libm's. */
#include "runtime/kernel/fortran/libdevice.h"

#ifndef __NVPTX__

#define FROM_LIBM(result, name, parameters, ...)                                                   \
    result name parameters;                                                                        \
    result __nv_##name parameters                                                                  \
    {                                                                                              \
        return name(__VA_ARGS__);                                                                  \
    }

LIBDEVICE_FUNCTIONS(FROM_LIBM)

#endif
