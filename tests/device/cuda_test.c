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
    const UnitCode *code = &(UnitCode){"a.f90", images, count, false};
    return acckiln_module_load(device, &code, 1);
}

static DeviceKernel *plain_kernel(bool combines, bool uses_heap)
{
    CodeImage ptx = image("compute_75", PTX("sm_75"));
    return acckiln_module_kernel(
        load(&ptx, 1), &(KernelInfo){"k", "pbf", .combines = combines, .uses_heap = uses_heap});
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
        UnitCode code = {.images = &(CodeImage){.arch = cases[i].image}, .image_count = 1};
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
    const UnitCode *codes[] = {&(UnitCode){"a.f90", &caller, 1, true},
                               &(UnitCode){"b.f90", &callee, 1, true}};
    CHECK_FAILS(acckiln_module_load(device, codes, 1), "error: Undefined reference");
    DeviceModule *module = acckiln_module_load(device, codes, 2);
    find_kernel(module, "k", "pbf");
    CHECK_CONTAINS(mock_cuda.image, "acckiln_lock_word.visible .func f");
    CHECK(!acckiln_module_variable(module, "absent"));
    close_and_check();
}

static DeviceKernel *kernel_that_needs(KernelInfo info)
{
    CodeImage ptx = image("compute_75", PTX("sm_75"));
    info.name = "k";
    info.signature = "pbf";
    return acckiln_module_kernel(load(&ptx, 1), &info);
}

static bool expect_heap(void)
{
    CodeImage allocates = image("compute_75", PTX("sm_75") "call malloc");
    return acckiln_device_expect(device, &(UnitCode){"b.f90", &allocates, 1, false});
}

static void limits_are_raised_on_demand(void)
{
    open_device(DEVICE_NVIDIA);
    plain_kernel(false, false);
    CHECK_EQUAL(mock_cuda.heap_size + mock_cuda.stack_size, 0);
    CHECK_DEVICE(expect_heap()); /* too late: it keeps the driver's */
    CHECK_DEVICE(kernel_that_needs((KernelInfo){.stack_size = 20000}));
    CHECK_DEVICE(kernel_that_needs((KernelInfo){.stack_size = 10000}));
    CHECK_EQUAL(mock_cuda.stack_size, 20000);
    CHECK_FAILS(kernel_that_needs((KernelInfo){.stack_size = 300000}), "300000 bytes of stack");
    CHECK_FAILS(kernel_that_needs((KernelInfo){.shared_size = 50000}), "50000 bytes of shared");
    close_and_check();

    open_device(DEVICE_NVIDIA);
    CHECK_DEVICE(expect_heap());
    CHECK_EQUAL(mock_cuda.heap_size, MOCK_MEMORY / 16);
    LaunchRequest request = {{0, 1, 1}, 1, 128, 0};
    DeviceKernel *kernel = kernel_that_needs((KernelInfo){.uses_heap = true, .heap_size = 1024});
    CHECK_EQUAL(acckiln_kernel_grid(kernel, &request).gangs[0], 16);
    close_and_check();
}

static void limits_can_be_chosen(void)
{
    setenv("ACCKILN_GPU_HEAP_SIZE", "12345", true);
    setenv("ACCKILN_GPU_STACK_SIZE", "8k", true);
    CHECK_FAILS(acckiln_device_open(DEVICE_NVIDIA, 0), "must be a number of bytes, not '8k'");
    setenv("ACCKILN_GPU_STACK_SIZE", "8192", true);
    open_device(DEVICE_NVIDIA);
    CHECK_DEVICE(expect_heap() && kernel_that_needs((KernelInfo){.stack_size = 20000}));
    CHECK_EQUAL(mock_cuda.heap_size, 12345);
    CHECK_EQUAL(mock_cuda.stack_size, 8192);
    close_and_check();

    open_device(DEVICE_NVIDIA);
    plain_kernel(false, false);
    CHECK_FAILS(expect_heap(), "has fixed the heap at 1024 bytes");
    close_and_check();

    open_device(DEVICE_NVIDIA);
    mock_cuda.most_heap = 10000;
    CHECK_FAILS(expect_heap(), "the heap at 10000 bytes");
    mock_cuda.most_heap = 0;
    close_and_check();

    setenv("ACCKILN_GPU_HEAP_SIZE", "1000000000", true);
    open_device(DEVICE_NVIDIA);
    CHECK_FAILS(expect_heap(), "cannot set aside a heap of 1000000000 bytes: out of memory");
    unsetenv("ACCKILN_GPU_HEAP_SIZE");
    unsetenv("ACCKILN_GPU_STACK_SIZE");
    close_and_check();
}

static void leave_a_spare(void)
{
    CHECK_DEVICE(
        acckiln_device_free(device, NULL, acckiln_device_allocate(device, MOCK_MEMORY / 4)));
}

