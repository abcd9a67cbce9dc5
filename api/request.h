/* What a client asks to have compiled, read from a query or from JSON, and its cache key. The
 * functions that return false have set `*problem`. */
#pragma once

#include "api/key.h"
#include "api/reply.h"
#include "toolchain/target_list.h"

enum {
    REQUEST_MAX_FILE_NAME = 4096
};

/* The values of `emit`. */
typedef enum Artifact {
    ARTIFACT_MLIR,
    ARTIFACT_KERNELS,
    ARTIFACT_MANIFEST,
    ARTIFACT_PTX,
    ARTIFACT_CUBIN,
    ARTIFACT_OBJECT,
    ARTIFACT_COUNT,
} Artifact;

extern const char *const artifact_names[ARTIFACT_COUNT];

/* The values of `lang`. */
typedef enum Language {
    LANGUAGE_MLIR,
    LANGUAGE_FORTRAN,
    LANGUAGE_JOB, /* a whole compilation: toolchain/source_job.h */
    LANGUAGE_COUNT,
} Language;

extern const char *const language_names[LANGUAGE_COUNT];

/* Starts as zeros. */
typedef struct CompileRequest {
    char *pipeline;     /* in normal form; NULL for no pass */
    char *file_name;    /* NULL for the default */
    bool embeds_images; /* the pipeline does */
    Team team;          /* of the caller */
    char *flags;        /* for flang; NULL for none */
    Language language;
    Artifact artifact;
    TargetList targets; /* once the request is complete, what the tools must build */
    bool generic;
    bool debuginfo;
    bool has_digest;
    Digest digest;   /* of the source */
    Blob *source;    /* NULL in a lookup by digest */
    size_t job_size; /* of a job, without its uploads, which the digest leaves out too */
    Blob *files;     /* of a job, as the records of an order */
    unsigned given;  /* a bit for each field already set */
} CompileRequest;

/* The names of the parameters, and NULL past the last. */
const char *request_field_name(size_t index);

/* `value.data` is NULL for a parameter with no "=". */
bool request_set_parameter(CompileRequest *request, Str name, Str value, Reply *problem);

/* Sets the source and the other fields that the JSON object has. A NUL must follow `body`. */
bool request_read_json(CompileRequest *request, Str body, Reply *problem);

/* Takes over the source, and holds its digest against the one that the client stated. */
bool request_set_source(CompileRequest *request, Blob *source, Digest digest, Reply *problem);

Str request_pipeline(const CompileRequest *request);
Str request_file_name(const CompileRequest *request);

/* Whether flang or the device tools may have a part in it. */
bool request_needs_tools(const CompileRequest *request);

bool request_needs_arch(const CompileRequest *request);
bool request_takes_flags(const CompileRequest *request);

/* The part of `request_complete` that needs neither the source nor `arch`: checks what is asked of
 * flang, and gives an object its default pipeline. */
bool request_choose_passes(CompileRequest *request, Reply *problem);

/* Call once, when every field is set. Checks them against each other, and gives a key that covers
 * everything but the device tools. `compiler` is the fingerprint of the build. */
bool request_complete(CompileRequest *request, const Digest *compiler, Digest *key, Reply *problem);

/* Adds what the body suggests to the problem that its job ended with, if any. */
void request_explain(const CompileRequest *request, Reply *problem);

void request_release(CompileRequest *request);
