/* The files of the toolchain as they stood at one moment. They are all that a tool may read and all
 * that the identity covers, so nothing outside the identity can shape a result. */
#pragma once

#include <sys/stat.h>

#include "toolchain/confine.h"
#include "toolchain/locate.h"
#include "toolchain/process.h"

typedef struct ToolFile {
    char *path;
    struct stat stamp;
    unsigned parts; /* a bit for each part that is this file or loads it */
} ToolFile;

typedef struct Snapshot {
    Locations locations;
    ToolFile files[CONFINE_MAX_FILES];
    size_t file_count;
    atomic_size_t owners;
} Snapshot;

/* Returns NULL after failing the result. */
Snapshot *snapshot_take(const ToolchainOptions *options, const Deadline *deadline,
                        BuildResult *result);
Snapshot *snapshot_retain(Snapshot *snapshot);
void snapshot_release(Snapshot *snapshot); /* accepts NULL */

/* False once a file has come, gone, moved or been written. */
bool snapshot_is_current(const Snapshot *snapshot, const ToolchainOptions *options);

/* Fails the result if the part is missing. */
bool snapshot_require(const Snapshot *snapshot, ToolPart part, BuildResult *result);

/* Adds the files' contents, but not their paths. */
bool snapshot_hash(const Snapshot *snapshot, Hasher *hasher, BuildResult *result);
