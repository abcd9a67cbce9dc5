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

#define SAME_FIELD(ours, theirs)                                                                   \
    _Static_assert(offsetof(CudaRectangle, ours) == offsetof(CUDA_MEMCPY2D, theirs) &&             \
                       sizeof((CudaRectangle){0}.ours) == sizeof((CUDA_MEMCPY2D){0}.theirs),       \
                   #ours)
SAME_FIELD(from.x, srcXInBytes);
SAME_FIELD(from.y, srcY);
SAME_FIELD(from.memory, srcMemoryType);
SAME_FIELD(from.host, srcHost);
SAME_FIELD(from.device, srcDevice);
SAME_FIELD(from.pitch, srcPitch);
SAME_FIELD(to.x, dstXInBytes);
SAME_FIELD(to.y, dstY);
SAME_FIELD(to.memory, dstMemoryType);
SAME_FIELD(to.host, dstHost);
SAME_FIELD(to.device, dstDevice);
SAME_FIELD(to.pitch, dstPitch);
SAME_FIELD(width, WidthInBytes);
SAME_FIELD(height, Height);
_Static_assert(sizeof(CudaRectangle) == sizeof(CUDA_MEMCPY2D), "CudaRectangle");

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
    puts("skipped: there is no cuda.h");
    return SKIPPED;
}

#endif
