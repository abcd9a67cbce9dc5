/* The server's end of one zygote, which always has a confined worker waiting for the next job. One
 * thread uses it at a time. */
#pragma once

#include <sys/types.h>

#include "service/sandbox/worker_image.h"

enum {
    ZYGOTE_LOST = -1 /* in place of a worker's wait status */
};

typedef struct Zygote {
    const WorkerImage *image;
    pid_t process; /* 0 while there is none */
    int control;
    int last_words; /* the standard error of the zygote and its workers */
    int worker;     /* the socket of the current worker */
} Zygote;

/* Makes sure that a live worker is waiting, and replaces a zygote that has died. Logs why it
 * fails. A Zygote starts as zeros and an image. */
bool zygote_ensure_worker(Zygote *zygote);

/* Ends the current worker and orders the next. Returns the wait status of the one that ended. */
int zygote_replace_worker(Zygote *zygote);

void zygote_stop(Zygote *zygote);
