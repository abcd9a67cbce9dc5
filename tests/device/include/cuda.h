/* As much of the toolkit's cuda.h as examples/launch.c needs, so that it builds without one. */
#pragma once

#include "tests/device/mock_cuda.h"

typedef CudaResult CUresult;
typedef CudaAddress CUdeviceptr;
typedef int CUdevice;
typedef CudaContext CUcontext;
typedef CudaModule CUmodule;
typedef CudaFunction CUfunction;

#define CUDA_SUCCESS CUDA_OK
#define cuMemAlloc cuMemAlloc_v2
#define cuMemcpyHtoDAsync cuMemcpyHtoDAsync_v2
#define cuMemcpyDtoHAsync cuMemcpyDtoHAsync_v2
