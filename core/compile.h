/* The core's one entry point: text in, text and diagnostics out. It opens no file and keeps no
 * state between calls; its only system calls map and unmap memory. */
#pragma once

#include "core/base/diagnostic.h"
#include "core/base/emit.h"
#include "core/pass/pipeline.h"

/* The scanner reads ahead in blocks, so this many zero bytes must follow the source. */
#define COMPILE_SOURCE_PADDING 64
#define COMPILE_MAX_SOURCE ((size_t)2 << 30)
/* How deeply regions, and types and attributes, may nest. */
#define COMPILE_MAX_NESTING 1000

typedef struct CompileJob {
    Str source;
    Str file_name;       /* names the source in diagnostics and in printed locations */
    uint32_t first_line; /* lines of the file that come before `source` */
    const Pipeline *pipeline;
    Emit emit;
    bool print_generic;
    bool print_debuginfo;
    bool reject_empty; /* text without any op is an error, not an empty module */
    bool first_error_only;
    bool verify_each;    /* after every pass, and not only after the last */
    size_t memory_limit; /* bytes, not counting the source; 0 for no limit */

    /* Receives the result in pieces, which are void unless the job ends in COMPILE_OK.
     * Returns false to stop the job. */
    bool (*write)(void *user, Str bytes);
    /* Unless it is NULL, receives the module after every pass in the same way. */
    bool (*write_dump)(void *user, Str bytes);
    /* The diagnostic's strings last only for the call. */
    void (*report)(void *user, const Diagnostic *diagnostic);
    void *user;
} CompileJob;

typedef enum CompileStatus {
    COMPILE_OK,
    COMPILE_REJECTED,       /* the input is at fault; an error has been reported */
    COMPILE_OUT_OF_MEMORY,  /* the job needs more than `memory_limit`, or than the system gives */
    COMPILE_WRITE_FAILED,   /* `write` returned false */
    COMPILE_INTERNAL_ERROR, /* a pass left invalid IR; an error has been reported */
} CompileStatus;

CompileStatus compile(const CompileJob *job);
