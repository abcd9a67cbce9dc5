#include "runtime/offload/trace.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef enum TraceLevel {
    TRACE_UNREAD,
    TRACE_OFF,
    TRACE_SUMMARY,
    TRACE_EVENTS,
} TraceLevel;

/* The events of one kind and name at one site. It owns its strings, which a shared library may take
 * away before the program ends. */
typedef struct Total {
    Site site;
    EventKind kind;
    const char *name;
    uint64_t count, nanoseconds, bytes;
} Total;

static const char *const kind_names[] = {"launch", "upload", "download", "wait"};

static _Atomic TraceLevel level;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static struct {
    Total **items;
    size_t count;
} totals;

static int by_identity(const void *left, const void *right)
{
    const Total *a = left, *b = right;
    if (a->site.line != b->site.line || a->kind != b->kind)
        return a->site.line != b->site.line ? a->site.line - b->site.line
                                            : (int)a->kind - (int)b->kind;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->site.name, b->site.name);
}

static int by_falling_time(const void *left, const void *right)
{
    const Total *a = *(Total *const *)left, *b = *(Total *const *)right;
    return (a->nanoseconds < b->nanoseconds) - (a->nanoseconds > b->nanoseconds);
}

static void print_site(Site site)
{
    fprintf(stderr, site.line ? "%s:%d" : "%s", site.name, site.line);
}

static void print_summary(void)
{
    pthread_mutex_lock(&lock);
    if (totals.count) {
        qsort(totals.items, totals.count, sizeof(Total *), by_falling_time);
        fprintf(stderr, "acckiln: %12s %9s %14s  event\n", "ms", "times", "bytes");
    }
    for (size_t i = 0; i < totals.count; i++) {
        const Total *total = totals.items[i];
        fprintf(stderr, "acckiln: %12.3f %9llu %14llu  %s %s%sat ",
                (double)total->nanoseconds / 1e6, (unsigned long long)total->count,
                (unsigned long long)total->bytes, kind_names[total->kind], total->name,
                *total->name ? " " : "");
        print_site(total->site);
        fputc('\n', stderr);
    }
    pthread_mutex_unlock(&lock);
}

void acckiln_trace_prepare(Site site)
{
    const char *value = getenv("ACCKILN_TRACE");
    TraceLevel unread = TRACE_UNREAD, wanted = TRACE_OFF;
    if (value && strcmp(value, "1") == 0)
        wanted = TRACE_EVENTS;
    else if (value && strcmp(value, "summary") == 0)
        wanted = TRACE_SUMMARY;
    else if (value && *value && strcmp(value, "0") != 0)
        acckiln_fail(site, "ACCKILN_TRACE is '%s', not 0, 1 or summary", value);
    if (atomic_compare_exchange_strong(&level, &unread, wanted) && wanted != TRACE_OFF)
        atexit(print_summary);
}

void acckiln_trace_choice(Site site, Selection selection, const char *reason)
{
    acckiln_trace_prepare(site);
    if (level < TRACE_SUMMARY)
        return;
    DeviceProperties properties = {.name = "unknown"};
    if (selection.type == acc_device_nvidia) {
        acckiln_device_describe(DEVICE_NVIDIA, selection.number, &properties);
        fprintf(stderr, "acckiln: using GPU %d, %s, because %s\n", selection.number,
                properties.name, reason);
    } else {
        fprintf(stderr, "acckiln: using the %s, because %s\n",
                selection.type == acc_device_not_host    ? "emulated device"
                : selection.type == acc_device_multicore ? "cores"
                                                         : "host",
                reason);
    }
}

uint64_t acckiln_trace_start(void)
{
    if (level < TRACE_SUMMARY)
        return 0;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static const char *own_copy(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(acckiln_new(size), text, size);
}

static Total *total_of(const Event *event)
{
    Total key = {.site = event->site, .kind = event->kind, .name = event->name};
    Total **found = tfind(&key, &tree, by_identity);
    if (found)
        return *found;
    key.site.name = own_copy(key.site.name);
    key.name = own_copy(key.name);
    Total *total = memcpy(acckiln_new(sizeof key), &key, sizeof key);
    tsearch(total, &tree, by_identity);
    LIST_PUSH(&totals, total);
    return total;
}

static void print_event(const Event *event)
{
    const LaunchGrid *grid = &event->grid;
    flockfile(stderr);
    fputs("acckiln: ", stderr);
    print_site(event->site);
    fprintf(stderr, ": %s%s%s", kind_names[event->kind], *event->name ? " " : "", event->name);
    if (event->kind == EVENT_LAUNCH)
        fprintf(stderr, ", gangs %ux%ux%u, workers %u, lanes %u", grid->gangs[0], grid->gangs[1],
                grid->gangs[2], grid->workers, grid->lanes);
    else if (event->kind != EVENT_WAIT)
        fprintf(stderr, ", %zu bytes", event->bytes);
    if (event->queue)
        fprintf(stderr, ", queue %d", event->queue->number);
    fputc('\n', stderr);
    funlockfile(stderr);
}

void acckiln_trace(const Event *event)
{
    uint64_t elapsed = acckiln_trace_start() - event->start;
    if (level == TRACE_EVENTS)
        print_event(event);
    pthread_mutex_lock(&lock);
    Total *total = total_of(event);
    total->count++;
    total->nanoseconds += elapsed;
    total->bytes += event->bytes;
    pthread_mutex_unlock(&lock);
}
