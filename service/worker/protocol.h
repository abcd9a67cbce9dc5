/* What the server, a zygote and its worker say to each other. Both ends come from one build and
 * run on one machine, so structs travel as they are.
 *
 * The server sends a zygote one ZygoteSetup, then one byte with a socket for each worker it wants.
 * The zygote ends its last worker, answers with that worker's wait status, and forks a new one
 * whose only links to the world are that socket and a pipe for last words.
 *
 * A worker reads a JobHeader and the texts that it announces, and answers with frames.
 */
#pragma once

#include <linux/filter.h>
#include <stdint.h>

#include "core/base/build_identity.h"

#define WORKER_NAME "acckiln-worker"

enum {
    WORKER_SOCKET = 0, /* the descriptor, in a zygote and in a worker */
    MAX_FILTER_LENGTH = 256,
    MAX_DIAGNOSTIC_TEXT = 16384, /* for each of its strings */
};

typedef struct ZygoteSetup {
    char build[sizeof build_identity]; /* the server answers for its worker's results */
    uint32_t filter_length;
    uint64_t address_space; /* bytes that a worker may map */
    uint64_t cpu_seconds;
    struct sock_filter filter[MAX_FILTER_LENGTH];
} ZygoteSetup;

/* The source comes last, so that padding can follow it. */
typedef struct JobHeader {
    uint64_t memory_limit;
    uint64_t pipeline_size;
    uint64_t file_name_size;
    uint64_t source_size;
    uint64_t emit;
    uint32_t generic;
    uint32_t debuginfo;
} JobHeader;

typedef enum FrameKind {
    FRAME_OUTPUT,     /* `value` bytes of the artifact follow */
    FRAME_DIAGNOSTIC, /* a DiagnosticHeader and its three texts follow */
    FRAME_DONE,       /* `value` is the CompileStatus */
} FrameKind;

typedef struct WorkerFrame {
    uint64_t kind;
    uint64_t value;
} WorkerFrame;

typedef struct DiagnosticHeader {
    uint32_t severity;
    uint32_t line;
    uint32_t column;
    uint32_t source_column;
    uint32_t file_size;
    uint32_t message_size;
    uint32_t source_line_size;
} DiagnosticHeader;
