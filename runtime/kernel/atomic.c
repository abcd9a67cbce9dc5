/* A GPU's atomic sum of 4-byte reals takes subnormal numbers for zero, in its operands and in its
 * result. That changes nothing if the term is large enough: a subnormal number is then less than
 * half of its last place, and what cancellation leaves is zero or normal. */
#include <stdbool.h>
#include <stdint.h>

#define LEAST_SAFE_TERM 0x1p-100F

typedef union Real4 {
    float number;
    uint32_t bits;
} Real4;

/* Returns the former value. */
__attribute__((always_inline)) float acckiln_add_real4(float *address, float term);

float acckiln_add_real4(float *address, float term)
{
    if (__builtin_expect(__builtin_fabsf(term) >= LEAST_SAFE_TERM, true))
        return __atomic_fetch_add(address, term, __ATOMIC_RELAXED);
    uint32_t *word = (uint32_t *)address;
    Real4 old = {.bits = __atomic_load_n(word, __ATOMIC_RELAXED)}, sum;
    do
        sum.number = old.number + term;
    while (sum.bits != old.bits &&
           !__atomic_compare_exchange_n(word, &old.bits, sum.bits, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
    return old.number;
}
