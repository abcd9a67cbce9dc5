#include "runtime/offload/output.h"

#include <stdio.h>
#include <string.h>

void (*_Atomic acckiln_write_statement)(const OutputLog *log, const OutputRecord *statement);

/* Launches share it. The log is emptied with it held alone, while no kernel can add to that. */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
/* Where this thread last launched a kernel that may print. */
static _Thread_local Accelerator *last_used;

static void write_log(OutputLog *log)
{
    uint64_t room = OUTPUT_LOG_BYTES - sizeof *log;
    uint64_t end = sizeof *log + (log->used < room ? log->used : room);
    log->used = 0;
    for (uint64_t offset = sizeof *log; offset + sizeof(OutputRecord) <= end;) {
        const OutputRecord *record = output_record(log, offset);
        if (!record->size)
            break;
        if (record->is_complete)
            acckiln_write_statement(log, record);
        offset += record->size;
    }
    if (log->lost)
        fprintf(stderr,
                "OpenACC warning: %llu output statements of device code are lost, because it "
                "printed more than %d MiB before the host waited\n",
                (unsigned long long)log->lost, OUTPUT_LOG_BYTES >> 20);
    memset(log, 0, end);
}

/* What a kernel prints before it stops tells why. */
static void write_last_words(void)
{
    if (last_used && last_used->output)
        write_log(last_used->output);
}

bool acckiln_connect_output(Site site, Accelerator *accelerator, DeviceModule *module)
{
    void *pointer =
        acckiln_write_statement ? acckiln_module_variable(module, OUTPUT_LOG_NAME) : NULL;
    if (!pointer)
        return false;
    OutputLog *log = acckiln_device_shared_memory(accelerator->device, OUTPUT_LOG_BYTES);
    DeviceCopy copy = {COPY_VALUE_TO_DEVICE, pointer, &log, .size = sizeof(void *)};
    acckiln_check(site, log && acckiln_device_copy(accelerator->device, NULL, &copy));
    accelerator->output = log;
    acckiln_before_failing = write_last_words;
    return true;
}

void acckiln_output_may_start(Accelerator *accelerator, const Queue *queue)
{
    pthread_rwlock_rdlock(&lock);
    last_used = accelerator;
    if (queue)
        accelerator->printing_queues |= (uint64_t)1 << queue->number;
}

void acckiln_output_has_started(Site site, Accelerator *accelerator, const Queue *queue)
{
    pthread_rwlock_unlock(&lock);
    if (!queue)
        acckiln_flush_output(site, accelerator);
}

void acckiln_flush_output(Site site, Accelerator *accelerator)
{
    OutputLog *log = accelerator ? accelerator->output : NULL;
    if (!log || !__atomic_load_n(&log->used, __ATOMIC_ACQUIRE))
        return;
    pthread_rwlock_wrlock(&lock);
    for (uint64_t mask = atomic_exchange(&accelerator->printing_queues, 0); mask; mask &= mask - 1)
        acckiln_check(site,
                      acckiln_queue_wait(NULL, accelerator->queues[__builtin_ctzll(mask)].handle));
    write_log(log);
    pthread_rwlock_unlock(&lock);
}
