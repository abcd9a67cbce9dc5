/* A strict stand-in for libcuda.so.1, with two GPUs that copy memory and run no kernel. It aborts
 * on any use that the driver's documentation forbids. An image is PTX; a "cubin" is MOCK_CUBIN and
 * then PTX. With MOCK_CUDA_TRACE set, it prints each launch. With MOCK_CUDA_CALLS, it prints the
 * name of each call, and "wait" where the host may be held up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "runtime/device/cuda/api.h"

#define MOCK_CUBIN "\177ELF"

enum {
    MOCK_MEMORY = 64 << 20,
    MOCK_PROCESSORS = 100,
    MOCK_THREADS = 256, /* for which it sets a stack aside */
};

typedef struct MockCuda {
    /* A test may set these. */
    int max_threads;
    bool refuses_cubins;
    size_t code_memory; /* that loading or launching needs to be free */
    size_t most_heap;   /* to which it clamps a request, or 0 */
    CudaResult fault;   /* what waiting gives */

    int objects; /* contexts, allocations, streams, events, links and modules that are alive */
    int allocations, packings, host_waits, stream_waits;
    size_t heap_size, stack_size;
    char image[256];  /* the start of the last one loaded */
    char launch[512]; /* the last one, as "NAME<<<1,1,1; 32,1,1>>>(ARGUMENT, ...)" in hexadecimal */
} MockCuda;

extern MockCuda mock_cuda;

/* The number of the GPU whose context is the thread's current one, or -1. */
int mock_current_gpu(void);

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declarator */
#define MOCK_DECLARE(name, suffix, parameters) CudaResult name##suffix parameters;
CUDA_FUNCTIONS(MOCK_DECLARE)
