/* Deadlines, in milliseconds on a clock that never steps. */
#pragma once

#include <stdint.h>
#include <time.h>

typedef uint64_t Milliseconds;

static inline Milliseconds clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (Milliseconds)now.tv_sec * 1000 + (Milliseconds)now.tv_nsec / 1000000;
}

static inline struct timespec clock_timespec(Milliseconds time)
{
    return (struct timespec){(time_t)(time / 1000), (long)(time % 1000) * 1000000};
}

static inline double clock_seconds(Milliseconds time)
{
    return (double)time / 1000;
}
