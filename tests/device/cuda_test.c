/* The CUDA back end and the choice of images and grids, against the mock driver. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tests/device/mock_cuda.h"
#include "tests/device/support.h"

#define PTX(target) ".target " target "\n.entry k(.param .u64 p, .param .u8 b, .param .f32 f)\n"

static void close_and_check(void)
{
    close_device();
    CHECK_EQUAL(mock_cuda.objects, 0);
    mock_cuda = (MockCuda){.max_threads = 1024};
}

/* Images are unaligned, and followed by no NUL. */
static CodeImage image(const char *arch, const char *text)
{
    return (CodeImage){arch, text_of("-%sjunk", text) + 1, strlen(text)};
}

static DeviceModule *load(const CodeImage *images, size_t count)
{
    const DeviceCode *code = &(DeviceCode){"a.f90", images, count, false};
    return acckiln_module_load(device, &code, 1);
}

static DeviceKernel *plain_kernel(bool combines, bool uses_heap)
{
    CodeImage ptx = image("compute_75", PTX("sm_75"));
    return acckiln_module_kernel(load(&ptx, 1), &(KernelInfo){"k", "pbf", combines, uses_heap});
}

static void gpus_are_described(void)
{
    CHECK_EQUAL(acckiln_device_count(DEVICE_NVIDIA), 2);
    DeviceProperties it;
    CHECK_DEVICE(acckiln_device_describe(DEVICE_NVIDIA, 1, &it));
    CHECK_CONTAINS(text_of("%s/%s/%s/%s.", it.name, it.vendor, it.driver, it.arch),
                   "Mock 1/NVIDIA/CUDA 12.4/sm_120.");
    CHECK_EQUAL(it.memory, MOCK_MEMORY);
    CHECK_FAILS(acckiln_device_open(DEVICE_NVIDIA, 2), "there is no device 2");
    CHECK_EQUAL(mock_cuda.objects, 0);
}

static void images_suit_some_gpus(void)
{
    static const struct {
        const char *image, *gpu;
        bool runs;
    } cases[] = {
        {"sm_80", "sm_86", true},          {"sm_86", "sm_80", false},
        {"sm_80", "sm_90", false},         {"compute_80", "sm_120", true},
        {"compute_90", "sm_86", false},    {"compute_90a", "sm_100", false},
        {"sm_100a", "sm_103", false},      {"sm_100f", "sm_103", true},
        {"compute_100f", "sm_120", false}, {"sm_90a", "sm_90", true},
        {"emu", "sm_90", false},           {"compute_90", "emu", false},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        DeviceCode code = {.images = &(CodeImage){.arch = cases[i].image}, .image_count = 1};
        CHECK_EQUAL(acckiln_code_runs_on(&code, cases[i].gpu), cases[i].runs);
    }
}

static void the_best_image_is_loaded(void)
{
    open_device(DEVICE_NVIDIA);
    const CodeImage images[] = {
        image("sm_90", MOCK_CUBIN PTX("sm_90")), image("compute_75", PTX("sm_75")),
        image("compute_86", PTX("sm_86")), image("sm_80", MOCK_CUBIN PTX("sm_80"))};
    CHECK_FAILS(load(images, 1), "a.f90 has no code for this device: compile it with "
                                 "--offload-arch=sm_86");
    CHECK_DEVICE(load(images, 4));
    CHECK(strcmp(mock_cuda.image, MOCK_CUBIN PTX("sm_80")) == 0);
    mock_cuda.refuses_cubins = true;
    CHECK_DEVICE(load(images, 4));
    CHECK(strcmp(mock_cuda.image, PTX("sm_86")) == 0);
    CHECK_FAILS(load(images + 3, 1), "error 209 from cuModuleLoadDataEx");
    CodeImage junk = image("compute_75", "text");
    CHECK_FAILS(load(&junk, 1), "Missing .target directive");
    close_and_check();
}

static void relocatable_images_are_linked(void)
{
    open_device(DEVICE_NVIDIA);
    CodeImage caller = image("sm_86", MOCK_CUBIN PTX("sm_86") ".extern .func f; acckiln_lock_word");
    CodeImage callee = image("compute_75", ".visible .func f");
    const DeviceCode *codes[] = {&(DeviceCode){"a.f90", &caller, 1, true},
                                 &(DeviceCode){"b.f90", &callee, 1, true}};
    CHECK_FAILS(acckiln_module_load(device, codes, 1), "error: Undefined reference");
    DeviceModule *module = acckiln_module_load(device, codes, 2);
    find_kernel(module, "k", "pbf");
    CHECK_CONTAINS(mock_cuda.image, "acckiln_lock_word.visible .func f");
    CHECK(!acckiln_module_variable(module, "absent"));
    close_and_check();
}

