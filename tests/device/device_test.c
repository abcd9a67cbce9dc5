/* usage: device_test emu|nvidia [TEST]
 * What every device must do. */
#include <pthread.h>
#include <string.h>

#include "tests/device/support.h"

static void copies_in_each_direction(void)
{
    size_t size = (3 << 20) + 5;
    char *bytes = test_alloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(i % 251);
    char *first = upload(bytes, size), *second = upload(NULL, size);
    CHECK(ADDRESS(first) % 256 == 0);
    CHECK_DEVICE(copy(COPY_ON_DEVICE, NULL, second + 1, first, size - 1));
    CHECK(memcmp(download(second + 1, size - 1), bytes, size - 1) == 0);
    CHECK_DEVICE(copy(COPY_TO_HOST, NULL, NULL, NULL, 0));
}

static void copies_rectangles(void)
{
    DeviceQueue *queue = acckiln_queue_create(device);
    char *first = upload("........", 8), *second = upload("------", 6), result[] = "__________";
    const DeviceCopy copies[] = {{COPY_VALUE_TO_DEVICE, first + 1, "abcdef", 2, {2}, {4}, {3}},
                                 {COPY_ON_DEVICE, second, first, 3, {2}, {3}, {4}},
                                 {COPY_TO_HOST, result, second, 3, {2}, {5}, {3}}};
    for (int i = 0; i < 3; i++)
        CHECK_DEVICE(acckiln_device_copy(device, queue, &copies[i]));
    CHECK_DEVICE(acckiln_queue_wait(NULL, queue));
    CHECK_CONTAINS(result, ".ab__.de__");
}

static void memory_is_reused_and_checked(void)
{
    char *address = acckiln_device_allocate(device, 1000);
    CHECK_FAILS(acckiln_device_free(device, NULL, address + 8), "not the address of an allocation");
    CHECK_DEVICE(acckiln_device_free(device, NULL, address));
    CHECK_FAILS(acckiln_device_free(device, NULL, address), "not the address of an allocation");
    CHECK(acckiln_device_allocate(device, 990) == address);
    void *empty = acckiln_device_allocate(device, 0);
    CHECK(empty && empty != acckiln_device_allocate(device, 0));
    CHECK_FAILS(acckiln_device_allocate(device, SIZE_MAX), "cannot allocate");
}

static uint64_t bits_of(const void *value, size_t size)
{
    uint64_t bits = UINT64_MAX / 3; /* the rest of the slot is not read */
    memcpy(&bits, value, size);
    return bits;
}

static void parameters_of_each_type(void)
{
    const double expected[] = {-3, -300, -70000, -5000000000, 1.5, 0.1, 7, -2.5};
    void *out = upload(NULL, sizeof expected);
    CHECK_DEVICE(launch(load_kernel("sound", "store_parameters", "pbhilfdbf"), NULL, 1, 1, 1,
                        ARGUMENTS(ADDRESS(out), bits_of(&(int8_t){-3}, 1),
                                  bits_of(&(int16_t){-300}, 2), bits_of(&(int32_t){-70000}, 4),
                                  (uint64_t)-5000000000, bits_of(&(float){1.5F}, 4),
                                  bits_of(&(double){0.1}, 8), 7, bits_of(&(float){-2.5F}, 4))));
    const double *actual = download(out, sizeof expected);
    for (int i = 0; i < 8; i++)
        CHECK(actual[i] == expected[i]);
}

static void each_thread_runs_once(void)
{
    LaunchRequest request = {.gangs = {4, 3, 2}, .workers = 2, .lanes = 8};
    size_t count = 4 * 3 * 2 * 2 * 8, size = (count + 1) * sizeof(int32_t);
    void *values = upload(NULL, size);
    CHECK_DEVICE(acckiln_kernel_launch(load_kernel("sound", "add", "pi"), NULL, &request,
                                       ARGUMENTS(ADDRESS(values), 1)));
    const int32_t *result = download(values, size);
    for (size_t i = 0; i <= count; i++)
        CHECK_EQUAL(result[i], i < count);
}

/* For every shape of gang, with groups of a worker and of the gang. */
static void check_groups(DeviceKernel *kernel, int64_t (*expected)(int64_t thread, int64_t size))
{
    void *out = upload(NULL, 2 * 1024 * sizeof(int64_t));
    for (int lanes = 1; lanes <= 1024; lanes *= 2)
        for (int workers = 1; workers <= (lanes == 1 ? 1024 : lanes <= 32 ? 32 : 1); workers *= 2)
            for (int whole = 0; whole < 2; whole++) {
                int size = whole ? lanes * workers : lanes, count = 2 * lanes * workers;
                CHECK_DEVICE(
                    launch(kernel, NULL, 2, workers, lanes, ARGUMENTS(ADDRESS(out), size, 1)));
                const int64_t *result = download(out, count * sizeof *result);
                for (int i = 0; i < count; i++)
                    CHECK_EQUAL(result[i], expected(i, size));
            }
}

static int64_t broadcast_result(int64_t thread, int64_t size)
{
    return ((thread & -size) << 32) - (thread & -size);
}

static int64_t sum_result(int64_t thread, int64_t size)
{
    return (thread & -size) * size + size * (size - 1) / 2;
}

static int64_t mirror_result(int64_t thread, int64_t size)
{
    return thread ^ (size - 1);
}

static void groups_work_together(void)
{
    check_groups(load_kernel("sound", "broadcast", "pi"), broadcast_result);
    check_groups(load_kernel("sound", "sum", "pi"), sum_result);
    check_groups(load_kernel("sound", "mirror", "pii"), mirror_result);
}

