/* The program's side of the emulated device. Kernels run in another process (runtime/emu), one at
 * a time. The queues are kept here, and their work is put off until something waits for it. */
#pragma once

#include <sys/types.h>

#include "runtime/device/backend.h"
#include "runtime/emu/protocol.h"

typedef struct Emulator {
    Device base;
    pid_t process, parent;
    int socket, memory;

    pthread_mutex_t lock;           /* of all that follows, of the queues, and of the socket */
    char fault[EMU_MAX_MESSAGE];    /* as on a GPU, all work fails after one */
    uint64_t next_address;          /* that was never mapped: none is used twice */
    uint64_t next_small, small_end; /* in the region that small allocations share */
    size_t allocated, shared_size;
    bool lets_host_in; /* the host maps all of the memory too */
} Emulator;

/* process.c. The caller holds the lock. */

bool acckiln_emulator_start(Emulator *emulator);
void acckiln_emulator_stop(Emulator *emulator);
/* `value` may be NULL. So may `result`, unless the reply has bytes. */
bool acckiln_emulator_ask(Emulator *emulator, EmuRequest request, const void *bytes,
                          uint64_t *value, void *result);

/* memory.c */

size_t acckiln_emulator_capacity(void);
void *acckiln_emulator_allocate(Device *device, size_t size);
void *acckiln_emulator_allocate_shared(Device *device, size_t size);
void acckiln_emulator_release(Device *device, void *address, size_t size);
bool acckiln_emulator_spoil(Device *device, void *address, size_t size);
bool acckiln_emulator_free_memory(Device *device, size_t *size);
bool acckiln_emulator_check_copy(Device *device, const LaidOutCopy *copy);
/* The caller holds the lock. */
bool acckiln_emulator_copy_now(Emulator *emulator, const LaidOutCopy *copy);

/* queue.c */

DeviceQueue *acckiln_emulator_create_queue(Device *device);
void acckiln_emulator_destroy_queue(DeviceQueue *queue);
bool acckiln_emulator_copy(Device *device, DeviceQueue *queue, const LaidOutCopy *copy);
bool acckiln_emulator_launch(DeviceKernel *kernel, DeviceQueue *queue, const LaunchGrid *grid,
                             const uint64_t *arguments);
bool acckiln_emulator_finish(Device *device, DeviceQueue *queue);
bool acckiln_emulator_follow(DeviceQueue *queue, DeviceQueue *other);
bool acckiln_emulator_test(DeviceQueue *queue, bool *done);
bool acckiln_emulator_mark(DeviceQueue *queue, QueueMark *mark);
bool acckiln_emulator_has_passed(DeviceQueue *queue, QueueMark mark);

typedef struct EmulatedKernel {
    DeviceKernel base;
    uint64_t handle;
} EmulatedKernel;

static inline Emulator *lock_emulator(Device *device)
{
    Emulator *emulator = (Emulator *)device;
    pthread_mutex_lock(&emulator->lock);
    return emulator;
}

/* Returns `result`. */
static inline bool unlock_emulator(Emulator *emulator, bool result)
{
    pthread_mutex_unlock(&emulator->lock);
    return result;
}

static inline void *emulated_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}
