#include <stdint.h>

__attribute__((weak)) int32_t *factor;

int32_t times_factor(int32_t value)
{
    return value * *factor;
}