static void workers_of_one_warp_diverge(void)
{
    DeviceKernel *kernel = load_kernel("sound", "uneven_workers", "p");
    for (int workers = 4; workers <= 16; workers *= 2) {
        int threads = workers * 8;
        void *out = upload(NULL, 2 * threads * sizeof(int64_t));
        CHECK_DEVICE(launch(kernel, NULL, 2, workers, 8, ARGUMENTS(ADDRESS(out))));
        const int64_t *result = download(out, 2 * threads * sizeof *result);
        for (int i = 0; i < 2 * threads; i++) {
            int worker = i % threads / 8;
            CHECK_EQUAL(result[i], (worker + 1) * worker * 8 + i / threads);
        }
    }
}

static void the_lock_admits_one_thread(void)
{
    void *next = upload(NULL, sizeof(int32_t)), *order = upload(NULL, 512 * sizeof(int32_t));
    CHECK_DEVICE(launch(load_kernel("sound", "take_turns", "pp"), NULL, 8, 1, 64,
                        ARGUMENTS(ADDRESS(next), ADDRESS(order))));
    CHECK_EQUAL(download_number(next), 512);
}

static void files_are_linked(void)
{
    const UnitCode *codes[] = {test_code("caller", true), test_code("callee", true)};
    CHECK_FAILS(acckiln_module_load(device, codes, 1), "times_factor");
    CHECK_CONTAINS(acckiln_device_error(), "cannot link the device code of caller");

    DeviceModule *module = acckiln_module_load(device, codes, 2);
    DeviceKernel *kernel = find_kernel(module, "call", "p");
    void *pointer = acckiln_module_variable(module, "factor");
    void *factor = upload(&(int32_t){7}, 4), *value = upload(&(int32_t){5}, 4);
    CHECK_DEVICE(pointer && copy(COPY_TO_DEVICE, NULL, pointer, &factor, sizeof factor));
    CHECK(*(void **)download(pointer, sizeof factor) == factor);
    CHECK_DEVICE(launch(kernel, NULL, 1, 1, 1, ARGUMENTS(ADDRESS(value))));
    CHECK_EQUAL(download_number(value), 42);

    CHECK(!acckiln_module_variable(module, "absent"));
    CHECK_FAILS(acckiln_module_kernel(module, &(KernelInfo){.name = "absent", .signature = ""}),
                "cannot load kernel absent");
}

static void a_damaged_image_is_refused(void)
{
    const CodeImage images[] = {{"emu", "\177ELF", 4}, {"compute_75", "junk", 4}};
    const UnitCode *code = &(UnitCode){"a.f90", images, 2, false};
    CHECK_FAILS(acckiln_module_load(device, &code, 1), "cannot load the device code of a.f90");
    load_kernel("sound", "add", "pi");
}

static void queues_keep_order(void)
{
    DeviceKernel *add = load_kernel("sound", "add", "pi");
    DeviceQueue *first = acckiln_queue_create(device), *second = acckiln_queue_create(device);
    int32_t number = 1, result = 0;
    void *value = upload(NULL, sizeof number);
    CHECK_DEVICE(copy(COPY_VALUE_TO_DEVICE, first, value, &number, sizeof number));
    number = 0;
    for (int i = 0; i < 3000; i++) {
        DeviceQueue *queue = i % 2 ? first : second;
        CHECK_DEVICE(acckiln_queue_wait(queue, i % 2 ? second : first));
        CHECK_DEVICE(launch(add, queue, 1, 1, 1, ARGUMENTS(ADDRESS(value), 2)));
        CHECK_DEVICE(acckiln_queue_wait(queue, queue));
    }
    CHECK_DEVICE(copy(COPY_TO_HOST, first, &result, value, sizeof result));
    CHECK_DEVICE(acckiln_device_free(device, first, value));
    for (bool done = false; !done;)
        CHECK_DEVICE(acckiln_queue_test(first, &done));
    CHECK_EQUAL(result, 6001);
}

static void *count_in_own_queue(void *add)
{
    DeviceQueue *queue = acckiln_queue_create(device);
    for (int32_t i = 0, result; i < 100; i++) {
        void *value = acckiln_device_allocate(device, sizeof i);
        CHECK_DEVICE(copy(COPY_VALUE_TO_DEVICE, queue, value, &i, sizeof i) &&
                     launch(add, queue, 1, 1, 1, ARGUMENTS(ADDRESS(value), 1)) &&
                     copy(COPY_TO_HOST, queue, &result, value, sizeof i) &&
                     acckiln_device_free(device, queue, value) && acckiln_queue_wait(NULL, queue));
        CHECK_EQUAL(result, i + 1);
    }
    return NULL;
}

static void host_threads_share_a_device(void)
{
    DeviceKernel *add = load_kernel("sound", "add", "pi");
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, count_in_own_queue, add) == 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(copies_in_each_direction),
        TEST(copies_rectangles),
        TEST(memory_is_reused_and_checked),
        TEST(parameters_of_each_type),
        TEST(each_thread_runs_once),
        TEST(groups_work_together),
        TEST(workers_of_one_warp_diverge),
        TEST(the_lock_admits_one_thread),
        TEST(files_are_linked),
        TEST(a_damaged_image_is_refused),
        TEST(queues_keep_order),
        TEST(host_threads_share_a_device),
    };
    CHECK(argc > 1);
    open_named_device(argv[1]);
    int status = run_tests(tests, sizeof tests / sizeof *tests, argc - 1, argv + 1);
    close_device();
    return status;
}
