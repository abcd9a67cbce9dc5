/* Runs a program to its end, with memory files for its standard streams. */
#pragma once

#include "toolchain/build.h"

/* By a clock that is never set. */
uint64_t milliseconds_now(void);

/* What ends a run early. */
typedef struct Deadline {
    int timer;
    int cancel;
    uint64_t timeout;
} Deadline;

/* The arguments are those of a BuildRequest. Call `deadline_end` whether or not this succeeds. */
bool deadline_start(Deadline *deadline, uint64_t timeout, int cancel, BuildResult *result);
void deadline_end(Deadline *deadline);

typedef struct Invocation {
    const char *name; /* for messages */
    const char *const *arguments;
    const char *const *environment;
    Str input;
    const Deadline *deadline;
} Invocation;

/* A NUL follows the bytes of each blob. */
typedef struct Finished {
    int wait_status;
    Blob *output;
    Blob *messages;
} Finished;

/* Fails the result only if the program could not start or had to be stopped. */
bool process_complete(const Invocation *invocation, Finished *finished, BuildResult *result);
void finished_release(Finished *finished);
