#include "service/sandbox/worker_image.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "service/log.h"
#include "service/sandbox/filter.h"
#include "toolchain/program.h"

enum {
    /* Beyond the core's own count: the stack, the C library's heap and slack in the arena. */
    ADDRESS_SPACE_MARGIN = 128 << 20,
    READ_SIZE = 65536,
};

static bool take_fingerprint(int file, Digest *fingerprint)
{
    Hasher hasher = hasher_start();
    char bytes[READ_SIZE];
    ssize_t size;
    for (off_t offset = 0; (size = pread(file, bytes, sizeof bytes, offset)) > 0; offset += size)
        hasher_add(&hasher, (Str){bytes, (size_t)size});
    *fingerprint = hasher_finish(&hasher);
    return size == 0;
}

static bool open_program(WorkerImage *image)
{
    char folder[PATH_MAX];
    if (!program_own_folder(folder))
        return LOG_FAILURE("cannot read /proc/self/exe: %s", strerror(errno));
    char path[PATH_MAX + sizeof WORKER_NAME];
    snprintf(path, sizeof path, "%s/" WORKER_NAME, folder);
    image->file = open(path, O_RDONLY | O_CLOEXEC);
    return (image->file >= 0 && take_fingerprint(image->file, &image->fingerprint)) ||
           LOG_FAILURE("cannot read the worker program %s: %s", path, strerror(errno));
}

bool worker_image_open(WorkerImage *image, const Config *config)
{
    /* The server enforces the time limit and the core the memory limit; these are the backstops. */
    ZygoteSetup setup = {
        .address_space = config->job_memory + config->http.max_body + ADDRESS_SPACE_MARGIN,
        .cpu_seconds = config->job_timeout / 1000 + 2,
    };
    memcpy(setup.build, build_identity, sizeof setup.build);
    *image = (WorkerImage){.file = -1, .setup = setup};
    if (open_program(image) && filter_build(&image->setup))
        return true;
    worker_image_close(image);
    return false;
}

void worker_image_close(WorkerImage *image)
{
    if (image->file >= 0)
        close(image->file);
}

bool worker_image_is_intact(const WorkerImage *image)
{
    Digest now;
    return take_fingerprint(image->file, &now) && digest_equal(&now, &image->fingerprint);
}
