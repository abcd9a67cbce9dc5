#include "toolchain/program.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

bool program_own_folder(char folder[static PATH_MAX])
{
    ssize_t size = readlink("/proc/self/exe", folder, PATH_MAX);
    char *slash = size > 0 ? memrchr(folder, '/', (size_t)size) : NULL;
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

bool program_start(const char *path, const char *const *arguments, const char *const *environment,
                   const int streams[static PROGRAM_STREAM_COUNT], pid_t *child)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    for (int i = 0; !error && i < PROGRAM_STREAM_COUNT; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!error)
        error = posix_spawn(child, path, &actions, &attributes, (char *const *)arguments,
                            (char *const *)environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = error;
    return !error;
}
