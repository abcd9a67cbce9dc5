/* A thread holds a fiber only from its start to its end, and then hands it to the next thread. So
 * a kernel with no barrier runs on one fiber, with no switch between its threads.
 *
 * Kernels know one address for shared memory. When gangs are interleaved, the contents are swapped
 * with the gang. */
#include "runtime/emu/gang.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/emu/exports.h"
#include "runtime/emu/fiber.h"
#include "runtime/emu/reply.h"

enum {
    WARP_SIZE = 32,
    MAX_GANG_SIZE = 1024,
    /* When interleaving. Three gangs of any size, the device's wave, run at once. */
    MAX_THREADS = 3 * MAX_GANG_SIZE,
    MAX_GANGS = 64,
    /* Swapping a large shared memory at each access would take all the time. So a launch may swap
     * this many bytes, and more for each access. */
    FIRST_SWAP_BUDGET = 1 << 20,
    SWAP_BUDGET_PER_ACCESS = 128,
};

typedef struct Thread {
    Fiber *fiber; /* NULL until it starts */
    int32_t lane, worker;
    /* Of the shuffle that it waits in. */
    uint32_t mask;
    int32_t bits, source, result;
} Thread;

/* One that has started and not ended. */
typedef struct Gang {
    int32_t number[3];
    uint32_t size;
    Thread *threads, **ready;
    uint32_t ready_count, barrier_count, finished_count;
    uint32_t shuffling[MAX_GANG_SIZE / WARP_SIZE]; /* a bit for each thread that waits in one */
    char *shared;                                  /* while another gang runs */
} Gang;

static struct {
    LinkedKernel *kernel; /* NULL between launches */
    void *arguments[KERNEL_MAX_PARAMETERS];
    const LaunchGrid *grid;
    size_t stack_size;
    uint64_t gang_count, started_count, next_number, stride;
    Gang gangs[MAX_GANGS];
    uint32_t resident_count;
    Thread threads[MAX_THREADS], *ready[MAX_THREADS], *running;
    bool is_locked;
    uint64_t swap_budget;
} launch;

static Gang *gang; /* of the running thread */
static Fiber launcher, fibers[MAX_THREADS], *idle_fibers[MAX_THREADS];
static size_t fiber_count, idle_count;
static uint64_t random_state;

bool acckiln_emu_interleaves;
ThreadPlace acckiln_emu_place;

void gang_configure(unsigned long long seed, bool interleaves)
{
    random_state = seed;
    acckiln_emu_interleaves = interleaves;
}

/* The high bits of Knuth's 64-bit linear congruential generator. */
static uint32_t random_below(uint32_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random_state >> 32) * limit >> 32);
}

bool gang_is_running(void)
{
    return launch.kernel != NULL;
}

void gang_check_overflow(const void *address)
{
    if (fiber_overflows_at(launch.running->fiber, address))
        gang_fail("needs more than a thread's %zu bytes of stack%s", launch.stack_size,
                  launch.stack_size < KERNEL_MAX_STACK ? ": ACCKILN_GPU_STACK_SIZE gives more"
                                                       : "");
}

bool acckiln_emu_is_own(const void *address)
{
    return fiber_holds(launch.running->fiber, address);
}

void gang_fail(const char *format, ...)
{
    char what[EMU_MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    const ThreadPlace *place = &acckiln_emu_place;
    reply_fatal("kernel %s %s (gang %d,%d,%d, worker %d, lane %d)", launch.kernel->name, what,
                place->gang[0], place->gang[1], place->gang[2], place->worker, place->lane);
}

static Thread *take_ready_thread(void)
{
    if (gang->ready_count == 0)
        gang_fail("is deadlocked: of a gang's %u threads, %u wait at its barrier, %u wait for "
                  "their warp and %u have ended",
                  gang->size, gang->barrier_count,
                  gang->size - gang->barrier_count - gang->finished_count, gang->finished_count);
    uint32_t chosen = random_below(gang->ready_count);
    Thread *thread = gang->ready[chosen];
    gang->ready[chosen] = gang->ready[--gang->ready_count];
    return thread;
}

static void run_threads(void);

static Fiber *take_idle_fiber(void)
{
    Fiber *fiber = idle_count > 0 ? idle_fibers[--idle_count] : &fibers[fiber_count++];
    if (!fiber->top)
        fiber_create(fiber, run_threads);
    fiber_limit(fiber, launch.stack_size);
    return fiber;
}

/* Returns when `from` is next needed. */
static void run_next_thread(Fiber *from)
{
    Thread *thread = take_ready_thread();
    if (!thread->fiber)
        thread->fiber = take_idle_fiber();
    launch.running = thread;
    acckiln_emu_place.lane = thread->lane;
    acckiln_emu_place.worker = thread->worker;
    if (thread->fiber != from)
        fiber_switch(from, thread->fiber);
}

static void make_all_ready(void)
{
    for (uint32_t i = 0; i < gang->size; i++)
        gang->ready[i] = &gang->threads[i];
    gang->ready_count = gang->size;
    gang->barrier_count = 0;
}

/* In place of the running gang. */
static void start_next_gang(void)
{
    uint64_t number = launch.next_number;
    launch.next_number = (number + launch.stride) % launch.gang_count;
    launch.started_count++;
    for (int i = 0; i < 3; i++) {
        acckiln_emu_place.gang[i] = gang->number[i] = (int32_t)(number % launch.grid->gangs[i]);
        number /= launch.grid->gangs[i];
    }
    acckiln_emu_poison(launch.kernel->module->shared, launch.kernel->module->shared_size);
    for (uint32_t i = 0; i < gang->size; i++)
        gang->threads[i].fiber = NULL;
    gang->finished_count = 0;
    make_all_ready();
}

static void suspend_gang(void)
{
    const LinkedModule *module = launch.kernel->module;
    if (module->shared_size)
        memcpy(gang->shared, module->shared, module->shared_size);
}

static void resume_gang(Gang *next)
{
    const LinkedModule *module = launch.kernel->module;
    gang = next;
    if (module->shared_size)
        memcpy(module->shared, gang->shared, module->shared_size);
    memcpy(acckiln_emu_place.gang, gang->number, sizeof gang->number);
}

/* Returns false if it was the launch's last. */
static bool end_gang(void)
{
    if (launch.started_count < launch.gang_count) {
        start_next_gang();
        return true;
    }
    if (--launch.resident_count == 0)
        return false;
    *gang = launch.gangs[launch.resident_count];
    resume_gang(&launch.gangs[random_below(launch.resident_count)]);
    return true;
}

static void run_threads(void)
{
    for (;;) {
        ffi_call(&launch.kernel->call, launch.kernel->function, NULL, launch.arguments);
        Fiber *fiber = launch.running->fiber;
        idle_fibers[idle_count++] = fiber;
        if (++gang->finished_count < gang->size || end_gang())
            run_next_thread(fiber);
        else
            fiber_switch(fiber, &launcher);
    }
}

static void perhaps_change_gang(void)
{
    size_t cost = launch.kernel->module->shared_size;
    launch.swap_budget += SWAP_BUDGET_PER_ACCESS;
    Gang *next = &launch.gangs[random_below(launch.resident_count)];
    /* By chance, or changes could fall in step with a loop once the budget is spent. */
    if (next == gang || launch.swap_budget < cost || random_below(2))
        return;
    launch.swap_budget -= cost;
    suspend_gang();
    resume_gang(next);
}

void acckiln_emu_access(void)
{
    if (launch.is_locked)
        return;
    gang->ready[gang->ready_count++] = launch.running;
    perhaps_change_gang();
    run_next_thread(launch.running->fiber);
}

void acckiln_emu_hold(bool is_held)
{
    launch.is_locked = is_held;
}

void acckiln_emu_barrier(void)
{
    if (++gang->barrier_count == gang->size)
        make_all_ready();
    run_next_thread(launch.running->fiber);
}

static void check_shuffle(uint32_t number, uint32_t mask, int32_t source)
{
    uint32_t from_warp = gang->size - number / WARP_SIZE * WARP_SIZE;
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
        gang->ready[gang->ready_count++] = thread;
    }
}

