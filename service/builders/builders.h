/* Where the service has kernel modules built: on the nodes that it was given or, with none, by the
 * tools of this machine. A thread keeps watch on them. Any thread may call these. */
#pragma once

#include "service/clock.h"
#include "toolchain/toolchain.h"

enum {
    BUILDERS_MAX_NODES = 64,
    BUILDERS_MAX_TOOLCHAINS = 8,
    BUILDERS_DESCRIPTORS_FOR_A_BUILD = 8,
};

typedef struct Builders Builders;

/* The strings must outlast the builders. */
typedef struct BuildersOptions {
    const char *const *nodes; /* URLs */
    size_t node_count;
    const char *_Atomic token; /* sent to the nodes; may be NULL */
    const char *ca_file; /* who may sign the nodes' certificates; NULL for the system's list */
    /* How long a node may take over a check before its builds go elsewhere; 0 for the default. */
    Milliseconds patience;
    ToolchainOptions local;
} BuildersOptions;

typedef struct NodeHealth {
    const char *url;
    bool is_up;
    uint64_t running;  /* our builds there now */
    uint64_t builds;   /* that it has answered */
    uint64_t failures; /* attempts that it did not see through */
} NodeHealth;

/* Succeeds with no node up and no tool installed. Logs why it fails. */
Builders *builders_start(const BuildersOptions *options);
/* Call when no build is running. Accepts NULL. */
void builders_stop(Builders *builders);

/* The old token too must outlast the builders. */
void builders_set_token(Builders *builders, const char *token);

/* The toolchains whose results may be served, without repeats and in a steady order: those of the
 * nodes that are up or, if none is, those last seen. Look in the cache under each identity. This
 * reads what the watching thread last saw, which is about a second old at most; only before its
 * first look does it wait. Returns 0 if no node has been seen. A machine with no tools is a
 * toolchain with no architectures. */
size_t builders_toolchains(Builders *builders, ToolchainInfo list[static BUILDERS_MAX_TOOLCHAINS]);

/* Blocks until the build ends, so the caller's threads bound how many run at once. It goes to the
 * least busy node that offers the targets, and to another if that one fails. Cache the images under
 * the result's own identity, which need not be one that `builders_toolchains` gave. */
BuildResult builders_build(Builders *builders, const BuildRequest *request);

/* Returns the number of nodes, which is 0 when builds are local. */
size_t builders_health(Builders *builders, NodeHealth list[static BUILDERS_MAX_NODES]);
