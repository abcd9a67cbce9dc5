/* The mock driver's streams, events and copies. Work is done as late as is allowed. A copy of
 * pageable memory holds up the host, as the driver's may. */
#include <string.h>

#include "tests/device/mock_internal.h"

typedef struct Work {
    struct Work *next;
    void *to;
    const void *from;
    size_t size;
    void (*function)(void *); /* which is given `to` */
    Object *awaited;          /* until it has done `size` items */
} Work;

_Thread_local bool mock_is_in_host_function;

static Object *stream_of(CudaStream stream)
{
    return stream ? mock_object(stream, STREAM) : &mock_context()->default_stream;
}

static CudaResult give(CudaStream handle, Work work)
{
    Object *stream = stream_of(handle);
    Work *kept = malloc(sizeof *kept);
    *kept = work;
    *(stream->first ? &stream->last->next : &stream->first) = kept;
    stream->last = kept;
    stream->given++;
    return CUDA_OK;
}

static void advance(Object *stream, unsigned long count)
{
    while (stream->done < count) {
        Work *work = stream->first;
        if (work->awaited)
            advance(work->awaited, work->size);
        if (work->from)
            memcpy(work->to, work->from, work->size);
        mock_is_in_host_function = true;
        if (work->function)
            work->function(work->to);
        mock_is_in_host_function = false;
        stream->first = work->next;
        stream->done++;
        free(work);
    }
}

static void note_wait(void)
{
    mock_cuda.host_waits++;
    mock_note_call("wait");
}

static CudaResult finish(CudaStream stream)
{
    note_wait();
    advance(stream_of(stream), stream_of(stream)->given);
    return mock_cuda.fault;
}

void mock_finish_all(void)
{
    advance(stream_of(NULL), stream_of(NULL)->given);
    for (Object *object = mock_objects(); object; object = object->next)
        if (object->kind == STREAM && object->gpu == mock_current_gpu())
            advance(object, object->given);
}

CudaResult mock_give_work(CudaStream stream)
{
    return give(stream, (Work){0});
}

void mock_queue_copy(CudaStream stream, void *to, const void *from, size_t size)
{
    give(stream, (Work){.to = to, .from = from, .size = size});
}

static CudaResult copy(CudaStream stream, void *to, const void *from, size_t size, bool waits)
{
    mock_queue_copy(stream, to, from, size);
    return waits ? finish(stream) : CUDA_OK;
}

CudaResult cuMemcpyHtoDAsync_v2(CudaAddress to, const void *from, size_t size, CudaStream stream)
{
    CALLED();
    return copy(stream, mock_bytes_at(to, size), from, size, !mock_is_pinned(from, size));
}

CudaResult cuMemcpyDtoHAsync_v2(void *to, CudaAddress from, size_t size, CudaStream stream)
{
    CALLED();
    return copy(stream, to, mock_bytes_at(from, size), size, !mock_is_pinned(to, size));
}

CudaResult cuMemcpyDtoDAsync_v2(CudaAddress to, CudaAddress from, size_t size, CudaStream stream)
{
    CALLED();
    return copy(stream, mock_bytes_at(to, size), mock_bytes_at(from, size), size, false);
}

/* It returns once the driver has its own copy of the bytes, which need not have arrived. */
CudaResult cuMemcpyHtoD_v2(CudaAddress to, const void *from, size_t size)
{
    CALLED();
    CudaResult result = finish(NULL);
    void *staged = memcpy(malloc(size), from, size);
    mock_queue_copy(NULL, mock_bytes_at(to, size), staged, size);
    give(NULL, (Work){.to = staged, .function = free});
    return result;
}

CudaResult cuMemcpyDtoH_v2(void *to, CudaAddress from, size_t size)
{
    CALLED();
    return copy(NULL, to, mock_bytes_at(from, size), size, true);
}

CudaResult cuLaunchHostFunc(CudaStream stream, void (*function)(void *), void *argument)
{
    CALLED();
    return give(stream, (Work){.to = argument, .function = function});
}

CudaResult cuCtxSynchronize(void)
{
    CALLED();
    note_wait();
    mock_finish_all();
    return mock_cuda.fault;
}

CudaResult cuStreamCreate(CudaStream *stream, unsigned flags)
{
    CALLED();
    REQUIRE(flags == CUDA_INDEPENDENT_STREAM);
    *stream = (CudaStream)mock_create(STREAM, 0);
    return CUDA_OK;
}

/* Another stream may be waiting for it. */
CudaResult cuStreamDestroy_v2(CudaStream stream)
{
    CALLED();
    mock_finish_all();
    return mock_destroy(stream, STREAM);
}

CudaResult cuStreamSynchronize(CudaStream stream)
{
    CALLED();
    return finish(stream);
}

/* Each question lets the stream take one step. */
CudaResult cuStreamQuery(CudaStream stream)
{
    CALLED();
    Object *object = mock_object(stream, STREAM);
    if (object->done == object->given)
        return mock_cuda.fault;
    advance(object, object->done + 1);
    return CUDA_NOT_READY;
}

CudaResult cuStreamWaitEvent(CudaStream stream, CudaEvent event, unsigned flags)
{
    CALLED();
    const Object *object = mock_object(event, EVENT);
    REQUIRE(flags == 0 && object->stream && object->stream != (Object *)stream);
    mock_cuda.stream_waits++;
    return give(stream, (Work){.awaited = object->stream, .size = object->given});
}

CudaResult cuEventCreate(CudaEvent *event, unsigned flags)
{
    CALLED();
    REQUIRE(flags == CUDA_UNTIMED_EVENT);
    *event = (CudaEvent)mock_create(EVENT, 0);
    return CUDA_OK;
}

CudaResult cuEventDestroy_v2(CudaEvent event)
{
    CALLED();
    return mock_destroy(event, EVENT);
}

CudaResult cuEventRecord(CudaEvent event, CudaStream stream)
{
    CALLED();
    Object *object = mock_object(event, EVENT);
    object->stream = mock_object(stream, STREAM);
    object->given = object->stream->given;
    return CUDA_OK;
}

CudaResult cuEventQuery(CudaEvent event)
{
    CALLED();
    const Object *object = mock_object(event, EVENT);
    return mock_object(object->stream, STREAM)->done >= object->given ? CUDA_OK : CUDA_NOT_READY;
}
