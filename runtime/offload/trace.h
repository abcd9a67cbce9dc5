/* What ACCKILN_TRACE prints: a line for each event, and a summary when the program ends. */
#pragma once

#include "runtime/offload/accelerator.h"

typedef enum EventKind {
    EVENT_LAUNCH,
    EVENT_UPLOAD,
    EVENT_DOWNLOAD,
    EVENT_WAIT,
} EventKind;

typedef struct Event {
    Site site;
    EventKind kind;
    const char *name; /* of a kernel or a variable */
    const Queue *queue;
    uint64_t start;
    size_t bytes;
    LaunchGrid grid;
} Event;

/* Reads the variable, the first time. */
void acckiln_trace_prepare(Site site);
/* Tells that a thread now uses this device. `reason` follows "because". */
void acckiln_trace_choice(Site site, Selection selection, const char *reason);
/* The time, or 0 if nothing is traced. */
uint64_t acckiln_trace_start(void);
/* Takes an event that has just ended. */
void acckiln_trace(const Event *event);
