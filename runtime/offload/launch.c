#include <string.h>

#include "runtime/offload/output.h"
#include "runtime/offload/present.h"
#include "runtime/offload/tables.h"
#include "runtime/offload/trace.h"
#include "runtime/offload/unit.h"
#include "runtime/offload/workspaces.h"

_Static_assert(sizeof(LaunchRequest) == 8 * SHAPE_WORDS, "compiled code writes a LaunchRequest");

static DeviceKernel *prepare(Directive *copies, const Unit *unit, int64_t number, bool *prints)
{
    pthread_mutex_lock(&copies->accelerator->lock);
    LoadedUnit *loaded = acckiln_load_unit(copies->site, copies->accelerator, unit, number);
    *prints = loaded->module->prints;
    acckiln_bind_globals(&loaded->kernels[number], copies);
    acckiln_update_bindings(copies->site, copies->accelerator, loaded->module);
    pthread_mutex_unlock(&copies->accelerator->lock);
    return loaded->kernels[number].handle;
}

/* The host may use a global that comes back as soon as the launch returns, async or not. */
static void release_globals(Directive *copies)
{
    bool comes_back = false;
    FOR_EACH_CLAUSE (clause, copies)
        comes_back |= !!(clause->flags & CLAUSE_COPIES_OUT);
    pthread_mutex_lock(&copies->accelerator->lock);
    acckiln_exit_locked(copies);
    pthread_mutex_unlock(&copies->accelerator->lock);
    if (copies->queue && comes_back)
        acckiln_check(copies->site, acckiln_queue_wait(NULL, copies->queue->handle));
}

void acckiln_begin_series(Directive *directive)
{
    if (directive->accelerator && !directive->queue)
        acckiln_is_in_series = true;
}

void acckiln_end_series(Directive *directive)
{
    if (!directive->accelerator || directive->queue)
        return;
    acckiln_is_in_series = false;
    directive->has_launched = directive->must_finish = true;
    if (!directive->first)
        acckiln_finish(directive);
}

void acckiln_launch(Directive *directive, Unit **unit, int64_t kernel, uint64_t *words,
                    const char *table, ...)
{
    Site site = directive->site;
    if (!directive->accelerator)
        acckiln_fail(site, "the current device changed during a compute construct");
    TableReader reader = {.at = table};
    va_start(reader.given, table);
    acckiln_read_words(directive, &reader, words);
    va_end(reader.given);
    Directive copies = {
        .site = site, .accelerator = directive->accelerator, .queue = directive->queue};
    bool prints;
    DeviceKernel *handle = prepare(&copies, *unit, kernel, &prints);
    LaunchRequest request;
    memcpy(&request, words, sizeof request);
    const char *signature = (*unit)->kernels.items[kernel].signature;
    LaunchBuffers spaces =
        acckiln_workspaces_begin(directive, handle, signature, &request, words + SHAPE_WORDS);

    if (prints)
        acckiln_output_may_start(copies.accelerator, directive->queue);
    uint64_t start = acckiln_trace_start();
    /* A construct that has data of its own waits once, when it has copied that out. */
    directive->has_launched = true;
    bool can_wait_later = !prints && !start && !spaces.memory;
    directive->must_finish = directive->has_allocated && can_wait_later;
    bool waits_later = directive->must_finish || (acckiln_is_in_series && can_wait_later);
    acckiln_check(site, (waits_later ? acckiln_kernel_start : acckiln_kernel_launch)(
                            handle, queue_handle(directive->queue), &request, spaces.arguments));
    acckiln_workspaces_end(directive, spaces);
    if (start)
        acckiln_trace(&(Event){site, EVENT_LAUNCH, (*unit)->kernels.items[kernel].name,
                               directive->queue, start,
                               .grid = acckiln_kernel_grid(handle, &request)});
    if (prints)
        acckiln_output_has_started(site, copies.accelerator, directive->queue);
    if (copies.first)
        release_globals(&copies);
}
