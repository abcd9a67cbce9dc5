/* The devices that run kernels: NVIDIA GPUs and the emulated device, behind one interface.
 *
 * Any thread may call any function. One that fails returns false or NULL, and leaves its reason in
 * acckiln_device_error(). A fault in queued work is reported by the call that waits for it.
 *
 * Work is given to a queue, and is done in order. With a NULL queue it is done when the call
 * returns, and does not wait for any queue; the functions that only start work leave that to
 * acckiln_device_finish, so that a directive waits once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/device/layout.h"

typedef struct Device Device;
typedef struct DeviceQueue DeviceQueue;
typedef struct DeviceModule DeviceModule;
typedef struct DeviceKernel DeviceKernel;

/* The calling thread's last failure, as a phrase with no final stop. */
const char *acckiln_device_error(void);

/* Devices */

typedef enum DeviceKind {
    DEVICE_NVIDIA,
    DEVICE_EMULATED,
} DeviceKind;

enum {
    MAX_GPUS = 64 /* any others are not counted */
};

typedef struct DeviceProperties {
    char name[256];
    char vendor[16];
    char driver[32];
    char arch[16]; /* "sm_90" or "emu" */
    size_t memory;
} DeviceProperties;

/* With 0, the error says why: no driver, say. There is always one emulated device. */
int acckiln_device_count(DeviceKind kind);
/* Devices are numbered from 0. This does not open one. */
bool acckiln_device_describe(DeviceKind kind, int number, DeviceProperties *properties);
Device *acckiln_device_open(DeviceKind kind, int number);
/* Frees the device's memory, queues, modules and kernels. Queued work may be dropped. */
void acckiln_device_close(Device *device);
const DeviceProperties *acckiln_device_properties(const Device *device);
/* Waits for the work that was only started, if there is any. Giving work to a queue does so too. */
bool acckiln_device_finish(Device *device);

/* Makes it the calling thread's device for CUDA's libraries too. This does not open it. */
bool acckiln_device_make_current(DeviceKind kind, int number);
/* Tells that the program's own code has run, and may have made another device current. */
void acckiln_device_doubt_current(void);

/* Memory. Device addresses cannot be used on the host. */

/* Aligned to 256 bytes, and usable in every queue at once. Even 0 bytes get an address. */
void *acckiln_device_allocate(Device *device, size_t size);
/* The memory is reused once the work now in `queue` is done. Fails for any other address than
 * that of a live allocation. */
bool acckiln_device_free(Device *device, DeviceQueue *queue, void *address);
/* Tells that a library may be given this address, and so use its allocation outside our queues. */
void acckiln_device_expose(Device *device, const void *address);
/* What is not allocated. Memory that is kept for reuse counts as free. */
bool acckiln_device_free_memory(Device *device, size_t *size);

/* The device's one block of memory that the host and kernels both reach, at one address. It is slow
 * for kernels, starts as zeros, and lasts until the device is closed. `size` is always the same. */
void *acckiln_device_shared_memory(Device *device, size_t size);

typedef enum CopyKind {
    COPY_TO_DEVICE,
    COPY_TO_HOST,
    COPY_ON_DEVICE,
    /* To the device, from a temporary: it is read before the call returns. */
    COPY_VALUE_TO_DEVICE,
} CopyKind;

/* Runs of `size` bytes, whose starts are a pitch apart in each dimension. No two overlap. */
typedef struct DeviceCopy {
    CopyKind kind;
    void *to;
    const void *from;
    size_t size;
    size_t counts[COPY_RANK]; /* 0 for a dimension that it does not have */
    size_t to_pitches[COPY_RANK], from_pitches[COPY_RANK];
} DeviceCopy;

bool acckiln_device_copy(Device *device, DeviceQueue *queue, const DeviceCopy *copy);
/* With a NULL queue, the host's bytes are read before this returns. A copy to the host must be
 * finished before its source is freed, or changed by a kernel. */
