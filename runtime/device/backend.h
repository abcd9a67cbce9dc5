/* What a kind of device implements, and the parts that all kinds share. A back end's device, queue,
 * module and kernel each start with the struct of this file, and come from malloc. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "runtime/device/device.h"
#include "runtime/device/layout.h"
#include "runtime/device/pool.h"

enum {
    MAX_GANG_THREADS = 1024,
    GANG_SIZES = 11, /* the powers of two up to that */
};

/* A place in a queue: the work that was given to it before. */
typedef union QueueMark {
    void *event;
    uint64_t count;
} QueueMark;

/* An image that was chosen for the device. */
typedef struct ModulePart {
    const char *file;
    const CodeImage *image;
} ModulePart;

/* A DeviceCopy of at least one byte. The sides differ only in their starts and pitches. */
typedef struct LaidOutCopy {
    CopyKind kind;
    CopyLayout to, from;
} LaidOutCopy;

/* Work for a NULL queue may still be running until `finish` is called with NULL. */
typedef struct Backend {
    int (*count)(void);
    bool (*describe)(int number, DeviceProperties *properties);
    Device *(*open)(int number);
    void (*close)(Device *device);
    /* May be NULL. */
    bool (*make_current)(int number);
    /* Waits for the work of other libraries too. May be NULL. */
    bool (*finish_all)(Device *device);

    void *(*allocate)(Device *device, size_t size);
    void (*release)(Device *device, void *address, size_t size);
    /* Zeroed. `close` releases it. */
    void *(*allocate_shared)(Device *device, size_t size);
    /* Called on memory each time that it is handed out or taken back. May be NULL. */
    bool (*spoil)(Device *device, void *address, size_t size);
    bool (*free_memory)(Device *device, size_t *size);
    bool (*copy)(Device *device, DeviceQueue *queue, const LaidOutCopy *copy);

    DeviceQueue *(*create_queue)(Device *device);
    void (*destroy_queue)(DeviceQueue *queue);
    bool (*finish)(Device *device, DeviceQueue *queue);
    bool (*follow)(DeviceQueue *queue, DeviceQueue *other);
    bool (*test)(DeviceQueue *queue, bool *done);
    bool (*mark)(DeviceQueue *queue, QueueMark *mark);
    bool (*has_passed)(DeviceQueue *queue, QueueMark mark);
    /* May be NULL. */
    void (*drop_mark)(DeviceQueue *queue, QueueMark mark);

    /* Changes `size` to what the heap has, if that can no longer be set. May be NULL. */
    bool (*set_heap)(Device *device, size_t *size);
    DeviceModule *(*load)(Device *device, const ModulePart *parts, size_t count, bool link);
    /* May be NULL. */
    void (*unload)(DeviceModule *module);
    void *(*variable)(DeviceModule *module, const char *name);
    /* Provides its stack, and sets its `max_threads` and `resident_gangs`. */
    DeviceKernel *(*kernel)(DeviceModule *module, const KernelInfo *info);
    bool (*launch)(DeviceKernel *kernel, DeviceQueue *queue, const LaunchGrid *grid,
                   const uint64_t *arguments);
} Backend;

extern const Backend acckiln_cuda_backend, acckiln_emulated_backend;

struct Device {
    /* `open` sets these. */
    uint32_t processors;
    uint32_t max_waves; /* how many times over a default launch may fill the device */

    const Backend *backend;
    DeviceProperties properties;
    size_t chosen_heap_size, chosen_stack_size; /* by the environment, or 0 */
    _Atomic size_t heap_size;                   /* 0 until code needs it */
    _Atomic uint64_t started, finished;         /* counts of work with a NULL queue */
    void *_Atomic lock_word;                    /* of acckiln_lock, once a module needs it */
    pthread_mutex_t lock; /* of all that follows; taken before any lock of the back end */
    BlockPool pool;
    void *shared_memory;
    DeviceQueue *queues;
    DeviceModule *modules;
};

struct DeviceQueue {
    void *stream; /* `create_queue` may set this */
    Device *device;
    DeviceQueue *next;
    Pending *first_pending, *last_pending;
};

struct DeviceModule {
    Device *device;
    DeviceModule *next;
    DeviceKernel *kernels;
};

struct DeviceKernel {
    uint32_t max_threads;
    /* How many gangs of 2^i threads fit on one processor. */
    uint32_t resident_gangs[GANG_SIZES];

    Device *device;
    DeviceKernel *next;
    KernelInfo info;
    size_t parameter_count;
};

/* Sets the thread's error, and returns false. The old error may be among the arguments. */
__attribute__((format(printf, 1, 2))) bool acckiln_device_fail(const char *format, ...);

/* calloc that sets the error. */
void *acckiln_zeroed(size_t size);

/* Whether or not any work is known to be there. */
bool acckiln_finish_default_queue(Device *device);

bool acckiln_is_ptx(const CodeImage *image);

/* limits.c */
bool acckiln_read_limits(size_t *heap_size, size_t *stack_size);
bool acckiln_provide_heap(Device *device, const CodeImage *image);
/* Fails for a kernel that needs more than a GPU has. Gives it the stack that the user has chosen.
 */
bool acckiln_apply_limits(const Device *device, KernelInfo *info);

/* Unloads the device's modules and frees their kernels. */
void acckiln_unload_modules(Device *device);
