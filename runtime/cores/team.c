/* Teams of gangs on the host's cores. The threads are OpenMP's, and compiled code starts them: this
 * file tells it how many to ask for, and then tells each which gang it is. */
#include "runtime/cores/team.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "runtime/offload/trace.h"

/* From LLVM's omp.h, which the build need not have. */
int omp_get_active_level(void);
int omp_get_max_active_levels(void);
int omp_get_num_procs(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
size_t kmp_get_stacksize_s(void);
void kmp_set_stacksize_s(size_t size);

enum {
    MOST_CORES = 1024,
    CACHE_LINE = 64,
    DEFAULT_LEAST_WORK = 1 << 15,
    LARGEST_STACK = 512 << 20,
    SPINS_BEFORE_YIELDING = 256,
};

/* The threads keep its first cache line from one region to the next, unless that changes. */
struct ThreadTeam { /* NOLINT(clang-analyzer-optin.performance.Padding) */
    int32_t size;   /* first, where compiled code reads it */
    int dimension;
    bool takes_turns;
    _Alignas(CACHE_LINE) Event launch;
    /* For each gang, twice the number of turns that it has had, plus 1 once it has left. */
    _Alignas(CACHE_LINE) _Atomic uint64_t progress[MOST_CORES];
};

typedef struct Gang {
    ThreadTeam *team; /* NULL outside one */
    int number, count;
    uint64_t turns;
} Gang;

_Atomic int64_t acckiln_least_work;

static _Thread_local ThreadTeam own_team;
static _Thread_local Gang gang;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static int64_t cores, least_work;

/* What runs in the main thread's stack must run in the others'. OpenMP ignores this once it has
 * started any. */
static void enlarge_stacks(void)
{
    struct rlimit limit;
    if (getenv("OMP_STACKSIZE") || getenv("KMP_STACKSIZE") || getrlimit(RLIMIT_STACK, &limit) != 0)
        return;
    size_t size = limit.rlim_cur < LARGEST_STACK ? limit.rlim_cur : LARGEST_STACK;
    if (kmp_get_stacksize_s() < size)
        kmp_set_stacksize_s(size);
}

static void read_settings(void)
{
    Site site = own_team.launch.site;
    acckiln_trace_prepare(site);
    least_work = acckiln_read_count(site, "ACCKILN_LEAST_WORK", 0, INT32_MAX, DEFAULT_LEAST_WORK);
    cores = acckiln_read_count(site, "ACC_NUM_CORES", 1, MOST_CORES, 0);
    if (cores != 1)
        enlarge_stacks();
    /* It counts the process's affinity as it was before OpenMP bound any thread. */
    if (!cores)
        cores = omp_get_num_procs() < MOST_CORES ? omp_get_num_procs() : MOST_CORES;
    if (!acckiln_trace_start())
        acckiln_least_work = cores == 1 ? INT64_MAX : least_work;
}

ThreadTeam *acckiln_form_team(const char *file, int64_t line, int64_t work, int64_t dimension,
                              int64_t most_gangs, int64_t takes_turns)
{
    Site site = {file, (int)line};
    if (gang.team || acckiln_selection(site).type != acc_device_multicore)
        return NULL;
    ThreadTeam *team = &own_team;
    team->launch.site = site;
    pthread_once(&once, read_settings);
    int64_t size = most_gangs < cores ? most_gangs : cores;
    if (size <= 1 || work < least_work || omp_get_active_level() >= omp_get_max_active_levels())
        size = 1;
    /* A team of one is of use only to the trace. */
    team->launch.start = acckiln_trace_start();
    if (size == 1 && !team->launch.start)
        return NULL;
    if (team->size != size || team->dimension != dimension || team->takes_turns != takes_turns) {
        team->size = (int32_t)size;
        team->dimension = (int)dimension;
        team->takes_turns = takes_turns;
    }
    for (int i = 0; takes_turns && i < size; i++)
        atomic_store_explicit(&team->progress[i], 0, memory_order_relaxed);
    return team;
}

/* OpenMP may give fewer threads than it was asked for. */
void acckiln_join_team(ThreadTeam *team)
{
    gang = (Gang){team, omp_get_thread_num(), omp_get_num_threads(), 0};
}

void acckiln_leave_team(void)
{
    if (gang.team->takes_turns)
        atomic_store_explicit(&gang.team->progress[gang.number], 2 * gang.turns + 1,
                              memory_order_release);
    gang.team = NULL;
}

void acckiln_end_team(ThreadTeam *team)
{
    if (!team->launch.start)
        return;
    Event event = {team->launch.site, EVENT_LAUNCH, "on the cores", .start = team->launch.start,
                   .grid = {{1, 1, 1}, 1, 1}};
    event.grid.gangs[team->dimension] = (uint32_t)gang.count;
    acckiln_trace(&event);
}

int64_t acckiln_cores_gang(int64_t dimensions)
{
    return dimensions >> gang.team->dimension & 1 ? gang.number : 0;
}

int64_t acckiln_cores_gangs(int64_t dimensions)
{
    return dimensions >> gang.team->dimension & 1 ? gang.count : 1;
}

/* Returns false if the gang has left without. */
static bool await_turns(int number, uint64_t turns)
{
    for (unsigned spins = 0;; spins++) {
        uint64_t seen = atomic_load_explicit(&gang.team->progress[number], memory_order_acquire);
        if (seen / 2 >= turns || seen % 2)
            return seen / 2 >= turns;
        if (spins >= SPINS_BEFORE_YIELDING)
            sched_yield();
    }
}

/* Turns go round the gangs, and pass over those that have left, so none waits for ever even if they
 * take different numbers. */
void acckiln_take_turn(void)
{
    for (int back = 1; back < gang.count; back++) {
        int other = (gang.number - back + gang.count) % gang.count;
        if (await_turns(other, gang.turns + (other < gang.number)))
            return;
    }
}

void acckiln_end_turn(void)
{
    atomic_store_explicit(&gang.team->progress[gang.number], 2 * ++gang.turns,
                          memory_order_release);
}