static void limits_are_raised_on_demand(void)
{
    open_device(DEVICE_NVIDIA);
    plain_kernel(false, false);
    CHECK_EQUAL(mock_cuda.heap_size + mock_cuda.stack_size, 0);
    CodeImage allocates = image("compute_75", PTX("sm_75") "call malloc");
    CHECK_DEVICE(load(&allocates, 1));
    CHECK_EQUAL(mock_cuda.heap_size, MOCK_MEMORY / 16);
    close_and_check();

    setenv("ACCKILN_GPU_HEAP_SIZE", "12345", true);
    setenv("ACCKILN_GPU_STACK_SIZE", "8k", true);
    CHECK_FAILS(acckiln_device_open(DEVICE_NVIDIA, 0), "must be a number of bytes, not '8k'");
    setenv("ACCKILN_GPU_STACK_SIZE", "8192", true);
    open_device(DEVICE_NVIDIA);
    CHECK_DEVICE(load(&allocates, 1));
    CHECK_EQUAL(mock_cuda.heap_size, 12345);
    CHECK_EQUAL(mock_cuda.stack_size, 8192);
    unsetenv("ACCKILN_GPU_HEAP_SIZE");
    unsetenv("ACCKILN_GPU_STACK_SIZE");
    close_and_check();
}

static void check_launch(DeviceKernel *kernel, LaunchRequest request, const char *shape)
{
    CHECK_DEVICE(acckiln_kernel_launch(kernel, NULL, &request, ARGUMENTS(1ULL << 40, 0x1234, -1)));
    CHECK_CONTAINS(mock_cuda.launch, text_of("k<<<%s,1>>>(10000000000, 34, ffffffff)", shape));
}

/* A wave is 1,200 gangs of 128 threads. */
static void launches_are_shaped(void)
{
    open_device(DEVICE_NVIDIA);
    DeviceKernel *kernel = plain_kernel(false, false);
    check_launch(kernel, (LaunchRequest){{7, 3, 2}, 1, 100, 0}, "7,3,2; 64,1");
    check_launch(kernel, (LaunchRequest){{1, 1, 1}, 5, 128, 0}, "1,1,1; 32,4");
    check_launch(kernel, (LaunchRequest){{1, 1, 1}, 64, 2, 0}, "1,1,1; 2,32");
    check_launch(kernel, (LaunchRequest){{1, 1, 1}, 64, -1, 0}, "1,1,1; 1,64");
    check_launch(kernel, (LaunchRequest){{INT64_MAX, 1 << 20, 1}, 0, INT64_MAX, 0},
                 "2147483647,65535,1; 1024,1");
    check_launch(kernel, (LaunchRequest){{0, 1, 1}, 1, 128, 0}, "1200,1,1; 128,1");
    check_launch(kernel, (LaunchRequest){{0, 1, 1}, 1, 128, 9}, "9,1,1; 128,1");
    check_launch(kernel, (LaunchRequest){{0, 1, 1}, 1, 128, 15000}, "3600,1,1; 128,1");
    check_launch(kernel, (LaunchRequest){{0, 1, 1}, 1, 128, INT64_MAX}, "38400,1,1; 128,1");
    check_launch(kernel, (LaunchRequest){{0, 0, 3}, 1, 128, 0}, "25,16,3; 128,1");
    LaunchRequest large = {{0, 1, 1}, 1, 128, 1 << 20};
    check_launch(plain_kernel(true, false), large, "1200,1,1; 128,1");
    check_launch(plain_kernel(false, true), large, "200,1,1; 128,1");

    mock_cuda.max_threads = 384;
    kernel = plain_kernel(false, false);
    check_launch(kernel, (LaunchRequest){{1, 1, 1}, 1, 1024, 0}, "1,1,1; 256,1");
    check_launch(kernel, (LaunchRequest){{1, 1, 1}, 32, 32, 0}, "1,1,1; 32,8");
    close_and_check();
}