int32_t acckiln_emu_shuffle(uint32_t mask, int32_t bits, int32_t source)
{
    Thread *self = launch.running;
    uint32_t number = (uint32_t)(self - gang->threads), bit = 1U << number % WARP_SIZE;
    check_shuffle(number, mask, source);
    if (mask == bit)
        return bits;
    self->mask = mask;
    self->bits = bits;
    self->source = source;
    Thread *warp = self - number % WARP_SIZE;
    uint32_t *shuffling = &gang->shuffling[number / WARP_SIZE];
    *shuffling |= bit;
    if ((*shuffling & mask) == mask && all_have_mask(warp, mask)) {
        *shuffling &= ~mask;
        complete_shuffle(warp, mask, source == EMU_NO_SOURCE);
    }
    run_next_thread(self->fiber);
    return self->result;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* A stride that shares no factor with the count comes to each gang once. */
static void shuffle_gangs(const LaunchGrid *grid)
{
    launch.gang_count = (uint64_t)grid->gangs[0] * grid->gangs[1] * grid->gangs[2];
    launch.started_count = 0;
    launch.next_number = random_below(UINT32_MAX) % launch.gang_count;
    launch.stride = random_below(UINT32_MAX);
    while (common_divisor(launch.stride, launch.gang_count) != 1)
        launch.stride++;
}

static uint32_t count_resident_gangs(uint32_t size)
{
    uint32_t room = MAX_THREADS / size < MAX_GANGS ? MAX_THREADS / size : MAX_GANGS;
    if (!acckiln_emu_interleaves)
        return 1;
    return launch.gang_count < room ? (uint32_t)launch.gang_count : room;
}

void gang_run_all(LinkedKernel *kernel, EmuLaunch *request)
{
    const LaunchGrid *grid = &request->grid;
    uint32_t size = grid->lanes * grid->workers;
    launch.kernel = kernel;
    launch.grid = grid;
    launch.stack_size = request->stack_size;
    launch.swap_budget = FIRST_SWAP_BUDGET;
    for (unsigned i = 0; i < kernel->call.nargs; i++)
        launch.arguments[i] = &request->arguments[i];
    acckiln_emu_place = (ThreadPlace){
        .lanes = (int32_t)grid->lanes,
        .workers = (int32_t)grid->workers,
        .gangs = {(int32_t)grid->gangs[0], (int32_t)grid->gangs[1], (int32_t)grid->gangs[2]}};
    shuffle_gangs(grid);

    launch.resident_count = count_resident_gangs(size);
    char *shared = allocate(launch.resident_count * kernel->module->shared_size);
    for (uint32_t i = 0; i < launch.resident_count; i++) {
        if (i > 0)
            suspend_gang();
        gang = &launch.gangs[i];
        *gang = (Gang){.size = size,
                       .threads = &launch.threads[i * size],
                       .ready = &launch.ready[i * size],
                       .shared = shared + i * kernel->module->shared_size};
        for (uint32_t j = 0; j < size; j++)
            gang->threads[j] =
                (Thread){.lane = (int32_t)(j % grid->lanes), .worker = (int32_t)(j / grid->lanes)};
        start_next_gang();
    }
    run_next_thread(&launcher);
    free(shared);
    launch.kernel = NULL;
}
