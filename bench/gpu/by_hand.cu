/* usage: PROGRAM SIDE REPEATS
 * The loops of kernels.f90 as a CUDA programmer would write them. Prints as main.f90 does. */
#include "timing.h"

constexpr int THREADS = 256, WARP = 32, LAUNCHES_PER_REPEAT = 500;

__global__ void triad(double *__restrict__ a, const double *__restrict__ b,
                      const double *__restrict__ c, double scale, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        a[i] = b[i] + scale * c[i];
}

__device__ double warp_sum(double value)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0U, value, distance);
    return value;
}

/* Thread 0 gets the result. */
__device__ double block_sum(double value)
{
    __shared__ double sums[THREADS / WARP];
    value = warp_sum(value);
    if (threadIdx.x % WARP == 0)
        sums[threadIdx.x / WARP] = value;
    __syncthreads();
    return warp_sum(threadIdx.x < THREADS / WARP ? sums[threadIdx.x] : 0);
}

__global__ void dot(double *total, const double *__restrict__ b, const double *__restrict__ c,
                    int count)
{
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += b[i] * c[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

__global__ void stencil(double *__restrict__ v, const double *__restrict__ u, int side)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
    int at = j * side + i;
    if (i > 0 && i < side - 1 && j > 0 && j < side - 1)
        v[at] = 0.25 * (u[at - 1] + u[at + 1] + u[at - side] + u[at + side]);
}

__global__ void nested(double *__restrict__ sums, const double *__restrict__ u, int side)
{
    double sum = 0;
    for (int i = threadIdx.x; i < side; i += THREADS)
        sum += u[blockIdx.x * side + i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

__global__ void increment(double *a)
{
    *a += 1;
}

/* Element i, counted from 1, is i % period. */
static double *periodic_array(int count, int period)
{
    std::vector<double> values(count);
    for (int i = 0; i < count; i++)
        values[i] = (i + 1) % period;
    return on_device(values);
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    int side = atoi(argv[1]), repeats = atoi(argv[2]), count = side * side;
    double *a = periodic_array(count, 1), *b = periodic_array(count, 7);
    double *c = periodic_array(count, 5);
    int processors = processor_count();

    measure("triad", repeats, 1,
            [&] { triad<<<(count + THREADS - 1) / THREADS, THREADS>>>(a, b, c, 3, count); });
    CHECK(fetch(a + count - 1) == count % 7 + 3 * (count % 5));

    double total, expected = 0;
    measure("dot", repeats, 1, [&] {
        cudaMemsetAsync(a, 0, sizeof *a);
        dot<<<processors * 8, THREADS>>>(a, b, c, count);
        total = fetch(a);
    });
    for (int i = 1; i <= count; i++)
        expected += i % 7 * (i % 5);
    CHECK(total == expected);

    measure("stencil", repeats, 1,
            [&] { stencil<<<dim3((side + 63) / 64, (side + 3) / 4), dim3(64, 4)>>>(a, b, side); });
    CHECK(4 * fetch(a + side + 1) == (side + 1) % 7 + (side + 3) % 7 + 2 + (2 * side + 2) % 7);

    measure("nested", repeats, 1, [&] { nested<<<side, THREADS>>>(a, b, side); });
    CHECK(fetch(a) == side / 7 * 21 + side % 7 * (side % 7 + 1) / 2);

    CUfunction function;
    void *arguments[] = {&a};
    CHECK(cudaGetFuncBySymbol(&function, (const void *)increment) == cudaSuccess);
    measure("launch", repeats, LAUNCHES_PER_REPEAT, [&] {
        CHECK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr) ==
              CUDA_SUCCESS);
    });
}
