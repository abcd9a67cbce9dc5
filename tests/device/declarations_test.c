/* Compares runtime/device/cuda/api.h with the toolkit's cuda.h, where there is one. */
#include <stdio.h>

#include "runtime/device/cuda/api.h"
#include "tests/device/support.h"

#if __has_include(<cuda.h>)
#include <cuda.h>

#define SAME_TYPE(a, b) _Static_assert(__builtin_types_compatible_p(a, b), #a);
SAME_TYPE(CudaResult, CUresult)
SAME_TYPE(CudaAddress, CUdeviceptr)

#define SAME_VALUE(ours, theirs, value) _Static_assert((int)(ours) == (int)(theirs), #ours);
CUDA_CONSTANTS(SAME_VALUE)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declarator */
#define SAME_FUNCTION(name, suffix, parameters) SAME_TYPE(__typeof__(name), CudaResult parameters)
CUDA_FUNCTIONS(SAME_FUNCTION)

/* cuda.h defines a name as a macro for its current symbol. */
#define EXPANDED(name) #name
#define SAME_SYMBOL(name, suffix, parameters)                                                      \
    CHECK_CONTAINS("<" EXPANDED(name) ">", "<" #name #suffix ">");

int main(void)
{
    CUDA_FUNCTIONS(SAME_SYMBOL)
    return 0;
}

#else

int main(void)
{
    test_skip("there is no cuda.h");
}

#endif
