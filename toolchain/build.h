/* What is asked of a toolchain, here or on a node, and what comes back. */
#pragma once

#include "storage/blob.h"
#include "storage/digest.h"

enum {
    BUILD_MAX_TARGETS = 16, /* in one request */
    BUILD_MAX_MESSAGE = 2048,
    TOOLCHAIN_MAX_ARCHITECTURES = 48,
    TOOLCHAIN_MAX_NAME = 16,
    TOOLCHAIN_MAX_VERSION = 64,
};

typedef struct ToolchainInfo {
    /* Covers the contents of every tool and library, and the flags they are given. */
    Digest identity;
    /* "sm_80"... and "emu". Each sm_N stands for the targets sm_N and compute_N. */
    char architectures[TOOLCHAIN_MAX_ARCHITECTURES][TOOLCHAIN_MAX_NAME];
    size_t architecture_count;
    bool compiles_source; /* it offers SOURCE_TARGET */
    /* Versions, each empty if the tool is missing. */
    char flang[TOOLCHAIN_MAX_VERSION];
    char mlir[TOOLCHAIN_MAX_VERSION];
    char ptxas[TOOLCHAIN_MAX_VERSION];
    char shortfall[256]; /* why some or all architectures are missing; else empty */
} ToolchainInfo;

typedef struct BuildRequest {
    Str kernels;
    /* "sm_90" for a cubin, "compute_90" for PTX, or "emu". Targets share what work they can:
     * compute_90 is free beside sm_90. An image does not depend on what else was asked for.
     * SOURCE_TARGET (toolchain/source_job.h) comes alone. */
    const Str *targets;
    size_t target_count;
    uint64_t timeout; /* milliseconds for all of it; 0 for no limit */
    int cancel;       /* a descriptor that becomes readable when the build should stop, or -1 */
    unsigned client;  /* whose turn it takes on a node */
} BuildRequest;

/* Only the first two depend on nothing but the request and the identity. Never cache the rest. */
typedef enum BuildStatus {
    BUILD_OK,
    BUILD_REJECTED,    /* a tool refused the module */
    BUILD_UNSUPPORTED, /* a target is not on offer */
    BUILD_UNAVAILABLE, /* the tools are missing, or no node is up or has room */
    BUILD_TIMED_OUT,
    BUILD_FAILED, /* a tool crashed, met a limit or was replaced, or the system failed us */
    BUILD_CANCELLED,
} BuildStatus;

/* As ptxas reports it. Sizes are in bytes. */
typedef struct KernelUsage {
    char *name;
    uint32_t registers;
    uint32_t shared;
    uint32_t stack;
    uint32_t spill_stores;
    uint32_t spill_loads;
} KernelUsage;

typedef struct BuiltImage {
    Blob *bytes;          /* PTX does not end in a NUL */
    KernelUsage *kernels; /* of a cubin, sorted by name */
    size_t kernel_count;
} BuiltImage;

typedef struct BuildResult {
    BuildStatus status;
    Digest identity;                      /* of the tools that built or rejected it */
    BuiltImage images[BUILD_MAX_TARGETS]; /* for BUILD_OK, one for each target, in order */
    char message[BUILD_MAX_MESSAGE];      /* for the others; it may quote any bytes */
} BuildResult;

void build_result_release(BuildResult *result);

/* Drops the images, sets the status and the message, and returns false. */
bool build_fail(BuildResult *result, BuildStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool build_out_of_memory(BuildResult *result);

bool build_is_for_source(const BuildRequest *request);

bool toolchain_offers(const ToolchainInfo *info, Str name);

/* Fails the result, saying why, unless every target is on offer. */
bool toolchain_check_targets(const ToolchainInfo *info, const BuildRequest *request,
                             BuildResult *result);
