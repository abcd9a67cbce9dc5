/* Starts the emulator and talks to it. Its executable is part of this library, so that a program
 * needs no other file of ours to run. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/device/emulated/emulator.h"

__asm__(".pushsection .rodata\n"
        "emulator_start: .incbin \"" EMULATOR_FILE "\"\n"
        "emulator_end:\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char emulator_start[], emulator_end[];

/* Moves a descriptor past those of the emulator, so that handing one over closes no other. */
static int out_of_the_way(int descriptor)
{
    if (descriptor < 0)
        return -1;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, EMU_PROGRAM + 1);
    close(descriptor);
    return moved;
}

static bool spawn(Emulator *emulator, int socket, int program)
{
    char path[32], name[] = "acckiln-emu";
    snprintf(path, sizeof path, "/proc/self/fd/%d", EMU_PROGRAM);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, EMU_SOCKET);
    posix_spawn_file_actions_adddup2(&actions, emulator->memory, EMU_MEMORY);
    posix_spawn_file_actions_adddup2(&actions, program, EMU_PROGRAM);
    posix_spawn_file_actions_addclosefrom_np(&actions, EMU_PROGRAM + 1);
    errno = posix_spawn(&emulator->process, path, &actions, NULL, (char *[]){name, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return errno == 0;
}

bool acckiln_emulator_start(Emulator *emulator)
{
    int sockets[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets);
    int far_end = out_of_the_way(sockets[1]);
    int program = out_of_the_way(memfd_create("acckiln-emu", MFD_CLOEXEC));
    emulator->socket = out_of_the_way(sockets[0]);
    emulator->memory = out_of_the_way(memfd_create("acckiln-emu-memory", MFD_CLOEXEC));
    emulator->parent = getpid();

    ssize_t size = emulator_end - emulator_start;
    bool started = far_end >= 0 && program >= 0 && emulator->socket >= 0 && emulator->memory >= 0 &&
                   write(program, emulator_start, (size_t)size) == size &&
                   spawn(emulator, far_end, program);
    if (!started) {
        acckiln_device_fail("cannot start the emulated device: %s", strerror(errno));
        close(emulator->socket);
        close(emulator->memory);
    }
    close(far_end);
    close(program);
    return started;
}

void acckiln_emulator_stop(Emulator *emulator)
{
    if (getpid() == emulator->parent) { /* and not a fork of it */
        shutdown(emulator->socket, SHUT_RDWR);
        TEMP_FAILURE_RETRY(waitpid(emulator->process, NULL, 0));
    }
    close(emulator->socket);
    close(emulator->memory);
}

static bool record_fault(Emulator *emulator, const char *message)
{
    snprintf(emulator->fault, sizeof emulator->fault, "%s", message);
    return acckiln_device_fail("%s", message);
}

bool acckiln_emulator_ask(Emulator *emulator, EmuRequest request, const void *bytes,
                          uint64_t *value, void *result)
{
    if (emulator->fault[0])
        return acckiln_device_fail("%s", emulator->fault);
    EmuReply reply;
    char message[EMU_MAX_MESSAGE] = "";
    if (!acckiln_emu_send(emulator->socket, &request, sizeof request, bytes, request.size) ||
        !acckiln_emu_receive(emulator->socket, &reply, sizeof reply) ||
        reply.size > (reply.is_ok ? request.length : sizeof message - 1) ||
        !acckiln_emu_receive(emulator->socket, reply.is_ok ? result : message, reply.size))
        return record_fault(emulator, "the emulated device's process has ended");
    if (!reply.is_ok)
        return reply.is_fatal ? record_fault(emulator, message)
                              : acckiln_device_fail("%s", message);
    if (value)
        *value = reply.value;
    return true;
}
