/* usage: PROGRAM SIDE REPEATS
 * Times the twins of this folder's kernels, and the transfers of main.f90 from pageable memory. */
#include "../timing.h"
#include "typical.cu"

extern "C" __global__ void routine(double *t, const double *q, int ncol, int nlev, double rate);

constexpr int LEVELS = 64;
static int repeats;

static double *filled(size_t count, double value)
{
    return on_device(std::vector<double>(count, value));
}

__global__ void pack(double *packed, const double *face, int n, long step, long plane)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = blockIdx.y;
    if (i < n)
        packed[i + k * n] = face[i * step + k * plane];
}

static void time_face(const char *name, double *host, const double *device, int n, long step)
{
    long row = n + 2, plane = row * row, first = 1 + row + plane;
    double *packed;
    CHECK(cudaMallocHost(&packed, sizeof *packed * n * n) == cudaSuccess);
    measure(name, repeats, 1, [&] {
        pack<<<dim3((n + 127) / 128, n), 128>>>(packed, device + first, n, step, plane);
        cudaStreamSynchronize(nullptr);
        for (int k = 0; k < n; k++)
            for (int i = 0; i < n; i++)
                host[first + i * step + k * plane] = packed[i + k * n];
    });
    CHECK(host[first + (n - 1) * (step + plane)] == 20);
}

static void time_cube(int n)
{
    long row = n + 2, plane = row * row;
    std::vector<double> host(row * plane);
    double *u = filled(host.size(), 1), *v = filled(host.size(), 0);
    measure("stencil3", repeats, 1, [&] {
        stencil3<<<dim3((n + 63) / 64, (n + 3) / 4, n), dim3(64, 4)>>>(v, u, n, n, n, 2, 3);
    });
    time_face("x_face", host.data(), v, n, row);
    time_face("y_face", host.data(), v, n, 1);
    size_t bytes = sizeof *u * plane * (n / 8 + 1);
    auto download = [&] { cudaMemcpy(host.data(), v, bytes, cudaMemcpyDefault); };
    auto upload = [&] { cudaMemcpy(u, host.data(), bytes, cudaMemcpyDefault); };
    measure("download", repeats, 1, download);
    measure("upload", repeats, 1, upload);
    measure("both_async", repeats, 1, [&] { upload(), download(); });
    cudaFree(u);
    cudaFree(v);
}

static void time_columns(int count)
{
    int size = count * LEVELS, blocks = (count + 127) / 128;
    double *a = filled(size, 0), *b = filled(size, 1), *c = filled(size, 0), *x = filled(size, 1);
    double *work = filled(size, 0), found;
    measure("column", repeats, 1, [&] { column<<<blocks, 128>>>(count, LEVELS, a, b, c, x, work); });
    int wave = 8 * processor_count();
    measure("total", repeats, 1, [&] {
        cudaMemsetAsync(work, 0, sizeof *work);
        total<<<wave, 256>>>(work, x, size);
        found = fetch(work);
    });
    CHECK(found == size);
    measure("routine", repeats, 1, [&] { routine<<<blocks, 128>>>(x, a, count, LEVELS, 1); });
    CHECK(fetch(x + size - 1) == 0);
}

static void time_components(int n)
{
    double *p = filled(n * n, 2), *rho = filled(n * n, 2), *e = filled(n * n, 2);
    measure("components", repeats, 1,
            [&] { components<<<dim3((n + 255) / 256, n), 256>>>(p, rho, e, 3, n, n); });
    CHECK(fetch(p + n * n - 1) == 8);
}

static void time_matrices(int n)
{
    double *a = filled(n * n, 1), *b = filled(n * n, 0), *c = filled(n * n, 0);
    measure("transposed", repeats, 1,
            [&] { transposed<<<dim3((n + 31) / 32, (n + 31) / 32), dim3(32, 8)>>>(n, a, b); });
    measure("matmul16", repeats, 1,
            [&] { matmul16<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(n, a, b, c); });
    CHECK(fetch(c + n * n - 1) == n);
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    int side = atoi(argv[1]);
    repeats = atoi(argv[2]);
    time_cube(side / 16);
    time_columns(side * side / 256);
    time_components(side / 2);
    time_matrices(side / 4);
}
