#include "service/builders/members.h"

/* A member has left when both have passed without it. A balancer that picks at random skips one for
 * that many rounds once in thousands of times. */
enum {
    MISSED_ROUNDS = 8,
    MISSED_MILLISECONDS = 8000,
};

void members_note(Members *members, const NodeStatus *status)
{
    Milliseconds now = clock_now();
    uint64_t patience = MISSED_ROUNDS * members->count;
    size_t kept = 0, own = SIZE_MAX;
    for (const Member *member = members->items; member < members->items + members->count;
         member++) {
        if (member->status.instance == status->instance)
            own = kept;
        else if (members->answers - member->answer >= patience &&
                 now - member->seen >= MISSED_MILLISECONDS)
            continue;
        members->items[kept++] = *member;
    }
    if (own == SIZE_MAX)
        own = kept < MEMBERS_MAX ? kept++ : kept - 1;
    members->items[own] = (Member){*status, ++members->answers, now};
    members->count = kept;
}

bool members_have_tools(const Members *members, const Digest *identity)
{
    for (size_t i = 0; i < members->count; i++)
        if (digest_equal(&members->items[i].status.toolchain.identity, identity))
            return true;
    return false;
}

bool members_offer(const Members *members, const BuildRequest *request)
{
    for (size_t i = 0; i < members->count; i++) {
        size_t offered = 0;
        while (offered < request->target_count &&
               toolchain_offers(&members->items[i].status.toolchain, request->targets[offered]))
            offered++;
        if (offered == request->target_count)
            return true;
    }
    return false;
}

uint64_t members_slots(const Members *members)
{
    uint64_t slots = 0;
    for (size_t i = 0; i < members->count; i++)
        slots += members->items[i].status.slots;
    return slots;
}

uint64_t members_builds(const Members *members)
{
    uint64_t builds = 0;
    for (size_t i = 0; i < members->count; i++)
        builds += members->items[i].status.builds;
    return builds;
}
