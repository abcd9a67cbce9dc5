/* Deadlines, in milliseconds on a clock that never steps. */
#pragma once

#include <stdint.h>
#include <time.h>

typedef uint64_t Milliseconds;

static inline uint64_t clock_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

static inline Milliseconds clock_now(void)
{
    return clock_microseconds() / 1000;
}

static inline struct timespec clock_timespec(Milliseconds time)
{
    return (struct timespec){(time_t)(time / 1000), (long)(time % 1000) * 1000000};
}

static inline double clock_seconds(Milliseconds time)
{
    return (double)time / 1000;
}
