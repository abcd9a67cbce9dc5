/* How a job ended, and the outcomes that wait for clients who asked not to wait themselves. */
#pragma once

#include "api/reply.h"
#include "service/client.h"
#include "service/clock.h"

/* A result, or else a problem. */
typedef struct Outcome {
    Blob *result;
    Digest key; /* of the result */
    CacheState cache;
    Reply problem;
} Outcome;

Outcome outcome_copy(const Outcome *outcome);
void outcome_release(Outcome *outcome);

/* What the cache will not give back: errors, and results that it did not take. When there are too
 * many, the oldest go of the client that has most. Starts as zeros. One thread uses it at a time.
 */
typedef struct Leftovers {
    struct Leftover *newest;
} Leftovers;

/* Replaces what the key had, with a copy of the outcome or, for NULL, with nothing. */
void leftovers_set(Leftovers *leftovers, const Digest *key, const Outcome *outcome, Client client);
const Outcome *leftovers_find(const Leftovers *leftovers, const Digest *key);

/* Drops those that were due to go before this time. */
void leftovers_expire(Leftovers *leftovers, Milliseconds time);
