/* The bound on a queue, and each client's share of it. One thread uses a quota at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/param.h>

#include "api/reply.h"
#include "service/client.h"

/* Starts as the first three fields and zeros. */
typedef struct Quota {
    const char *name; /* as in "the queue of jobs" */
    uint64_t slots;   /* how many can run at once */
    uint64_t places;  /* --queue */
    uint64_t count;   /* running or waiting */
    uint32_t count_of[CLIENT_COUNT];
} Quota;

/* Twice `places` may wait, and a client may add one while it has fewer waiting than there is room
 * for. So one client alone gets `places`, and when several crowd in, some are left for the next. */
static inline bool quota_take(Quota *quota, Client client, Reply *problem)
{
    if (quota->count >= quota->slots) {
        uint64_t waiting = quota->count - quota->slots, own = MIN(quota->count_of[client], waiting);
        if (waiting + own >= 2 * quota->places)
            return REFUSE(problem, HTTP_UNAVAILABLE, "%s%s is full (--queue)",
                          own ? "this client's share of " : "", quota->name);
    }
    quota->count++;
    quota->count_of[client]++;
    return true;
}

static inline void quota_return(Quota *quota, Client client)
{
    quota->count--;
    quota->count_of[client]--;
}