static void the_pool_spares_the_driver(void)
{
    open_device(DEVICE_NVIDIA);
    for (int i = 0; i < 100; i++)
        CHECK_DEVICE(acckiln_device_free(device, NULL, upload(NULL, 100000 + i)));
    CHECK_EQUAL(mock_cuda.allocations, 1);
    size_t unused;
    CHECK_DEVICE(acckiln_device_free_memory(device, &unused));
    CHECK_EQUAL(unused, MOCK_MEMORY);

    for (size_t size = 1 << 20; size < MOCK_MEMORY / 4; size += 1 << 20)
        CHECK_DEVICE(acckiln_device_free(device, NULL, acckiln_device_allocate(device, size)));
    size_t total;
    cuMemGetInfo_v2(&unused, &total);
    CHECK(unused >= MOCK_MEMORY / 4 * 3);

    void *all = acckiln_device_allocate(device, MOCK_MEMORY);
    CHECK_DEVICE(all);
    CHECK_FAILS(acckiln_device_allocate(device, 1), "cannot allocate 1 bytes: out of memory");
    CHECK_DEVICE(acckiln_device_free(device, acckiln_queue_create(device), all));
    CHECK_DEVICE(acckiln_device_allocate(device, 1));
    close_and_check();
}

static void rectangles_are_copied(void)
{
    open_device(DEVICE_NVIDIA);
    for (size_t pitch = MOCK_MAX_PITCH; pitch <= MOCK_MAX_PITCH + 1; pitch++) {
        char *wide = upload(NULL, 2 * pitch), *narrow = upload(NULL, 4), result[] = "______";
        const DeviceCopy copies[] = {{COPY_TO_DEVICE, wide, "abcdef", 2, 2, pitch, 3},
                                     {COPY_ON_DEVICE, narrow, wide, 2, 2, 2, pitch},
                                     {COPY_TO_HOST, result, narrow, 2, 2, 3, 2}};
        for (int i = 0; i < 3; i++)
            CHECK_DEVICE(acckiln_device_copy(device, NULL, &copies[i]));
        CHECK_CONTAINS(result, "ab_de_");
    }
    CHECK_EQUAL(mock_cuda.rectangles, 3);
    close_and_check();
}

static void queues_do_not_hold_up_the_host(void)
{
    open_device(DEVICE_NVIDIA);
    DeviceKernel *kernel = plain_kernel(false, false);
    DeviceQueue *first = acckiln_queue_create(device), *second = acckiln_queue_create(device);
    void *value = acckiln_device_allocate(device, 4);
    bool done;
    CHECK_DEVICE(copy(COPY_VALUE_TO_DEVICE, first, value, "abc", 4) &&
                 acckiln_queue_wait(second, first) &&
                 launch(kernel, second, 1, 1, 1, ARGUMENTS(0, 0, 0)) &&
                 acckiln_device_free(device, second, value) && acckiln_queue_test(second, &done));
    CHECK(!done && acckiln_device_allocate(device, 4) != value);
    CHECK_EQUAL(mock_cuda.host_waits, 0);
    CHECK_EQUAL(mock_cuda.stream_waits, 1);

    CHECK_DEVICE(acckiln_queue_wait(NULL, second) && acckiln_queue_test(second, &done));
    CHECK(done && acckiln_device_allocate(device, 4) == value);
    CHECK_DEVICE(launch(kernel, NULL, 1, 1, 1, ARGUMENTS(0, 0, 0)));
    CHECK_EQUAL(mock_cuda.host_waits, 2);

    mock_cuda.fault = 700;
    CHECK_FAILS(acckiln_queue_test(second, &done), "error 700 from cuStreamQuery");
    CHECK_FAILS(launch(kernel, NULL, 1, 1, 1, ARGUMENTS(0, 0, 0)), "error 700");
    close_and_check();
}

static void *read_number(void *address)
{
    CHECK_EQUAL(download_number(address), 7);
    return NULL;
}

static void each_call_enters_its_context(void)
{
    open_device(DEVICE_NVIDIA);
    void *value = upload(&(int32_t){7}, 4);
    Device *other = acckiln_device_open(DEVICE_NVIDIA, 1);
    CHECK_DEVICE(acckiln_queue_wait(acckiln_queue_create(device), acckiln_queue_create(other)));
    CHECK_DEVICE(acckiln_device_allocate(other, 4));
    read_number(value);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, read_number, value) == 0);
    pthread_join(thread, NULL);
    acckiln_device_close(other);
    close_and_check();
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(gpus_are_described),
        TEST(images_suit_some_gpus),
        TEST(the_best_image_is_loaded),
        TEST(relocatable_images_are_linked),
        TEST(limits_are_raised_on_demand),
        TEST(launches_are_shaped),
        TEST(the_pool_spares_the_driver),
        TEST(rectangles_are_copied),
        TEST(queues_do_not_hold_up_the_host),
        TEST(each_call_enters_its_context),
    };
    return run_tests(tests, sizeof tests / sizeof *tests, argc, argv);
}
