/* A strict stand-in for libcuda.so.1, with two GPUs that copy memory and run no kernel. It aborts
 * on any use that the driver's documentation forbids. An image is PTX; a "cubin" is MOCK_CUBIN and
 * then PTX. With MOCK_CUDA_TRACE set, it prints each launch. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "runtime/device/cuda/api.h"

#define MOCK_CUBIN "\177ELF"

enum {
    MOCK_MEMORY = 64 << 20,
    MOCK_PROCESSORS = 100,
    MOCK_MAX_PITCH = 1000,
};

typedef struct MockCuda {
    /* A test may set these. */
    int max_threads;
    bool refuses_cubins;
    CudaResult fault; /* what waiting gives */

    int objects; /* contexts, allocations, streams, events, links and modules that are alive */
    int allocations, rectangles, host_waits, stream_waits;
    size_t heap_size, stack_size;
    char image[256];  /* the start of the last one loaded */
    char launch[512]; /* the last one, as "NAME<<<1,1,1; 32,1,1>>>(ARGUMENT, ...)" in hexadecimal */
} MockCuda;

extern MockCuda mock_cuda;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declarator */
#define MOCK_DECLARE(name, suffix, parameters) CudaResult name##suffix parameters;
CUDA_FUNCTIONS(MOCK_DECLARE)
