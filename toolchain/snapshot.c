#include "toolchain/snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

static bool add_file(Snapshot *snapshot, const char *path, ToolPart part, BuildResult *result)
{
    ToolFile file = {.parts = 1U << part};
    if (stat(path, &file.stamp) != 0)
        return build_fail(result, BUILD_FAILED, "cannot read %s: %s", path, strerror(errno));
    for (size_t i = 0; i < snapshot->file_count; i++) {
        if (strcmp(snapshot->files[i].path, path) == 0) {
            snapshot->files[i].parts |= file.parts;
            return true;
        }
    }
    if (snapshot->file_count == COUNT_OF(snapshot->files))
        return build_fail(result, BUILD_UNAVAILABLE, "the tools load too many libraries");
    if (!(file.path = strdup(path)))
        return build_out_of_memory(result);
    snapshot->files[snapshot->file_count++] = file;
    return true;
}

/* Asks the dynamic loader, as ldd does. Its lines end in "/path (0xaddress)". A static program runs
 * instead, and prints its version. One that cannot run is reported when it is first needed. */
static bool add_libraries(Snapshot *snapshot, ToolPart part, const Deadline *deadline,
                          BuildResult *result)
{
    Invocation invocation = {
        .name = part_names[part],
        .arguments = (const char *[]){snapshot->locations.paths[part], "--version", NULL},
        .environment = (const char *[]){"LD_TRACE_LOADED_OBJECTS=1", NULL},
        .deadline = deadline,
    };
    Finished finished;
    if (!process_complete(&invocation, &finished, result))
        return result->status == BUILD_UNAVAILABLE;
    bool is_added = !WIFSIGNALED(finished.wait_status) ||
                    build_fail(result, BUILD_FAILED, "%s crashed as it started", invocation.name);
    for (char *rest = finished.output->data, *line; is_added && (line = strsep(&rest, "\n"));) {
        char *path = strchr(line, '/');
        char *address = path ? strstr(path, " (0x") : NULL;
        if (address) {
            *address = '\0';
            is_added = add_file(snapshot, path, part, result);
        }
    }
    finished_release(&finished);
    return is_added;
}

/* The modules and headers that every source may use. */
static bool add_headers(Snapshot *snapshot, const char *folder, const char *below,
                        BuildResult *result)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", folder, below);
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    bool is_added = true;
    for (int i = 0; i < count; free(entries[i++])) {
        const char *suffix = strrchr(entries[i]->d_name, '.');
        if (is_added && suffix && (strcmp(suffix, ".mod") == 0 || strcmp(suffix, ".h") == 0) &&
            snprintf(path, sizeof path, "%s%s/%s", folder, below, entries[i]->d_name) < PATH_MAX)
            is_added = add_file(snapshot, path, PART_DRIVER, result);
    }
    if (count >= 0)
        free(entries);
    return is_added;
}

static bool add_part(Snapshot *snapshot, ToolPart part, const ToolchainOptions *options,
                     const Deadline *deadline, BuildResult *result)
{
    return add_file(snapshot, snapshot->locations.paths[part], part, result) &&
           (part >= PROGRAM_COUNT || add_libraries(snapshot, part, deadline, result)) &&
           (part != PART_DRIVER ||
            (add_headers(snapshot, ACCKILN_FLANG_INCLUDE, "", result) &&
             add_headers(snapshot, ACCKILN_FLANG_INCLUDE, "/OpenMP", result) &&
             add_headers(snapshot, options->support, "/include", result)));
}

Snapshot *snapshot_take(const ToolchainOptions *options, const Deadline *deadline,
                        BuildResult *result)
{
    Snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot) {
        build_out_of_memory(result);
        return NULL;
    }
    snapshot->owners = 1;
    locate_parts(options, &snapshot->locations);
    for (ToolPart part = 0; part < PART_COUNT; part++) {
        const char *path = snapshot->locations.paths[part];
        /* The sandbox shapes no result, so a new build of it keeps the identity. */
        if (!*path || part == PART_CONFINE)
            continue;
        if (!add_part(snapshot, part, options, deadline, result)) {
            snapshot_release(snapshot);
            return NULL;
        }
    }
    result->status = BUILD_OK;
    return snapshot;
}

Snapshot *snapshot_retain(Snapshot *snapshot)
{
    snapshot->owners++;
    return snapshot;
}

void snapshot_release(Snapshot *snapshot)
{
    if (!snapshot || --snapshot->owners)
        return;
    for (size_t i = 0; i < snapshot->file_count; i++)
        free(snapshot->files[i].path);
    free(snapshot);
}

/* No program can set the time of a change, so it gives away a copy that keeps its other times. */
static bool is_unchanged(const ToolFile *file)
{
    struct stat now;
    const struct stat *then = &file->stamp;
    return stat(file->path, &now) == 0 && now.st_dev == then->st_dev &&
           now.st_ino == then->st_ino && now.st_size == then->st_size &&
           now.st_ctim.tv_sec == then->st_ctim.tv_sec &&
           now.st_ctim.tv_nsec == then->st_ctim.tv_nsec;
}

bool snapshot_is_current(const Snapshot *snapshot, const ToolchainOptions *options)
{
    Locations now;
    locate_parts(options, &now);
    for (ToolPart part = 0; part < PART_COUNT; part++)
        if (strcmp(now.paths[part], snapshot->locations.paths[part]) != 0)
            return false;
    for (size_t i = 0; i < snapshot->file_count; i++)
        if (!is_unchanged(&snapshot->files[i]))
            return false;
    return true;
}

bool snapshot_require(const Snapshot *snapshot, ToolPart part, BuildResult *result)
{
    return *snapshot->locations.paths[part] ||
           build_fail(result, BUILD_UNAVAILABLE, "%s was not found: %s", part_names[part],
                      part_advice(part));
}

/* The files come to half a gigabyte and are the operator's own, so a fast hash does. They are read
 * rather than mapped, since one may be cut short meanwhile. */
static bool hash_file(const char *path, XXH3_state_t *state)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    XXH3_128bits_reset(state);
    char buffer[64 << 10];
    ssize_t size;
    while ((size = read(file, buffer, sizeof buffer)) > 0)
        XXH3_128bits_update(state, buffer, (size_t)size);
    close(file);
    return size == 0;
}

bool snapshot_hash(const Snapshot *snapshot, Hasher *hasher, BuildResult *result)
{
    XXH3_state_t *state = XXH3_createState();
    bool is_hashed = state || build_out_of_memory(result);
    for (size_t i = 0; is_hashed && i < snapshot->file_count; i++) {
        const ToolFile *file = &snapshot->files[i];
        is_hashed =
            hash_file(file->path, state) ||
            build_fail(result, BUILD_FAILED, "cannot read %s: %s", file->path, strerror(errno));
        if (is_hashed) {
            XXH128_hash_t hash = XXH3_128bits_digest(state);
            uint64_t words[] = {file->parts, hash.low64, hash.high64};
            hasher_add(hasher, (Str){(const char *)words, sizeof words});
        }
    }
    XXH3_freeState(state);
    return is_hashed;
}
