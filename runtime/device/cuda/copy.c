/* NVIDIA GPUs: copies. The driver may wait for the stream before it copies pageable memory, so
 * copies pass through pinned memory, a piece at a time. The runs of a section lie side by side
 * there, and a kernel moves them to or from their places on the GPU.
 *
 * In a queue, the host's half of a piece is a function that the stream calls in its turn. So one
 * buffer serves every piece, and nothing waits. In the default stream the caller does that half:
 * at once for an upload, and for all downloads together when it finishes the stream. */
#include <stdlib.h>

#include "runtime/device/cuda/gpu.h"

enum {
    STAGE_BYTES = 4 << 20,
    STAGE_ALIGNMENT = 16,
    /* Where the host waits anyway, the driver does better with a larger run: it overlaps the two
     * halves. */
    MOST_STAGED_RUN = 1 << 20,
    PACK_THREADS = 256,
};

__asm__(".pushsection .rodata\n"
        "pack_ptx: .incbin \"" PACK_FILE "\"\n"
        ".byte 0\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char pack_ptx[];

/* The two halves have the same place in the stage. */
typedef struct Piece {
    struct Piece *next;
    Packing host, device;
    char value[]; /* the host's bytes, if they had to be read early */
} Piece;

static bool load_pack_kernel(Gpu *gpu)
{
    pthread_mutex_lock(&gpu->code_lock);
    bool is_loaded =
        gpu->pack ||
        ((gpu->pack_module || acckiln_gpu_load_bytes(&gpu->base, &gpu->pack_module, pack_ptx)) &&
         CUDA_CALL(cuModuleGetFunction, &gpu->pack, gpu->pack_module, "acckiln_pack_on_gpu"));
    pthread_mutex_unlock(&gpu->code_lock);
    return is_loaded;
}

/* With unified addressing, the kernel reaches pinned memory by the host's address. */
static bool launch_pack_kernel(const Gpu *gpu, Packing *half, CudaStream stream)
{
    const CopyLayout *layout = &half->layout;
    size_t bits = (uintptr_t)layout->start | layout->size;
    for (int i = 0; i < COPY_RANK; i++)
        bits |= layout->pitches[i];
    size_t unit = bits % 8 == 0 ? 8 : bits % 4 == 0 ? 4 : 1;
    unsigned gangs = (unsigned)((half->count / unit + PACK_THREADS - 1) / PACK_THREADS);
    void *arguments[] = {half, &unit};
    return CUDA_CALL(cuLaunchKernel, gpu->pack, gangs, 1, 1, PACK_THREADS, 1, 1, 0, stream,
                     arguments, NULL);
}

static CudaAddress start_of(const Packing *half)
{
    return (uintptr_t)layout_address(&half->layout, half->first);
}

static bool start_device_half(const Gpu *gpu, Packing half, CudaStream stream)
{
    if (layout_has_gaps(&half.layout))
        return launch_pack_kernel(gpu, &half, stream);
    if (half.unpacks)
        return CUDA_CALL(cuMemcpyHtoDAsync, start_of(&half), half.packed, half.count, stream);
    return CUDA_CALL(cuMemcpyDtoHAsync, half.packed, start_of(&half), half.count, stream);
}

static Piece *keep(const Piece *piece, bool with_value)
{
    size_t size = with_value ? piece->host.count : 0;
    Piece *kept = acckiln_zeroed(sizeof *kept + size);
    if (kept)
        *kept = *piece;
    if (kept && with_value) {
        acckiln_pack(&(Packing){piece->host.layout, piece->host.first, size, kept->value, false});
        kept->host.layout = layout_of_bytes(kept->value, size);
        kept->host.first = 0;
    }
    return kept;
}

static void end_host_half(void *piece)
{
    acckiln_pack(&((Piece *)piece)->host);
    free(piece);
}

/* Queues */

static bool queue_host_half(const Piece *piece, bool is_value, CudaStream stream)
{
    Piece *kept = keep(piece, is_value);
    if (kept && CUDA_CALL(cuLaunchHostFunc, stream, end_host_half, kept))
        return true;
    free(kept);
    return false;
}

static bool queue_piece(const Gpu *gpu, GpuQueue *queue, Piece piece, CopyKind kind)
{
    CudaStream stream = queue->base.stream;
    piece.host.packed = piece.device.packed = queue->stage.buffer;
    if (kind == COPY_TO_HOST)
        return start_device_half(gpu, piece.device, stream) &&
               queue_host_half(&piece, false, stream);
    return queue_host_half(&piece, kind == COPY_VALUE_TO_DEVICE, stream) &&
           start_device_half(gpu, piece.device, stream);
}

/* The default stream. The caller holds its stage's lock. */

/* The driver's plain download returns when it is done, so the last one is the wait too. */
static bool download_and_wait(const Gpu *gpu)
{
    for (const Piece *piece = gpu->stage.first_download; piece; piece = piece->next) {
        const Packing *half = &piece->device;
        if (!piece->next && !layout_has_gaps(&half->layout))
            return CUDA_CALL(cuMemcpyDtoH, half->packed, start_of(half), half->count);
        if (!start_device_half(gpu, *half, NULL))
            return false;
    }
    return CUDA_CALL(cuStreamSynchronize, NULL);
}

static bool empty_stage(Gpu *gpu)
{
    bool has_come = download_and_wait(gpu);
    for (Piece *piece; (piece = gpu->stage.first_download); free(piece)) {
        gpu->stage.first_download = piece->next;
        if (has_come)
            acckiln_pack(&piece->host);
    }
    gpu->stage.used = 0;
    return has_come;
}

static bool stage_piece(Gpu *gpu, Piece piece, CopyKind kind)
{
    Stage *stage = &gpu->stage;
    if (piece.host.count > STAGE_BYTES - stage->used && !empty_stage(gpu))
        return false;
    piece.host.packed = piece.device.packed = stage->buffer + stage->used;
    stage->used += (piece.host.count + STAGE_ALIGNMENT - 1) / STAGE_ALIGNMENT * STAGE_ALIGNMENT;
    if (kind != COPY_TO_HOST) {
        acckiln_pack(&piece.host);
        return start_device_half(gpu, piece.device, NULL);
    }
    Piece *kept = keep(&piece, false);
    if (!kept)
        return false;
    *(stage->first_download ? &stage->last_download->next : &stage->first_download) = kept;
    stage->last_download = kept;
    return true;
}

/* Both have finished with the host's memory when they return. */
static bool copy_directly(const LaidOutCopy *copy)
{
    size_t size = layout_bytes(&copy->to);
    if (copy->kind == COPY_TO_HOST)
        return CUDA_CALL(cuMemcpyDtoH, copy->to.start, (uintptr_t)copy->from.start, size);
    return CUDA_CALL(cuMemcpyHtoD, (uintptr_t)copy->to.start, copy->from.start, size);
}

/* Any stream */

static bool copy_on_device(const LaidOutCopy *copy, CudaStream stream)
{
    for (size_t byte = 0; byte < layout_bytes(&copy->to); byte += copy->to.size)
        if (!CUDA_CALL(cuMemcpyDtoDAsync, (uintptr_t)layout_address(&copy->to, byte),
                       (uintptr_t)layout_address(&copy->from, byte), copy->to.size, stream))
            return false;
    return true;
}

static bool copy_in_pieces(Gpu *gpu, GpuQueue *queue, const LaidOutCopy *copy)
{
    bool is_back = copy->kind == COPY_TO_HOST;
    size_t total = layout_bytes(&copy->to);
    for (size_t first = 0; first < total; first += STAGE_BYTES) {
        size_t count = total - first < STAGE_BYTES ? total - first : STAGE_BYTES;
        Packing to = {copy->to, first, count, NULL, true};
        Packing from = {copy->from, first, count, NULL, false};
        Piece piece = {.host = is_back ? to : from, .device = is_back ? from : to};
        if (queue ? !queue_piece(gpu, queue, piece, copy->kind)
                  : !stage_piece(gpu, piece, copy->kind))
            return false;
    }
    return true;
}

static bool copy_locked(Gpu *gpu, GpuQueue *queue, Stage *stage, const LaidOutCopy *copy)
{
    bool is_direct = !queue && layout_bytes(&copy->to) > MOST_STAGED_RUN &&
                     !layout_has_gaps(&copy->to) && !layout_has_gaps(&copy->from);
    /* Nothing may overtake the downloads that have been put off. */
    if (stage->first_download && (copy->kind != COPY_TO_HOST || is_direct) && !empty_stage(gpu))
        return false;
    if (copy->kind == COPY_ON_DEVICE)
        return copy_on_device(copy, gpu_stream((DeviceQueue *)queue));
    if (is_direct)
        return copy_directly(copy);
    return (stage->buffer || CUDA_CALL(cuMemAllocHost, (void **)&stage->buffer, STAGE_BYTES)) &&
           copy_in_pieces(gpu, queue, copy);
}

bool acckiln_gpu_copy(Device *device, DeviceQueue *base, const LaidOutCopy *copy)
{
    Gpu *gpu = (Gpu *)device;
    GpuQueue *queue = (GpuQueue *)base;
    bool packs = copy->kind != COPY_ON_DEVICE &&
                 layout_has_gaps(copy->kind == COPY_TO_HOST ? &copy->from : &copy->to);
    if (!acckiln_gpu_enter(device) || (packs && !load_pack_kernel(gpu)))
        return false;
    Stage *stage = queue ? &queue->stage : &gpu->stage;
    pthread_mutex_lock(&stage->lock);
    bool has_started = copy_locked(gpu, queue, stage, copy);
    pthread_mutex_unlock(&stage->lock);
    return has_started;
}

bool acckiln_gpu_finish(Device *device, DeviceQueue *queue)
{
    Gpu *gpu = (Gpu *)device;
    if (!acckiln_gpu_enter(device))
        return false;
    if (queue)
        return CUDA_CALL(cuStreamSynchronize, queue->stream);
    pthread_mutex_lock(&gpu->stage.lock);
    bool has_finished = empty_stage(gpu);
    pthread_mutex_unlock(&gpu->stage.lock);
    return has_finished;
}

void acckiln_gpu_drop_stage(Stage *stage)
{
    if (stage->buffer)
        acckiln_cuda.cuMemFreeHost(stage->buffer);
    pthread_mutex_destroy(&stage->lock);
}
