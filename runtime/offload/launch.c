#include <string.h>

#include "runtime/offload/output.h"
#include "runtime/offload/trace.h"
#include "runtime/offload/unit.h"

_Static_assert(sizeof(LaunchRequest) == 8 * SHAPE_WORDS, "compiled code writes a LaunchRequest");

static DeviceKernel *prepare(Directive *copies, const Unit *unit, int64_t number, bool *prints)
{
    const KernelEntry *entry = &unit->kernels.items[number];
    pthread_mutex_lock(&copies->accelerator->lock);
    LoadedUnit *loaded = acckiln_load_unit(copies->site, copies->accelerator, unit);
    if (!loaded->kernels[number])
        loaded->kernels[number] = acckiln_module_kernel(loaded->module->handle, &entry->info);
    DeviceKernel *kernel = loaded->kernels[number];
    acckiln_check(copies->site, kernel);
    *prints = loaded->module->prints;
    if (entry->flags & KERNEL_USES_GLOBALS)
        acckiln_bind_globals(loaded->module, copies, entry->flags & KERNEL_LEAVES_FILE);
    acckiln_update_bindings(copies->site, copies->accelerator, loaded->module);
    pthread_mutex_unlock(&copies->accelerator->lock);
    return kernel;
}

/* The host may use such globals as soon as the launch returns, async or not. */
static void copy_globals_back(const Directive *directive, Directive *copies)
{
    if (directive->queue)
        acckiln_check(directive->site, acckiln_queue_wait(NULL, directive->queue->handle));
    pthread_mutex_lock(&copies->accelerator->lock);
    acckiln_exit_locked(copies);
    pthread_mutex_unlock(&copies->accelerator->lock);
}

void acckiln_launch(Directive *directive, Unit **unit, int64_t kernel, const uint64_t *words)
{
    Site site = directive->site;
    if (!directive->accelerator)
        acckiln_fail(site, "the current device changed during a compute construct");
    Directive copies = {.site = site, .accelerator = directive->accelerator};
    bool prints;
    DeviceKernel *handle = prepare(&copies, *unit, kernel, &prints);
    LaunchRequest request;
    memcpy(&request, words, sizeof request);

    if (prints)
        acckiln_output_may_start(copies.accelerator, directive->queue);
    uint64_t start = acckiln_trace_start();
    acckiln_check(site, acckiln_kernel_launch(handle, queue_handle(directive->queue), &request,
                                              words + SHAPE_WORDS));
    if (start)
        acckiln_trace(&(Event){site, EVENT_LAUNCH, (*unit)->kernels.items[kernel].info.name,
                               directive->queue, start,
                               .grid = acckiln_kernel_grid(handle, &request)});
    if (prints)
        acckiln_output_has_started(site, copies.accelerator, directive->queue);
    if (copies.first)
        copy_globals_back(directive, &copies);
}
