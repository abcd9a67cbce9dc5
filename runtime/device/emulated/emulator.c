/* The emulated device: opening it, and its modules. */
#include "runtime/device/emulated/emulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Few gangs are quick to run, and make each go round its loops. */
enum {
    PROCESSORS = 3,
    MAX_WAVES = 2,
};

typedef struct EmulatedModule {
    DeviceModule base;
    uint64_t handle;
} EmulatedModule;

static int count_devices(void)
{
    return 1;
}

static bool describe(int number, DeviceProperties *properties)
{
    (void)number;
    *properties = (DeviceProperties){.name = "emulated device",
                                     .vendor = "acckiln",
                                     .driver = ACCKILN_VERSION,
                                     .arch = "emu",
                                     .memory = acckiln_emulator_capacity()};
    return true;
}

static Device *open_device(int number)
{
    (void)number;
    Emulator *emulator = acckiln_zeroed(sizeof *emulator);
    if (!emulator || !acckiln_emulator_start(emulator)) {
        free(emulator);
        return NULL;
    }
    pthread_mutex_init(&emulator->lock, NULL);
    emulator->base.processors = PROCESSORS;
    emulator->base.max_waves = MAX_WAVES;
    emulator->next_address = EMU_MEMORY_START;
    const char *access = getenv("ACCKILN_EMU_HOST_ACCESS");
    emulator->lets_host_in = access && *access && strcmp(access, "0") != 0;
    return &emulator->base;
}

static void close_device(Device *device)
{
    Emulator *emulator = (Emulator *)device;
    if (emulator->lets_host_in)
        munmap(emulated_pointer(EMU_MEMORY_START), emulator->next_address - EMU_MEMORY_START);
    else if (device->shared_memory)
        munmap(device->shared_memory, emulator->shared_size);
    acckiln_emulator_stop(emulator);
    pthread_mutex_destroy(&emulator->lock);
}

/* An object is linked even if it is whole. */
static DeviceModule *load(Device *device, const ModulePart *parts, size_t count, bool link)
{
    (void)link;
    EmulatedModule *module = acckiln_zeroed(sizeof *module);
    if (!module)
        return NULL;
    Emulator *emulator = lock_emulator(device);
    bool loaded = true;
    for (size_t i = 0; loaded && i < count; i++) {
        EmuRequest request = {.command = EMU_ADD, .size = parts[i].image->size};
        loaded = acckiln_emulator_ask(emulator, request, parts[i].image->bytes, NULL, NULL);
    }
    loaded = loaded && acckiln_emulator_ask(emulator, (EmuRequest){.command = EMU_LOAD}, NULL,
                                            &module->handle, NULL);
    if (unlock_emulator(emulator, loaded))
        return &module->base;
    free(module);
    return NULL;
}

static bool look_up(DeviceModule *module, EmuCommand command, const char *name,
                    const char *signature, uint64_t *value)
{
    char *text;
    int length = asprintf(&text, "%s%c%s", name, '\0', signature);
    if (length < 0)
        return acckiln_device_fail("the host is out of memory");
    EmuRequest request = {.command = command,
                          .target = ((EmulatedModule *)module)->handle,
                          .size = (uint64_t)length + 1};
    Emulator *emulator = lock_emulator(module->device);
    bool found = acckiln_emulator_ask(emulator, request, text, value, NULL);
    free(text);
    return unlock_emulator(emulator, found);
}

static void *find_variable(DeviceModule *module, const char *name)
{
    uint64_t address = 0;
    look_up(module, EMU_SYMBOL, name, "", &address);
    return emulated_pointer(address);
}

static DeviceKernel *find_kernel(DeviceModule *module, const KernelInfo *info)
{
    EmulatedKernel *kernel = acckiln_zeroed(sizeof *kernel);
    if (!kernel || !look_up(module, EMU_KERNEL, info->name, info->signature, &kernel->handle)) {
        free(kernel);
        return NULL;
    }
    kernel->base.max_threads = MAX_GANG_THREADS;
    for (int i = 0; i < GANG_SIZES; i++)
        kernel->base.resident_gangs[i] = 1;
    return &kernel->base;
}

const Backend acckiln_emulated_backend = {
    .count = count_devices,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .allocate = acckiln_emulator_allocate,
    .allocate_shared = acckiln_emulator_allocate_shared,
    .release = acckiln_emulator_release,
    .spoil = acckiln_emulator_spoil,
    .free_memory = acckiln_emulator_free_memory,
    .copy = acckiln_emulator_copy,
    .create_queue = acckiln_emulator_create_queue,
    .destroy_queue = acckiln_emulator_destroy_queue,
    .finish = acckiln_emulator_finish,
    .follow = acckiln_emulator_follow,
    .test = acckiln_emulator_test,
    .mark = acckiln_emulator_mark,
    .has_passed = acckiln_emulator_has_passed,
    .load = load,
    .variable = find_variable,
    .kernel = find_kernel,
    .launch = acckiln_emulator_launch,
};
