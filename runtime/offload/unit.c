/* Constructors register units. A device loads one when it first launches a kernel of it. */
#include "runtime/offload/unit.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/offload/output.h"
#include "runtime/offload/present.h"

/* The dynamic linker runs one constructor at a time, but other threads may be loading meanwhile. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    Unit **items;
    size_t count;
} units;
static struct {
    Section *items;
    size_t count;
} common_blocks;

void acckiln_add_unit(Unit **unit, const char *file, int64_t is_relocatable)
{
    *unit = acckiln_new(sizeof **unit);
    (*unit)->code = (UnitCode){.file = file, .is_relocatable = is_relocatable};
    pthread_mutex_lock(&lock);
    (*unit)->number = units.count;
    LIST_PUSH(&units, *unit);
    pthread_mutex_unlock(&lock);
}

void acckiln_add_images(Unit **unit, const char *table)
{
    while (*table) {
        const ImageHeader *header = (const ImageHeader *)table;
        pthread_mutex_lock(&lock);
        LIST_PUSH(&(*unit)->images, (CodeImage){header->arch, header + 1, header->size});
        (*unit)->code.images = (*unit)->images.items;
        (*unit)->code.image_count = (*unit)->images.count;
        pthread_mutex_unlock(&lock);
        acckiln_offer(strcmp(header->arch, "emu") == 0 ? DEVICE_EMULATED : DEVICE_NVIDIA);
        table += image_entry_size(header->size);
    }
}

void acckiln_add_kernel(Unit **unit, const char *name, const char *signature, int64_t flags)
{
    KernelInfo info = {name, signature, .combines = flags & KERNEL_COMBINES,
                       .uses_heap = flags & KERNEL_USES_HEAP};
    LIST_PUSH(&(*unit)->kernels, info);
}

void acckiln_import(const void *symbol)
{
    (void)symbol;
}

void acckiln_add_global(Unit **unit, const char *pointer, const char *name, int64_t flags,
                        void *address, int64_t size)
{
    LIST_PUSH(&(*unit)->globals, (Global){pointer, name, (uint32_t)flags, address, (size_t)size});
    pthread_mutex_lock(&lock);
    if (flags & CLAUSE_TAKES_PART)
        LIST_PUSH(&common_blocks, section_of_bytes(address, (size_t)size));
    pthread_mutex_unlock(&lock);
}

Section acckiln_linked_common_block(const Section *section)
{
    Section found = *section;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < common_blocks.count; i++)
        if (acckiln_section_contains(&common_blocks.items[i], &found))
            found = common_blocks.items[i];
    pthread_mutex_unlock(&lock);
    return found;
}

/* Loading */

void acckiln_expect_units(Site site, Device *device)
{
    bool is_ready = true;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; is_ready && i < units.count; i++)
        is_ready = acckiln_device_expect(device, &units.items[i]->code);
    pthread_mutex_unlock(&lock);
    acckiln_check(site, is_ready);
}

static void add_bindings(Module *module, const Unit *unit)
{
    for (size_t i = 0; i < unit->globals.count; i++) {
        const Global *global = &unit->globals.items[i];
        void *pointer = acckiln_module_variable(module->handle, global->pointer);
        for (size_t j = 0; pointer && j < module->bindings.count; j++)
            if (module->bindings.items[j].pointer == pointer)
                pointer = NULL;
        if (pointer)
            LIST_PUSH(
                &module->bindings,
                (Binding){global, pointer, .is_declared = acckiln_is_declared(global->address)});
    }
}

static bool is_linked_with(const Unit *unit, const Unit *other)
{
    return unit == other ||
           (unit->code.is_relocatable && other->code.is_relocatable && other->images.count);
}

static void load(Site site, Accelerator *accelerator, const Unit *unit)
{
    const UnitCode **codes = acckiln_resize(NULL, units.count, sizeof *codes);
    size_t count = 0;
    for (size_t i = 0; i < units.count; i++)
        if (is_linked_with(unit, units.items[i]))
            codes[count++] = &units.items[i]->code;
    Module *module = acckiln_new(sizeof *module);
    module->handle = acckiln_module_load(accelerator->device, codes, count);
    free(codes);
    acckiln_check(site, module->handle);
    module->prints = acckiln_connect_output(site, accelerator, module->handle);

    while (accelerator->units.count < units.count)
        LIST_PUSH(&accelerator->units, NULL);
    for (size_t i = 0; i < units.count; i++) {
        if (!is_linked_with(unit, units.items[i]))
            continue;
        LIST_PUSH(&module->units, units.items[i]);
        add_bindings(module, units.items[i]);
        acckiln_load_types(site, accelerator->device, module, units.items[i]);
        /* A library that was opened later is linked with units that have a module already. */
        LoadedUnit **loaded = &accelerator->units.items[i];
        if (*loaded)
            continue;
        size_t kernel_count = units.items[i]->kernels.count;
        *loaded = acckiln_new(sizeof **loaded + kernel_count * sizeof(LoadedKernel));
        **loaded = (LoadedUnit){module, kernel_count};
        module->users++;
    }
}

LoadedUnit *acckiln_load_unit(Site site, Accelerator *accelerator, const Unit *unit, int64_t kernel)
{
    LoadedUnit *loaded =
        unit->number < accelerator->units.count ? accelerator->units.items[unit->number] : NULL;
    if (loaded && loaded->kernels[kernel].handle)
        return loaded;
    KernelInfo info = unit->kernels.items[kernel];
    pthread_mutex_lock(&lock);
    if (!loaded)
        load(site, accelerator, unit);
    loaded = accelerator->units.items[unit->number];
    acckiln_find_reach(loaded->module, unit, &loaded->kernels[kernel], &info);
    pthread_mutex_unlock(&lock);
    loaded->kernels[kernel].handle = acckiln_module_kernel(loaded->module->handle, &info);
    acckiln_check(site, loaded->kernels[kernel].handle);
    return loaded;
}

void acckiln_forget_units(Accelerator *accelerator)
{
    while (accelerator->units.count) {
        LoadedUnit *loaded = accelerator->units.items[--accelerator->units.count];
        Module *module = loaded ? loaded->module : NULL;
        for (size_t i = 0; loaded && i < loaded->kernel_count; i++)
            free(loaded->kernels[i].globals.items);
        free(loaded);
        if (!module || --module->users)
            continue;
        for (size_t i = 0; i < module->bindings.count; i++)
            free(module->bindings.items[i].host_descriptor);
        free(module->bindings.items);
        free(module->versions.items);
        free(module->units.items);
        free(module);
    }
}
