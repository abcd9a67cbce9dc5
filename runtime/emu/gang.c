/* A thread holds a fiber only from its start to its end, and then hands it to the next thread. So
 * a kernel with no barrier runs on one fiber, with no switch between its threads. */
#include "runtime/emu/gang.h"

#include <stdarg.h>
#include <stdio.h>

#include "runtime/emu/exports.h"
#include "runtime/emu/fiber.h"
#include "runtime/emu/reply.h"

enum {
    WARP_SIZE = 32,
    MAX_THREADS = 1024,
};

typedef struct Thread {
    Fiber *fiber; /* NULL until it starts */
    int32_t lane, worker;
    /* Of the shuffle that it waits in. */
    uint32_t mask;
    int32_t bits, source, result;
} Thread;

static struct {
    Kernel *kernel; /* NULL between launches */
    void *arguments[KERNEL_MAX_PARAMETERS];
    uint32_t size;
    Thread threads[MAX_THREADS], *running;
    Thread *ready[MAX_THREADS];
    uint32_t ready_count, barrier_count, finished_count;
    uint32_t shuffling[MAX_THREADS / WARP_SIZE]; /* a bit for each thread that waits in one */
} gang;

static Fiber launcher, fibers[MAX_THREADS], *idle_fibers[MAX_THREADS];
static size_t fiber_count, idle_count;
static uint64_t random_state;

ThreadPlace acckiln_emu_place;

void gang_seed(unsigned long long seed)
{
    random_state = seed;
}

/* The high bits of Knuth's 64-bit linear congruential generator. */
static uint32_t random_below(uint32_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random_state >> 32) * limit >> 32);
}

bool gang_is_running(void)
{
    return gang.kernel != NULL;
}

bool gang_overflows_at(const void *address)
{
    return fiber_overflows_at(gang.running->fiber, address);
}

