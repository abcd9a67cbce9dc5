#include "service/jobs/outcome.h"

#include <stdlib.h>

enum {
    MAX_LEFTOVERS = 1024,
    MAX_LEFTOVER_BYTES = 256 << 20, /* beside the newest */
    LIFETIME_MILLISECONDS = 10 * 60 * 1000,
};

typedef struct Leftover {
    Digest key;
    Outcome outcome;
    Milliseconds expiry;
    struct Leftover *older;
} Leftover;

Outcome outcome_copy(const Outcome *outcome)
{
    return (Outcome){blob_retain(outcome->result), outcome->key, outcome->cache,
                     reply_copy(&outcome->problem)};
}

void outcome_release(Outcome *outcome)
{
    blob_release(outcome->result);
    reply_release(&outcome->problem);
    outcome->result = NULL;
}

static void drop(Leftover **link)
{
    Leftover *leftover = *link;
    *link = leftover->older;
    outcome_release(&leftover->outcome);
    free(leftover);
}

static size_t size_of(const Outcome *outcome)
{
    return outcome->result ? outcome->result->size : outcome->problem.body.size;
}

void leftovers_set(Leftovers *leftovers, const Digest *key, const Outcome *outcome)
{
    size_t count = 0, bytes = 0;
    for (Leftover **link = &leftovers->newest; *link;) {
        bytes += size_of(&(*link)->outcome);
        if (digest_equal(&(*link)->key, key) ||
            (outcome && (++count >= MAX_LEFTOVERS || bytes > MAX_LEFTOVER_BYTES)))
            drop(link);
        else
            link = &(*link)->older;
    }
    Leftover *added = outcome ? malloc(sizeof *added) : NULL;
    if (!added)
        return;
    *added = (Leftover){*key, outcome_copy(outcome), clock_now() + LIFETIME_MILLISECONDS,
                        leftovers->newest};
    leftovers->newest = added;
}

const Outcome *leftovers_find(const Leftovers *leftovers, const Digest *key)
{
    for (const Leftover *leftover = leftovers->newest; leftover; leftover = leftover->older)
        if (digest_equal(&leftover->key, key))
            return &leftover->outcome;
    return NULL;
}

void leftovers_expire(Leftovers *leftovers, Milliseconds time)
{
    Leftover **link = &leftovers->newest;
    while (*link && (*link)->expiry >= time)
        link = &(*link)->older;
    while (*link)
        drop(link);
}
