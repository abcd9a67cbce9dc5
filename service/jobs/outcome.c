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
    Client client;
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

/* The link to the next that must go to make room for one more, or NULL. */
static Leftover **find_excess(Leftovers *leftovers)
{
    size_t count = 0, bytes = 0;
    for (const Leftover *leftover = leftovers->newest; leftover; leftover = leftover->older) {
        count++;
        bytes += size_of(&leftover->outcome);
    }
    if (count < MAX_LEFTOVERS && bytes <= MAX_LEFTOVER_BYTES)
        return NULL;
    size_t held[CLIENT_COUNT] = {0}, most = 0;
    Leftover **excess = NULL;
    for (Leftover **link = &leftovers->newest; *link; link = &(*link)->older) {
        size_t *own = &held[(*link)->client];
        *own += count < MAX_LEFTOVERS ? size_of(&(*link)->outcome) : 1;
        if (*own >= most) {
            most = *own;
            excess = link;
        }
    }
    return excess;
}

void leftovers_set(Leftovers *leftovers, const Digest *key, const Outcome *outcome, Client client)
{
    Leftover **link = &leftovers->newest;
    while (*link && !digest_equal(&(*link)->key, key))
        link = &(*link)->older;
    if (*link)
        drop(link);
    Leftover *added = outcome ? malloc(sizeof *added) : NULL;
    if (!added)
        return;
    while ((link = find_excess(leftovers)))
        drop(link);
    *added = (Leftover){*key, outcome_copy(outcome), client, clock_now() + LIFETIME_MILLISECONDS,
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
