/* flang's back end, from the IR that the passes give to the job's output. flang takes 25 ms to
 * load, so it can be started early, and waits for its input. It writes nothing before that. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "client/flang/job.h"
#include "storage/blob.h"

typedef struct BackEnd {
    const Job *job;
    Words command;
    pid_t process;
    FILE *input;
    int messages; /* held back, so that they come after those of the other stages, or not at all */
    int object;   /* a file in memory if the images can come late, or else -1 */
    Blob *images; /* their table, if so */
} BackEnd;

BackEnd back_end_start(const Job *job);

static inline bool back_end_takes_late_images(const BackEnd *back)
{
    return back->object >= 0;
}

void back_end_give_module(BackEnd *back, Str ir);

/* `ir` defines their table, which takes the place of the module's. */
void back_end_give_images(BackEnd *back, Str ir);

/* One of these ends it. The first returns the exit status. */
int back_end_finish(BackEnd *back);
void back_end_cancel(BackEnd *back);
