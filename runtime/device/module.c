/* Chooses the images that suit a device, and keeps its modules and kernels. */
#include <stdlib.h>
#include <string.h>

#include "runtime/device/backend.h"

/* As in "sm_90a". Code with the suffix `a` is for just that GPU, and with `f` for its family. */
typedef struct Architecture {
    long major, minor;
    char suffix;
} Architecture;

static Architecture parse_architecture(const char *name)
{
    const char *digits = strchr(name, '_');
    if (!digits)
        return (Architecture){0};
    char *end;
    long number = strtol(digits + 1, &end, 10);
    return (Architecture){number / 10, number % 10, *end};
}

bool acckiln_is_ptx(const CodeImage *image)
{
    return strncmp(image->arch, "compute_", strlen("compute_")) == 0;
}

/* 0 if the image cannot run. Any cubin is better than PTX, and newer is better than older. */
static long merit(const CodeImage *image, const char *arch)
{
    Architecture code = parse_architecture(image->arch), device = parse_architecture(arch);
    if (!code.major || !device.major)
        return strcmp(image->arch, arch) == 0;
    bool runs = code.major == device.major && code.minor <= device.minor;
    if (code.suffix == 'a')
        runs = runs && code.minor == device.minor;
    else if (!code.suffix && acckiln_is_ptx(image))
        runs = runs || code.major < device.major;
    return runs ? code.major * 10 + code.minor + (acckiln_is_ptx(image) ? 0 : 10000) : 0;
}

static const CodeImage *best_image(const UnitCode *code, const char *arch, bool only_ptx)
{
    const CodeImage *best = NULL;
    long best_merit = 0;
    for (uint64_t i = 0; i < code->image_count; i++) {
        const CodeImage *image = &code->images[i];
        if ((!only_ptx || acckiln_is_ptx(image)) && merit(image, arch) > best_merit) {
            best = image;
            best_merit = merit(image, arch);
        }
    }
    return best;
}

bool acckiln_code_runs_on(const UnitCode *code, const char *arch)
{
    return best_image(code, arch, false) != NULL;
}

bool acckiln_device_expect(Device *device, const UnitCode *code)
{
    const CodeImage *image = best_image(code, device->properties.arch, false);
    return !image || acckiln_provide_heap(device, image);
}

/* Changes the parts to PTX where they have it, and says whether any did. */
static bool prefer_ptx(ModulePart *parts, const UnitCode *const *codes, size_t count,
                       const char *arch)
{
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        const CodeImage *ptx = best_image(codes[i], arch, true);
        if (ptx && ptx != parts[i].image) {
            parts[i].image = ptx;
            changed = true;
        }
    }
    return changed;
}

static DeviceModule *load_best(Device *device, const UnitCode *const *codes, ModulePart *parts,
                               size_t count)
{
    const char *arch = device->properties.arch;
    for (size_t i = 0; i < count; i++) {
        parts[i] = (ModulePart){codes[i]->file, best_image(codes[i], arch, false)};
        if (!parts[i].image) {
            acckiln_device_fail("%s has no code for this device: compile it with --offload-arch=%s",
                                codes[i]->file, arch);
            return NULL;
        }
        if (!acckiln_provide_heap(device, parts[i].image))
            return NULL;
    }
    bool link = codes[0]->is_relocatable;
    DeviceModule *module = device->backend->load(device, parts, count, link);
    /* A driver that is older than ptxas refuses its cubins, but may compile the PTX. */
    if (!module && prefer_ptx(parts, codes, count, arch))
        module = device->backend->load(device, parts, count, link);
    if (!module)
        acckiln_device_fail("cannot %s the device code of %s%s: %s", link ? "link" : "load",
                            codes[0]->file, count > 1 ? " and other files" : "",
                            acckiln_device_error());
    return module;
}

static bool store(Device *device, void *to, const void *from, size_t size)
{
    DeviceCopy copy = {.kind = COPY_TO_DEVICE, .to = to, .from = from, .size = size};
    return acckiln_device_copy(device, NULL, &copy);
}

/* Kernels of different modules may update one variable at once, so they need the same lock. */
static bool share_lock(DeviceModule *module)
{
    Device *device = module->device;
    void *pointer = acckiln_module_variable(module, "acckiln_lock_word");
    if (!pointer)
        return true;
    int32_t unlocked = 0;
    void *word = acckiln_device_allocate(device, sizeof unlocked);
    if (!word || !store(device, word, &unlocked, sizeof unlocked))
        return false;
    void *shared = NULL;
    if (atomic_compare_exchange_strong(&device->lock_word, &shared, word))
        return store(device, pointer, &word, sizeof word);
    return acckiln_device_free(device, NULL, word) &&
           store(device, pointer, &shared, sizeof shared);
}

DeviceModule *acckiln_module_load(Device *device, const UnitCode *const *codes, size_t count)
{
    ModulePart *parts = acckiln_zeroed(count * sizeof *parts);
    DeviceModule *module = parts ? load_best(device, codes, parts, count) : NULL;
    free(parts);
    if (!module)
        return NULL;
    module->device = device;
    pthread_mutex_lock(&device->lock);
    module->next = device->modules;
    device->modules = module;
    pthread_mutex_unlock(&device->lock);
    return share_lock(module) ? module : NULL;
}

void *acckiln_module_variable(DeviceModule *module, const char *name)
{
    return module->device->backend->variable(module, name);
}

DeviceKernel *acckiln_module_kernel(DeviceModule *module, const KernelInfo *info)
{
    Device *device = module->device;
    KernelInfo limited = *info;
    if (!acckiln_apply_limits(device, &limited))
        return NULL;
    DeviceKernel *kernel = device->backend->kernel(module, &limited);
    if (!kernel) {
        acckiln_device_fail("cannot load kernel %s: %s", info->name, acckiln_device_error());
        return NULL;
    }
    kernel->device = device;
    kernel->info = limited;
    kernel->parameter_count = strlen(info->signature);
    pthread_mutex_lock(&device->lock);
    kernel->next = module->kernels;
    module->kernels = kernel;
    pthread_mutex_unlock(&device->lock);
    return kernel;
}

void acckiln_unload_modules(Device *device)
{
    for (DeviceModule *module = device->modules, *next; module; module = next) {
        next = module->next;
        for (DeviceKernel *kernel = module->kernels, *following; kernel; kernel = following) {
            following = kernel->next;
            free(kernel);
        }
        if (device->backend->unload)
            device->backend->unload(module);
        free(module);
    }
}
