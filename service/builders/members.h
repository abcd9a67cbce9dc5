/* The node processes that have answered at one URL: one, or several behind a balancer. */
#pragma once

#include "service/builders/wire.h"
#include "service/clock.h"

enum {
    MEMBERS_MAX = 32
};

typedef struct Member {
    NodeStatus status; /* as last seen */
    uint64_t answer;   /* the number of its last */
    Milliseconds seen;
} Member;

/* Starts as zeros. They are in the order of their first answers. */
typedef struct Members {
    uint64_t answers;
    size_t count;
    Member items[MEMBERS_MAX];
} Members;

/* Notes an answer, and forgets those that have missed many turns. */
void members_note(Members *members, const NodeStatus *status);

bool members_have_tools(const Members *members, const Digest *identity);

/* Whether one of them offers all the targets. */
bool members_offer(const Members *members, const BuildRequest *request);

uint64_t members_slots(const Members *members);
uint64_t members_builds(const Members *members);
