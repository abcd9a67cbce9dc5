/* The CUDA driver, loaded when it is first needed so that programs start without one. */
#pragma once

#include <stdbool.h>

#include "runtime/device/cuda/api.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declarator */
#define CUDA_DECLARE_FIELD(name, suffix, parameters) CudaResult(*name) parameters;
typedef struct CudaDriver {
    CUDA_FUNCTIONS(CUDA_DECLARE_FIELD)
} CudaDriver;

/* Usable once acckiln_cuda_start has succeeded. */
extern CudaDriver acckiln_cuda;

bool acckiln_cuda_start(void);

/* Unless the result is CUDA_OK, sets the error and returns false. */
bool acckiln_cuda_check(CudaResult result, const char *function);

#define CUDA_CALL(name, ...) acckiln_cuda_check(acckiln_cuda.name(__VA_ARGS__), #name)
