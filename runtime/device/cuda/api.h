/* The part of the CUDA driver's interface that we use, so that building needs no CUDA toolkit.
 * tests/device/declarations_test.c compares it with the toolkit's. */
#pragma once

#include <stddef.h>

typedef unsigned CudaResult;
typedef unsigned long long CudaAddress;
typedef struct CUctx_st *CudaContext;
typedef struct CUstream_st *CudaStream;
typedef struct CUevent_st *CudaEvent;
typedef struct CUmod_st *CudaModule;
typedef struct CUfunc_st *CudaFunction;
typedef struct CUlinkState_st *CudaLink;

/* Our name, the toolkit's, and the value. */
#define CUDA_CONSTANTS(X)                                                                          \
    X(CUDA_OK, CUDA_SUCCESS, 0)                                                                    \
    X(CUDA_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE, 1)                                             \
    X(CUDA_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, 2)                                             \
    X(CUDA_NOT_READY, CUDA_ERROR_NOT_READY, 600)                                                   \
    X(CUDA_PROCESSOR_COUNT, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                          \
    X(CUDA_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                     \
    X(CUDA_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                     \
    X(CUDA_FUNCTION_MAX_THREADS, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                       \
    X(CUDA_STACK_LIMIT, CU_LIMIT_STACK_SIZE, 0)                                                    \
    X(CUDA_HEAP_LIMIT, CU_LIMIT_MALLOC_HEAP_SIZE, 2)                                               \
    X(CUDA_INDEPENDENT_STREAM, CU_STREAM_NON_BLOCKING, 1)                                          \
    X(CUDA_UNTIMED_EVENT, CU_EVENT_DISABLE_TIMING, 2)                                              \
    X(CUDA_ERROR_LOG, CU_JIT_ERROR_LOG_BUFFER, 5)                                                  \
    X(CUDA_ERROR_LOG_SIZE, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                  \
    X(CUDA_CUBIN_INPUT, CU_JIT_INPUT_CUBIN, 0)                                                     \
    X(CUDA_PTX_INPUT, CU_JIT_INPUT_PTX, 1)

#define CUDA_DEFINE_CONSTANT(ours, theirs, value) ours = (value),
enum {
    CUDA_CONSTANTS(CUDA_DEFINE_CONSTANT)
};

/* The name, the suffix of its symbol, and the parameters. Each returns a CudaResult. Without its
 * suffix a symbol is an older function, with other types. */
/* clang-format off */
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuInit, , (unsigned flags))                                                                  \
    X(cuGetErrorString, , (CudaResult result, const char **text))                                  \
    X(cuDriverGetVersion, , (int *version))                                                        \
    X(cuDeviceGetCount, , (int *count))                                                            \
    X(cuDeviceGet, , (int *device, int number))                                                    \
    X(cuDeviceGetName, , (char *name, int size, int device))                                       \
    X(cuDeviceGetAttribute, , (int *value, unsigned attribute, int device))                        \
    X(cuDeviceTotalMem, _v2, (size_t *size, int device))                                           \
    X(cuDevicePrimaryCtxRetain, , (CudaContext *context, int device))                              \
    X(cuDevicePrimaryCtxRelease, _v2, (int device))                                                \
    X(cuCtxSetCurrent, , (CudaContext context))                                                    \
    X(cuCtxSynchronize, , (void))                                                                  \
    X(cuCtxGetLimit, , (size_t *value, unsigned limit))                                            \
    X(cuCtxSetLimit, , (unsigned limit, size_t value))                                             \
    X(cuMemGetInfo, _v2, (size_t *unused, size_t *total))                                          \
    X(cuMemAlloc, _v2, (CudaAddress *address, size_t size))                                        \
    X(cuMemFree, _v2, (CudaAddress address))                                                       \
    X(cuMemAllocHost, _v2, (void **address, size_t size))                                          \
    X(cuMemFreeHost, , (void *address))                                                            \
    X(cuMemcpyHtoDAsync, _v2, (CudaAddress to, const void *from, size_t size, CudaStream stream))  \
    X(cuMemcpyDtoHAsync, _v2, (void *to, CudaAddress from, size_t size, CudaStream stream))        \
    X(cuMemcpyDtoDAsync, _v2, (CudaAddress to, CudaAddress from, size_t size, CudaStream stream))  \
    X(cuMemcpyHtoD, _v2, (CudaAddress to, const void *from, size_t size))                          \
    X(cuMemcpyDtoH, _v2, (void *to, CudaAddress from, size_t size))                                \
    X(cuLaunchHostFunc, , (CudaStream stream, void (*function)(void *), void *argument))           \
    X(cuStreamCreate, , (CudaStream *stream, unsigned flags))                                      \
    X(cuStreamDestroy, _v2, (CudaStream stream))                                                   \
    X(cuStreamSynchronize, , (CudaStream stream))                                                  \
    X(cuStreamQuery, , (CudaStream stream))                                                        \
    X(cuStreamWaitEvent, , (CudaStream stream, CudaEvent event, unsigned flags))                   \
    X(cuEventCreate, , (CudaEvent *event, unsigned flags))                                         \
    X(cuEventDestroy, _v2, (CudaEvent event))                                                      \
    X(cuEventRecord, , (CudaEvent event, CudaStream stream))                                       \
    X(cuEventQuery, , (CudaEvent event))                                                           \
    X(cuLinkCreate, _v2, (unsigned count, unsigned *options, void **values, CudaLink *link))       \
    X(cuLinkAddData, _v2, (CudaLink link, unsigned kind, void *bytes, size_t size,                 \
                           const char *name, unsigned count, unsigned *options, void **values))    \
    X(cuLinkComplete, , (CudaLink link, void **cubin, size_t *size))                               \
    X(cuLinkDestroy, , (CudaLink link))                                                            \
    X(cuModuleLoadDataEx, , (CudaModule *module, const void *image, unsigned count,                \
                             unsigned *options, void **values))                                    \
    X(cuModuleUnload, , (CudaModule module))                                                       \
    X(cuModuleGetFunction, , (CudaFunction *function, CudaModule module, const char *name))        \
    X(cuModuleGetGlobal, _v2, (CudaAddress *address, size_t *size, CudaModule module,              \
                               const char *name))                                                  \
    X(cuFuncGetAttribute, , (int *value, unsigned attribute, CudaFunction function))               \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, , (int *blocks, CudaFunction function,          \
                                                      int threads, size_t shared_bytes))           \
    X(cuLaunchKernel, , (CudaFunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, \
                         unsigned block_x, unsigned block_y, unsigned block_z,                     \
                         unsigned shared_bytes, CudaStream stream, void **arguments, void **extra))
/* clang-format on */
