/* What is known of each node, and the threads that keep it fresh. With no node named, the tools of
 * this machine stand as the only one. */
#pragma once

#include <pthread.h>

#include "service/builders/members.h"
#include "service/builders/remote.h"

enum {
    /* A node that takes longer over a check is busy or gone: new builds avoid it. */
    ROSTER_LATE = 1000
};

typedef enum NodeState {
    NODE_UNSEEN,
    NODE_UP,
    NODE_DOWN,   /* it says so at once, so a build loses nothing by trying it */
    NODE_SILENT, /* it keeps a caller waiting */
} NodeState;

/* One URL. It is up if any of its members is. */
typedef struct Node {
    Builders *builders;
    NodeHealth health; /* `url` is NULL for this machine */
    NodeState state;
    char trouble[256]; /* why it is not up */
    Members members;
    Milliseconds last_answer;
    uint64_t foreign_builds;  /* that other services had there */
    Milliseconds check_began; /* 0 between checks */
    uint64_t last_turn;
    atomic_uint silences; /* checks that timed out; each ends the builds that show no life */
    pthread_t thread;
} Node;

struct Builders {
    BuildersOptions options;
    Toolchain *local; /* NULL when there are nodes */
    int stop;
    Milliseconds began;

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    bool is_wanted; /* this machine's tools are not read until they are asked about */
    uint64_t turns;
    size_t watcher_count;
    size_t node_count;
    Node nodes[];
};

/* Call these with the lock. */
void roster_note_up(Node *node, const NodeStatus *status);
void roster_note_trouble(Node *node, NodeState state, const char *trouble);

/* Call this without it. */
void roster_check_local(Builders *builders);
