#include "client/flang/statistics.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "client/flang/memo.h"

#define FILE_NAME "statistics"

static const char *const labels[FATE_COUNT] = {
    [FATE_HIT] = "hit",
    [FATE_MISS] = "miss",
    [LOCAL_ARGUMENTS] = "unsupported command line",
    [LOCAL_CLOCK] = "uses the date or the time",
    [LOCAL_FILES] = "files cannot be sent or written",
    [LOCAL_ERRORS] = "does not compile on the service",
    [LOCAL_TOOLS] = "the service lacks the tools",
    [LOCAL_REFUSED] = "the service refused",
    [LOCAL_OUTAGE] = "the service is down",
};

/* As the file holds them. One of another size counts as zeros. */
typedef struct Counts {
    int64_t saved_ms;
    int64_t of[FATE_COUNT];
} Counts;

/* Returns the file, locked, or -1. */
static int open_counts(Counts *counts)
{
    int file = open(memo_path(FILE_NAME), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    flock(file, LOCK_EX);
    if (pread(file, counts, sizeof *counts, 0) != sizeof *counts)
        *counts = (Counts){0};
    return file;
}

bool is_debugging(void)
{
    return variable("ACCKILN_DEBUG") && strcmp(variable("ACCKILN_DEBUG"), "0") != 0;
}

void statistics_add(Fate fate, const char *source, const char *detail, int64_t saved_ms)
{
    if (is_debugging())
        fprintf(stderr, "acckiln-flang: debug: %s: %s%s%s%s\n", source,
                fate > FATE_MISS ? "local: " : "", labels[fate], detail ? ": " : "",
                detail ? detail : "");
    Counts counts;
    int file = open_counts(&counts);
    counts.of[fate]++;
    counts.saved_ms += saved_ms;
    if (file >= 0 && pwrite(file, &counts, sizeof counts, 0) != sizeof counts)
        statistics_zero();
    close(file);
}

void statistics_show(void)
{
    Counts counts;
    close(open_counts(&counts));
    int64_t local = 0;
    for (Fate reason = LOCAL_ARGUMENTS; reason < FATE_COUNT; reason++)
        local += counts.of[reason];
    printf("%-36s%8" PRId64 "\n", "Hits", counts.of[FATE_HIT]);
    printf("%-36s%8" PRId64 "\n", "Misses", counts.of[FATE_MISS]);
    printf("%-36s%8" PRId64 "\n", "Local compiles", local);
    for (Fate reason = LOCAL_ARGUMENTS; reason < FATE_COUNT; reason++)
        if (counts.of[reason])
            printf("  %-34s%8" PRId64 "\n", labels[reason], counts.of[reason]);
    printf("%-36s%8.1f s\n", "Time saved", (double)counts.saved_ms / 1000);
}

void statistics_zero(void)
{
    unlink(memo_path(FILE_NAME));
}
