/* What the benchmarks in CUDA share. They print as timing.f90 does. */
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

template <typename Run> static void measure(const char *name, int repeats, int calls, Run run)
{
    double best = 1e9;
    for (int repeat = 0; repeat <= repeats; repeat++) {
        auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < calls; call++) {
            run();
            CHECK(cuStreamSynchronize(nullptr) == CUDA_SUCCESS);
        }
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        best = std::min(best, taken.count() / calls);
    }
    CHECK(cudaGetLastError() == cudaSuccess);
    printf("%s cuda %.4e\n", name, best);
}

static double *on_device(const std::vector<double> &values)
{
    double *array;
    size_t bytes = values.size() * sizeof *array;
    CHECK(cudaMalloc(&array, bytes) == cudaSuccess);
    CHECK(cudaMemcpy(array, values.data(), bytes, cudaMemcpyDefault) == cudaSuccess);
    return array;
}

static double fetch(const double *element)
{
    double value;
    CHECK(cudaMemcpy(&value, element, sizeof value, cudaMemcpyDefault) == cudaSuccess);
    return value;
}

static int processor_count()
{
    int count;
    CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0) == cudaSuccess);
    return count;
}
