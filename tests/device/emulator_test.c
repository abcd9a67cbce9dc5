/* The emulated device shows the faults that a GPU would, and some that a GPU might hide. */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/device/support.h"

static void fresh_memory_is_not_zero(void)
{
    open_device(DEVICE_EMULATED);
    void *zeros = upload(NULL, 32);
    CHECK_DEVICE(acckiln_device_free(device, NULL, zeros));
    void *out = acckiln_device_allocate(device, 32);
    CHECK(out == zeros);
    const double *unset = download(out, 32);
    CHECK(unset[3] != unset[3]);

    CHECK_DEVICE(
        launch(load_kernel("faulty", "read_unset", "p"), NULL, 4, 1, 1, ARGUMENTS(ADDRESS(out))));
    for (int i = 0; i < 8; i++)
        CHECK(download_number((int32_t *)out + i) != 0);
    close_device();
}

static void free_memory_follows_allocations(void)
{
    open_device(DEVICE_EMULATED);
    size_t before, during, after;
    CHECK_DEVICE(acckiln_device_free_memory(device, &before));
    void *address = acckiln_device_allocate(device, 4096);
    CHECK_DEVICE(acckiln_device_free_memory(device, &during) &&
                 acckiln_device_free(device, NULL, address) &&
                 acckiln_device_free_memory(device, &after));
    CHECK_EQUAL(during, before - 4096);
    CHECK_EQUAL(after, before);
    close_device();
}

/* On a device that is open, and which it closes. */
static void check_fault(const char *file, const char *name, const char *signature, int lanes,
                        const uint64_t *arguments, const char *message)
{
    CHECK_FAILS(launch(load_kernel(file, name, signature), NULL, 1, 1, lanes, arguments),
                text_of("kernel %s ", name));
    CHECK_CONTAINS(acckiln_device_error(), message);
    CHECK_FAILS(acckiln_device_allocate(device, 8 << 20), message);
    close_device();
}

static void bad_addresses_fault(void)
{
    static int32_t in_program;
    int32_t on_stack = 0;
    const void *hosts[] = {&in_program, &on_stack, test_alloc(4), test_alloc(1 << 20)};
    for (int i = 0; i < 4; i++) {
        open_device(DEVICE_EMULATED);
        check_fault("sound", "add", "pi", 1, ARGUMENTS(ADDRESS(hosts[i]), 1), "a host address");
    }
    open_device(DEVICE_EMULATED);
    check_fault("sound", "add", "pi", 1, ARGUMENTS(0, 1), "null pointer");
    open_device(DEVICE_EMULATED);
    check_fault("sound", "add", "pi", 2,
                ARGUMENTS(ADDRESS(upload(NULL, 1 << 20)) + (1 << 20) - 4, 1),
                "outside every allocation on the device (gang 0,0,0, worker 0, lane 1)");
    open_device(DEVICE_EMULATED);
    check_fault("faulty", "follow", "p", 1, ARGUMENTS(ADDRESS(acckiln_device_allocate(device, 8))),
                "never set");
}

static void bad_copies_fail(void)
{
    open_device(DEVICE_EMULATED);
    char *address = upload(NULL, 100), bytes[101] = "";
    CHECK_FAILS(copy(COPY_TO_DEVICE, NULL, address + 1, bytes, 100), "not within an allocation");
    CHECK_FAILS(copy(COPY_TO_HOST, NULL, bytes, address, 101), "not within an allocation");
    CHECK_DEVICE(acckiln_device_free(device, NULL, address));
    CHECK_FAILS(copy(COPY_TO_HOST, NULL, bytes, address, 1), "not within an allocation");
    CHECK_FAILS(copy(COPY_TO_DEVICE, NULL, bytes, bytes, 1), "not an address on the device");
    close_device();
}