void gang_fail(const char *format, ...)
{
    char what[EMU_MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    const ThreadPlace *place = &acckiln_emu_place;
    reply_fatal("kernel %s %s (gang %d,%d,%d, worker %d, lane %d)", gang.kernel->name, what,
                place->gang[0], place->gang[1], place->gang[2], place->worker, place->lane);
}

static Thread *take_ready_thread(void)
{
    if (gang.ready_count == 0)
        gang_fail("is deadlocked: of a gang's %u threads, %u wait at its barrier, %u wait for "
                  "their warp and %u have ended",
                  gang.size, gang.barrier_count,
                  gang.size - gang.barrier_count - gang.finished_count, gang.finished_count);
    uint32_t chosen = random_below(gang.ready_count);
    Thread *thread = gang.ready[chosen];
    gang.ready[chosen] = gang.ready[--gang.ready_count];
    return thread;
}

static void run_threads(void);

static Fiber *take_idle_fiber(void)
{
    if (idle_count > 0)
        return idle_fibers[--idle_count];
    fiber_create(&fibers[fiber_count], run_threads);
    return &fibers[fiber_count++];
}

/* Returns when `from` is next needed. */
static void run_next_thread(Fiber *from)
{
    Thread *thread = take_ready_thread();
    if (!thread->fiber)
        thread->fiber = take_idle_fiber();
    gang.running = thread;
    acckiln_emu_place.lane = thread->lane;
    acckiln_emu_place.worker = thread->worker;
    if (thread->fiber != from)
        fiber_switch(from, thread->fiber);
}

static void run_threads(void)
{
    for (;;) {
        ffi_call(&gang.kernel->call, gang.kernel->function, NULL, gang.arguments);
        Fiber *fiber = gang.running->fiber;
        idle_fibers[idle_count++] = fiber;
        if (++gang.finished_count == gang.size)
            fiber_switch(fiber, &launcher);
        else
            run_next_thread(fiber);
    }
}

static void make_all_ready(void)
{
    for (uint32_t i = 0; i < gang.size; i++)
        gang.ready[i] = &gang.threads[i];
    gang.ready_count = gang.size;
    gang.barrier_count = 0;
}

void acckiln_emu_barrier(void)
{
    if (++gang.barrier_count == gang.size)
        make_all_ready();
    run_next_thread(gang.running->fiber);
}

static void check_shuffle(uint32_t number, uint32_t mask, int32_t source)
{
    uint32_t from_warp = gang.size - number / WARP_SIZE * WARP_SIZE;
    if (!(mask >> number % WARP_SIZE & 1) || (from_warp < WARP_SIZE && mask >> from_warp))
        gang_fail("waits for a warp's threads %#x, which must exist and include the caller", mask);
    if (source != EMU_NO_SOURCE && ((uint32_t)source >= WARP_SIZE || !(mask >> source & 1)))
        gang_fail("shuffles from thread %d of a warp, which is not among %#x", source, mask);
}

/* Threads that wait with another mask are in another shuffle, and may come to this one later. */
static bool all_have_mask(const Thread *warp, uint32_t mask)
{
    for (uint32_t rest = mask; rest; rest &= rest - 1)
        if (warp[__builtin_ctz(rest)].mask != mask)
            return false;
    return true;
}

static void complete_shuffle(Thread *warp, uint32_t mask, bool is_barrier)
{
    for (uint32_t rest = mask; rest; rest &= rest - 1) {
        Thread *thread = &warp[__builtin_ctz(rest)];
        if ((thread->source == EMU_NO_SOURCE) != is_barrier)
            gang_fail("has threads of one warp at a barrier and at a shuffle");
        if (!is_barrier)
            thread->result = warp[thread->source].bits;
        gang.ready[gang.ready_count++] = thread;
    }
}

int32_t acckiln_emu_shuffle(uint32_t mask, int32_t bits, int32_t source)
{
    Thread *self = gang.running;
    uint32_t number = (uint32_t)(self - gang.threads), bit = 1U << number % WARP_SIZE;
    check_shuffle(number, mask, source);
    if (mask == bit)
        return bits;
    self->mask = mask;
    self->bits = bits;
    self->source = source;
    Thread *warp = self - number % WARP_SIZE;
    uint32_t *shuffling = &gang.shuffling[number / WARP_SIZE];
    *shuffling |= bit;
    if ((*shuffling & mask) == mask && all_have_mask(warp, mask)) {
        *shuffling &= ~mask;
        complete_shuffle(warp, mask, source == EMU_NO_SOURCE);
    }
    run_next_thread(self->fiber);
    return self->result;
}

static void run_gang(const LaunchGrid *grid, uint64_t number)
{
    for (int i = 0; i < 3; i++) {
        acckiln_emu_place.gang[i] = (int32_t)(number % grid->gangs[i]);
        number /= grid->gangs[i];
    }
    acckiln_emu_poison(gang.kernel->module->shared, gang.kernel->module->shared_size);
    for (uint32_t i = 0; i < gang.size; i++)
        gang.threads[i].fiber = NULL;
    gang.finished_count = 0;
    make_all_ready();
    run_next_thread(&launcher);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

void gang_run_all(Kernel *kernel, EmuLaunch *launch)
{
    const LaunchGrid *grid = &launch->grid;
    gang.kernel = kernel;
    for (unsigned i = 0; i < kernel->call.nargs; i++)
        gang.arguments[i] = &launch->arguments[i];
    gang.size = grid->lanes * grid->workers;
    for (uint32_t i = 0; i < gang.size; i++)
        gang.threads[i] =
            (Thread){.lane = (int32_t)(i % grid->lanes), .worker = (int32_t)(i / grid->lanes)};
    acckiln_emu_place = (ThreadPlace){
        .lanes = (int32_t)grid->lanes,
        .workers = (int32_t)grid->workers,
        .gangs = {(int32_t)grid->gangs[0], (int32_t)grid->gangs[1], (int32_t)grid->gangs[2]}};

    /* A stride that shares no factor with the count comes to each gang once. */
    uint64_t count = (uint64_t)grid->gangs[0] * grid->gangs[1] * grid->gangs[2];
    uint64_t number = random_below(UINT32_MAX) % count, stride = random_below(UINT32_MAX);
    while (common_divisor(stride, count) != 1)
        stride++;
    for (uint64_t i = 0; i < count; i++, number = (number + stride) % count)
        run_gang(grid, number);
    gang.kernel = NULL;
}
