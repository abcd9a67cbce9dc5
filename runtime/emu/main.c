/* The emulated device: a process of its own, so that none of the program's memory is within a
 * kernel's reach. It serves one program, and ends with it. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/emu/fault.h"
#include "runtime/emu/gang.h"
#include "runtime/emu/heap.h"
#include "runtime/emu/reply.h"

/* A debugger turns random addresses off, and then the program's could be valid here too. */
static void randomize_addresses(char **argv)
{
    int current = personality(0xffffffff);
    if (current > 0 && (current & ADDR_NO_RANDOMIZE) &&
        personality((unsigned)current & ~(unsigned)ADDR_NO_RANDOMIZE) >= 0)
        fexecve(EMU_PROGRAM, argv, environ);
}

/* Even in a kernel that never ends. PR_SET_PDEATHSIG would follow one thread of the program. */
static void *end_with_program(void *unused)
{
    (void)unused;
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = EMU_SOCKET, .events = POLLRDHUP}, 1, -1));
    _exit(EXIT_SUCCESS);
}

static void prepare(void)
{
    catch_faults();
    signal(SIGINT, SIG_IGN); /* the program may handle it, and go on */
    signal(SIGCHLD, SIG_DFL);

    struct rlimit files; /* each module holds one */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});

    const char *seed = getenv("ACCKILN_EMU_SEED");
    const char *interleave = getenv("ACCKILN_EMU_INTERLEAVE");
    gang_configure(seed ? strtoull(seed, NULL, 10) : 0,
                   interleave && *interleave && strcmp(interleave, "0") != 0);

    pthread_t watcher;
    if (pthread_create(&watcher, NULL, end_with_program, NULL) != 0)
        _exit(EXIT_FAILURE);
}

static void map(void *address, size_t size)
{
    if (mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE, EMU_MEMORY,
             (off_t)((uintptr_t)address - EMU_MEMORY_START)) == address)
        reply_value(0);
    else
        reply_error("%s", strerror(errno));
}

/* Through a copy, so that a bad address faults before the reply has begun. */
static void read_memory(const void *address, size_t size)
{
    void *copy = memcpy(allocate(size), address, size);
    reply_bytes(copy, size);
    free(copy);
}

static void serve(const EmuRequest *request, char *bytes)
{
    void *target = (void *)(uintptr_t)request->target; /* NOLINT(performance-no-int-to-ptr) */
    switch ((EmuCommand)request->command) {
    case EMU_MAP:
        map(target, request->length);
        break;
    case EMU_UNMAP:
        munmap(target, request->length);
        reply_value(0);
        break;
    case EMU_READ:
        read_memory(target, request->length);
        break;
    case EMU_WRITE:
        memcpy(target, bytes, request->size);
        reply_value(0);
        break;
    case EMU_ADD:
        module_add_object(bytes, request->size);
        break;
    case EMU_LOAD:
        module_load();
        break;
    case EMU_SYMBOL:
        module_find_symbol(target, bytes);
        break;
    case EMU_KERNEL:
        module_find_kernel(target, bytes, bytes + strlen(bytes) + 1);
        break;
    case EMU_LAUNCH:
        heap_limit(((EmuLaunch *)bytes)->heap_size);
        gang_run_all(target, (EmuLaunch *)bytes);
        fflush(stdout);
        reply_value(0);
        break;
    }
}

int main(int argc, char **argv)
{
    (void)argc;
    randomize_addresses(argv);
    prepare();
    EmuRequest request;
    while (acckiln_emu_receive(EMU_SOCKET, &request, sizeof request)) {
        char *bytes = allocate(request.size);
        if (acckiln_emu_receive(EMU_SOCKET, bytes, request.size))
            serve(&request, bytes);
        free(bytes);
    }
    return EXIT_SUCCESS;
}