static void faults_name_their_cause(void)
{
    static const struct {
        const char *name, *signature;
        int lanes;
        uint64_t arguments[2];
        const char *message;
    } cases[] = {
        {"stop", "", 1, {0}, "stopped"},
        {"overflow_stack", "i", 1, {0}, "of stack"},
        {"skip_barrier", "", 64, {0}, "63 wait at its barrier, 0 wait for their warp and 1 have"},
        {"mix_barrier_and_shuffle", "", 32, {0}, "at a barrier and at a shuffle"},
        {"shuffle", "ii", 8, {0xffff, 0}, "must exist and include the caller"},
        {"shuffle", "ii", 8, {0xf, 0}, "must exist and include the caller"},
        {"shuffle", "ii", 8, {0xff, 8}, "from thread 8 of a warp"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        open_device(DEVICE_EMULATED);
        check_fault("faulty", cases[i].name, cases[i].signature, cases[i].lanes, cases[i].arguments,
                    cases[i].message);
    }
#ifdef __x86_64__
    open_device(DEVICE_EMULATED);
    check_fault("faulty", "divide", "pi", 1, ARGUMENTS(ADDRESS(upload(NULL, 4)), 0), "by zero");
#endif
}

/* Threads that read a lower one's value go wrong, and so do those that read a higher one's. */
static void a_missing_barrier_shows(void)
{
    open_device(DEVICE_EMULATED);
    DeviceKernel *kernel = load_kernel("sound", "mirror", "pii");
    void *out = upload(NULL, 128 * sizeof(int64_t));
    for (int size = 8; size <= 128; size *= 4) {
        CHECK_DEVICE(
            launch(kernel, NULL, 1, 128 / size, size, ARGUMENTS(ADDRESS(out), size, false)));
        const int64_t *result = download(out, 128 * sizeof *result);
        int wrong[2] = {0};
        for (int i = 0; i < 128; i++)
            wrong[i % size < size / 2] += result[i] != (i ^ (size - 1));
        CHECK(wrong[0] > 0 && wrong[1] > 0);
    }
    close_device();
}

static const int32_t *order_with_seed(const char *seed, int gangs, int lanes)
{
    setenv("ACCKILN_EMU_SEED", seed, true);
    open_device(DEVICE_EMULATED);
    unsetenv("ACCKILN_EMU_SEED");
    void *next = upload(NULL, 4), *order = upload(NULL, 64 * 4);
    CHECK_DEVICE(launch(load_kernel("sound", "take_turns", "pp"), NULL, gangs, 1, lanes,
                        ARGUMENTS(ADDRESS(next), ADDRESS(order))));
    const int32_t *result = download(order, 64 * 4);
    close_device();
    return result;
}

static void the_seed_chooses_the_order(void)
{
    for (int gangs = 1; gangs <= 64; gangs *= 64) {
        const int32_t *order = order_with_seed("1", gangs, 64 / gangs);
        CHECK(memcmp(order, order_with_seed("1", gangs, 64 / gangs), 64 * 4) == 0);
        CHECK(memcmp(order, order_with_seed("2", gangs, 64 / gangs), 64 * 4) != 0);
    }
}

static void a_missing_wait_shows(void)
{
    open_device(DEVICE_EMULATED);
    DeviceKernel *add = load_kernel("sound", "add", "pi");
    DeviceQueue *first = acckiln_queue_create(device), *second = acckiln_queue_create(device);
    void *value = upload(NULL, 4);
    CHECK_DEVICE(launch(add, first, 1, 1, 1, ARGUMENTS(ADDRESS(value), 1)));
    CHECK_DEVICE(acckiln_queue_wait(NULL, second));
    CHECK_EQUAL(download_number(value), 0);

    CHECK_DEVICE(acckiln_queue_wait(second, first));
    CHECK_DEVICE(launch(add, first, 1, 1, 1, ARGUMENTS(ADDRESS(value), 10)));
    CHECK_DEVICE(acckiln_queue_wait(NULL, second));
    CHECK_EQUAL(download_number(value), 1);

    CHECK_DEVICE(acckiln_device_free(device, first, value));
    CHECK(acckiln_device_allocate(device, 4) != value);
    CHECK_DEVICE(acckiln_queue_wait(NULL, first));
    CHECK(acckiln_device_allocate(device, 4) == value);

    CHECK_DEVICE(launch(add, first, 1, 1, 1, ARGUMENTS(0, 1)));
    CHECK_FAILS(acckiln_queue_wait(NULL, first), "kernel add used a null pointer");
    close_device();
}

/* The emulator holds the program's standard output, so the pipe closes only when both are gone. */
static void it_ends_with_the_program(void)
{
    int output[2];
    CHECK(pipe(output) == 0);
    pid_t program = fork();
    if (program == 0) {
        dup2(output[1], STDOUT_FILENO);
        open_device(DEVICE_EMULATED);
        DeviceKernel *spin = load_kernel("faulty", "spin", "p");
        void *value = upload(&(int32_t){1}, 4);
        ualarm(100000, 0);
        _exit(launch(spin, NULL, 1, 1, 1, ARGUMENTS(ADDRESS(value))));
    }
    close(output[1]);
    int status;
    CHECK(waitpid(program, &status, 0) == program && WTERMSIG(status) == SIGALRM);
    CHECK_EQUAL(poll(&(struct pollfd){.fd = output[0]}, 1, 60000), 1);
    close(output[0]);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(fresh_memory_is_not_zero),   TEST(free_memory_follows_allocations),
        TEST(bad_addresses_fault),        TEST(bad_copies_fail),
        TEST(faults_name_their_cause),    TEST(a_missing_barrier_shows),
        TEST(the_seed_chooses_the_order), TEST(a_missing_wait_shows),
        TEST(it_ends_with_the_program),
    };
    return run_tests(tests, sizeof tests / sizeof *tests, argc, argv);
}
