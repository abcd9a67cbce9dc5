#include "api/coding.h"

#include <limits.h>
#include <zstd.h>
#include <zstd_errors.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW = MAX_WBITS + 16, /* the 16 asks for gzip's wrapper */
    GZIP_MEMORY_LEVEL = 8,
    /* Of `zstd --long=31`. Only as much of a window is touched as the limit lets be written. */
    MAX_WINDOW_LOG = 31,
    FASTEST_LEVEL = 1,
    SCRATCH_SIZE = 64 << 10,
};

/* Where inflated bytes go: to the blob, and once that is full to a scratch buffer. */
typedef struct Sink {
    Blob *output;
    uint64_t size;
    char scratch[SCRATCH_SIZE];
} Sink;

const char *coding_name(Coding coding)
{
    static const char *const names[] = {[CODING_GZIP] = "gzip", [CODING_ZSTD] = "zstd"};
    return names[coding];
}

Coding coding_detect(Str bytes)
{
    return str_starts_with(bytes, STR("\x28\xb5\x2f\xfd")) ? CODING_ZSTD
           : str_starts_with(bytes, STR("\x1f\x8b"))       ? CODING_GZIP
                                                           : CODING_IDENTITY;
}

static ZSTD_outBuffer room_in(Sink *sink)
{
    if (sink->size >= sink->output->capacity)
        return (ZSTD_outBuffer){sink->scratch, sizeof sink->scratch, 0};
    return (ZSTD_outBuffer){sink->output->data + sink->size, sink->output->capacity - sink->size,
                            0};
}

static InflateStatus inflate_zstd(Str input, Sink *sink, uint64_t limit)
{
    unsigned long long declared = ZSTD_getFrameContentSize(input.data, input.size);
    if (declared < ZSTD_CONTENTSIZE_ERROR && declared > limit)
        return INFLATE_TOO_LARGE;
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        return INFLATE_OUT_OF_MEMORY;
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
    ZSTD_inBuffer in = {input.data, input.size, 0};
    size_t status;
    for (bool has_more = true; has_more;) {
        ZSTD_outBuffer out = room_in(sink);
        status = ZSTD_decompressStream(context, &out, &in);
        sink->size += out.pos;
        has_more = !ZSTD_isError(status) && sink->size <= limit &&
                   (in.pos < in.size || (status && out.pos == out.size));
    }
    ZSTD_freeDCtx(context);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return INFLATE_OUT_OF_MEMORY;
    return sink->size > limit ? INFLATE_TOO_LARGE : status ? INFLATE_DAMAGED : INFLATE_OK;
}

/* The limit on bodies keeps every size within zlib's 32 bits. */
static InflateStatus inflate_gzip(Str input, Sink *sink, uint64_t limit)
{
    z_stream stream = {.next_in = (const Bytef *)input.data, .avail_in = (uInt)input.size};
    int status = inflateInit2(&stream, GZIP_WINDOW);
    while (status == Z_OK && sink->size <= limit) {
        ZSTD_outBuffer out = room_in(sink);
        stream.next_out = out.dst;
        stream.avail_out = (uInt)out.size;
        status = inflate(&stream, Z_NO_FLUSH);
        sink->size += out.size - stream.avail_out;
        if (status == Z_STREAM_END && stream.avail_in)
            status = inflateReset(&stream); /* a file may have several members */
    }
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR)
        return INFLATE_OUT_OF_MEMORY;
    return sink->size > limit       ? INFLATE_TOO_LARGE
           : status == Z_STREAM_END ? INFLATE_OK
                                    : INFLATE_DAMAGED;
}

InflateStatus coding_inflate(Coding coding, Str input, Blob *output, uint64_t limit, uint64_t *size)
{
    Sink sink;
    sink.output = output;
    sink.size = 0;
    InflateStatus status =
        (coding == CODING_ZSTD ? inflate_zstd : inflate_gzip)(input, &sink, limit);
    *size = sink.size;
    output->size = sink.size < output->capacity ? sink.size : output->capacity;
    return status;
}

static Blob *deflate_zstd(Str input)
{
    Blob *output = blob_new(ZSTD_compressBound(input.size));
    if (!output)
        return NULL;
    output->size =
        ZSTD_compress(output->data, output->capacity, input.data, input.size, FASTEST_LEVEL);
    if (!ZSTD_isError(output->size))
        return output;
    blob_release(output);
    return NULL;
}

static Blob *deflate_gzip(Str input)
{
    z_stream stream = {.next_in = (const Bytef *)input.data, .avail_in = (uInt)input.size};
    if (input.size > INT_MAX || deflateInit2(&stream, FASTEST_LEVEL, Z_DEFLATED, GZIP_WINDOW,
                                             GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return NULL;
    Blob *output = blob_new(deflateBound(&stream, input.size));
    if (output) {
        stream.next_out = (Bytef *)output->data;
        stream.avail_out = (uInt)output->capacity;
        deflate(&stream, Z_FINISH); /* cannot fail within the bound */
        output->size = stream.total_out;
    }
    deflateEnd(&stream);
    return output;
}

Blob *coding_deflate(Coding coding, Str input)
{
    return coding == CODING_ZSTD ? deflate_zstd(input) : deflate_gzip(input);
}
