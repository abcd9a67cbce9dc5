/* Opens and closes devices. Their records last, so a pointer to one never dangles. */
#include "runtime/offload/accelerator.h"

#include <string.h>

#include "runtime/offload/output.h"
#include "runtime/offload/present.h"
#include "runtime/offload/trace.h"
#include "runtime/offload/unit.h"

static _Atomic(Accelerator *) accelerators[DEVICE_EMULATED + 1][MAX_GPUS];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static Accelerator *record_of(Selection selection)
{
    DeviceKind kind = selection_kind(selection);
    int number = selection_number(selection);
    if (!accelerators[kind][number]) {
        pthread_mutex_lock(&table_lock);
        if (!accelerators[kind][number]) {
            Accelerator *accelerator = acckiln_new(sizeof *accelerator);
            accelerator->kind = kind;
            accelerator->number = number;
            pthread_mutex_init(&accelerator->lock, NULL);
            accelerators[kind][number] = accelerator;
        }
        pthread_mutex_unlock(&table_lock);
    }
    return accelerators[kind][number];
}

_Thread_local bool acckiln_is_in_series;

Accelerator *acckiln_accelerator(Site site, Selection selection)
{
    if (is_on_host(selection))
        return NULL;
    Accelerator *accelerator = record_of(selection);
    if (!acckiln_is_in_series)
        acckiln_device_doubt_current();
    if (accelerator->device)
        return accelerator;
    pthread_mutex_lock(&accelerator->lock);
    if (!accelerator->device) {
        acckiln_trace_prepare(site);
        Device *device = acckiln_device_open(accelerator->kind, accelerator->number);
        acckiln_check(site, device);
        acckiln_expect_units(site, device);
        accelerator->device = device;
        acckiln_map_declared(site, accelerator);
    }
    pthread_mutex_unlock(&accelerator->lock);
    return accelerator;
}

void acckiln_make_current(Site site)
{
    Selection selection = acckiln_selection(site);
    if (selection.type == acc_device_nvidia)
        acckiln_check(site, acckiln_device_make_current(DEVICE_NVIDIA, selection.number));
}

static void close_device(Site site, Selection selection)
{
    if (is_on_host(selection))
        return;
    Accelerator *accelerator = record_of(selection);
    pthread_mutex_lock(&accelerator->lock);
    if (accelerator->device) {
        acckiln_device_doubt_current();
        acckiln_await_users(site, NULL, accelerator, UINT64_MAX, UINT64_MAX);
        acckiln_flush_output(site, accelerator);
        accelerator->output = NULL;
        accelerator->printing_queues = 0;
        acckiln_forget_mappings(accelerator);
        acckiln_forget_declared(accelerator);
        acckiln_forget_units(accelerator);
        acckiln_device_close(accelerator->device);
        accelerator->device = NULL;
        accelerator->closings++;
        memset(accelerator->queues, 0, sizeof accelerator->queues);
    }
    pthread_mutex_unlock(&accelerator->lock);
}

void acckiln_close(Site site, Selection selection)
{
    close_device(site, selection);
    if (selection_number(selection) != selection_number(acckiln_selection(site)))
        acckiln_make_current(site);
}

void acckiln_close_all(Site site, Selection selection)
{
    int count =
        selection.type == acc_device_nvidia ? acckiln_count_devices(site, selection.type) : 1;
    for (selection.number = 0; selection.number < count; selection.number++)
        close_device(site, selection);
}