bool acckiln_device_start_copy(Device *device, DeviceQueue *queue, const DeviceCopy *copy);

/* Queues. They last until their device is closed. */

DeviceQueue *acckiln_queue_create(Device *device);
/* Later work in `queue` starts after the work now in `other`. With a NULL `queue`, the host waits.
 */
bool acckiln_queue_wait(DeviceQueue *queue, DeviceQueue *other);
/* Asking again and again gets `done` in the end, on the emulated device too. */
bool acckiln_queue_test(DeviceQueue *queue, bool *done);
/* The CUstream, or NULL on the emulated device. */
void *acckiln_queue_stream(DeviceQueue *queue);

/* Code */

typedef struct CodeImage {
    const char *arch; /* "sm_90" for a cubin, "compute_90" for PTX, or "emu" */
    const void *bytes;
    uint64_t size; /* PTX needs no final NUL */
} CodeImage;

/* The device code of one source file, built for one or more architectures. */
typedef struct UnitCode {
    const char *file; /* for messages */
    const CodeImage *images;
    uint64_t image_count;
    bool is_relocatable;
} UnitCode;

/* Whether one of the images can run on a device with this DeviceProperties.arch. */
bool acckiln_code_runs_on(const UnitCode *code, const char *arch);

/* Sets the heap aside if the code allocates. A GPU may refuse that once it has loaded any module,
 * so this comes first, for all the code that may be loaded. */
bool acckiln_device_expect(Device *device, const UnitCode *code);

/* Loads one whole code, or links and loads any number of relocatable ones. Takes the best image
 * of each. */
DeviceModule *acckiln_module_load(Device *device, const UnitCode *const *codes, size_t count);
/* The device address of a variable, such as a LinkedGlobal's pointer, to be set with a copy. NULL
 * if there is none: a variable that no code reads may have been removed. */
void *acckiln_module_variable(DeviceModule *module, const char *name);

enum {
    KERNEL_MAX_PARAMETERS = 4095, /* a GPU takes 32,764 bytes of them */
    KERNEL_MAX_SHARED = 48 << 10, /* bytes, of a gang */
    KERNEL_MAX_STACK = 512 << 10, /* bytes, of a thread */
};

typedef struct KernelInfo {
    const char *name;
    /* A letter for each parameter: b, h, i and l for i8, i16, i32 and i64; f and d for f32 and
     * f64; p for a pointer; t and g for that to a workspace of the threads or of the gangs. */
    const char *signature;
    bool combines, uses_heap; /* as in core/device/kernel.h */
    /* What it is known to need with all that it may call, in bytes. */
    size_t stack_size;  /* of a thread; 0 if a GPU's driver can work it out */
    size_t heap_size;   /* of a thread */
    size_t shared_size; /* of a gang */
} KernelInfo;

/* Not quick: keep the result. The strings must last as long as the module. */
DeviceKernel *acckiln_module_kernel(DeviceModule *module, const KernelInfo *info);

/* The first operands of an acckiln.launch. */
typedef struct LaunchRequest {
    int64_t gangs[3]; /* below 1 leaves the number to the launcher */
    int64_t workers, lanes;
    int64_t useful_gangs;
} LaunchRequest;

typedef struct LaunchGrid {
    uint32_t gangs[3];
    uint32_t workers, lanes;
} LaunchGrid;

/* What a launch with this request gets. */
LaunchGrid acckiln_kernel_grid(const DeviceKernel *kernel, const LaunchRequest *request);
/* The same, for a launch in which it will use the heap. */
LaunchGrid acckiln_allocating_grid(const DeviceKernel *kernel, const LaunchRequest *request);

/* Each argument is in the first bytes of its 8, and is read before the call returns. */
bool acckiln_kernel_launch(DeviceKernel *kernel, DeviceQueue *queue, const LaunchRequest *request,
                           const uint64_t *arguments);
bool acckiln_kernel_start(DeviceKernel *kernel, DeviceQueue *queue, const LaunchRequest *request,
                          const uint64_t *arguments);
