/* Needs callee.c. Both define the pointer to a linked global. */
#include "tests/device/kernels/kernel.h"

__attribute__((weak)) int32_t *factor;

int32_t times_factor(int32_t value);

KERNEL call(int32_t *value)
{
    *value = times_factor(*value) + *factor;
}