static void spares_make_way_for_code(void)
{
    open_device(DEVICE_NVIDIA);
    mock_cuda.code_memory = MOCK_MEMORY / 8 * 7;
    leave_a_spare();
    DeviceKernel *kernel = plain_kernel(false, false);
    leave_a_spare();
    CHECK_DEVICE(launch(kernel, NULL, 1, 1, 1, ARGUMENTS(0, 0, 0)));
    leave_a_spare();
    CHECK_DEVICE(kernel_that_needs((KernelInfo){.stack_size = MOCK_MEMORY / 8 * 7 / MOCK_THREADS}));
    CHECK_FAILS(launch(kernel, NULL, 1, 1, 1, ARGUMENTS(0, 0, 0)), "out of memory");
    close_and_check();
}

static void memory_that_a_library_had_is_reused_after_its_work(void)
{
    open_device(DEVICE_NVIDIA);
    void *scratch = upload(&(int32_t){1}, 4), *lent = upload(NULL, 4);
    acckiln_device_expose(device, lent);
    CudaStream stream;
    cuStreamCreate(&stream, CUDA_INDEPENDENT_STREAM);
    cuMemcpyDtoDAsync_v2(ADDRESS(lent), ADDRESS(scratch), 4, stream);
    CHECK_DEVICE(acckiln_device_free(device, NULL, lent));
    void *next = upload(&(int32_t){2}, 4);
    cuStreamDestroy_v2(stream);
    CHECK(next == lent);
    CHECK_EQUAL(download_number(next), 2);

    /* One that is too large to keep goes back to the driver, which need not wait by itself. */
    lent = acckiln_device_allocate(device, MOCK_MEMORY / 2);
    acckiln_device_expose(device, lent);
    int waits = mock_cuda.host_waits;
    CHECK_DEVICE(acckiln_device_free(device, NULL, lent));
    CHECK_EQUAL(mock_cuda.host_waits, waits + 1);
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
    check_launch(kernel, (LaunchRequest){{0, 1, 1}, 1, 128, 30000}, "3600,1,1; 128,1");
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

/* There and back, through a compact copy on the device. */
static void check_section(DeviceQueue *queue, size_t size, size_t rows, size_t planes)
{
    size_t pitch = 2 * size, plane_pitch = (rows + 1) * pitch, span = planes * plane_pitch;
    char *source = test_alloc(span), *result = memset(test_alloc(span), 0, span);
    for (size_t i = 0; i < span; i++)
        source[i] = (char)(1 + i % 113);
    char *wide = upload(NULL, span), *compact = upload(NULL, size * rows * planes);
    const DeviceCopy copies[] = {{COPY_TO_DEVICE,
                                  wide,
                                  source,
                                  size,
                                  {rows, planes},
                                  {pitch, plane_pitch},
                                  {pitch, plane_pitch}},
                                 {COPY_ON_DEVICE,
                                  compact,
                                  wide,
                                  size,
                                  {rows, planes},
                                  {size, rows * size},
                                  {pitch, plane_pitch}},
                                 {COPY_TO_HOST,
                                  result,
                                  compact,
                                  size,
                                  {rows, planes},
                                  {pitch, plane_pitch},
                                  {size, rows * size}},
                                 {COPY_TO_DEVICE, wide, result, .size = span},
                                 {COPY_TO_HOST,
                                  result,
                                  wide,
                                  size,
                                  {rows, planes},
                                  {pitch, plane_pitch},
                                  {pitch, plane_pitch}}};
    mock_cuda.host_waits = 0;
    for (size_t i = 0; i < sizeof copies / sizeof *copies; i++)
        CHECK_DEVICE(acckiln_device_start_copy(device, queue, &copies[i]));
    CHECK(!queue || mock_cuda.host_waits == 0);
    CHECK_DEVICE(queue ? acckiln_queue_wait(NULL, queue) : acckiln_device_finish(device));
    size_t wrong = 0;
    for (size_t i = 0; i < span; i++) {
        bool is_copied = i % pitch < size && i % plane_pitch < rows * pitch;
        wrong += result[i] != (is_copied ? source[i] : 0);
    }
    CHECK_EQUAL(wrong, 0);
    CHECK_DEVICE(acckiln_device_free(device, NULL, wide) &&
                 acckiln_device_free(device, NULL, compact));
}

static void sections_are_packed(void)
{
    open_device(DEVICE_NVIDIA);
    DeviceQueue *queues[] = {NULL, acckiln_queue_create(device)};
    for (int i = 0; i < 2; i++) {
        check_section(queues[i], 3, 5, 2);
        check_section(queues[i], 4, 7, 1);
        check_section(queues[i], 8, 300, 3);
        CHECK_EQUAL(mock_cuda.packings, 6);
        check_section(queues[i], 3000, 40, 40); /* more than the stage holds */
        mock_cuda.packings = 0;
    }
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
        TEST(limits_can_be_chosen),
        TEST(spares_make_way_for_code),
        TEST(memory_that_a_library_had_is_reused_after_its_work),
        TEST(launches_are_shaped),
        TEST(the_pool_spares_the_driver),
        TEST(sections_are_packed),
        TEST(queues_do_not_hold_up_the_host),
        TEST(each_call_enters_its_context),
    };
    return run_tests(tests, sizeof tests / sizeof *tests, argc, argv);
}
