#include "storage/value.h"

#include <xxhash.h>

/* A miss waits for its result to be stored. */
enum {
    COMPRESSION_LEVEL = 1
};

static bool append_frame(ZSTD_CCtx *context, Blob *packed, Str plain)
{
    size_t size =
        ZSTD_compressCCtx(context, packed->data + packed->size, packed->capacity - packed->size,
                          plain.data, plain.size, COMPRESSION_LEVEL);
    return !ZSTD_isError(size) && blob_extend(packed, size);
}

Blob *value_pack(Str plain)
{
    const char *end = plain.data + plain.size, *divider = memrchr(plain.data, '\0', plain.size);
    Str head = str_between(plain.data, divider ? divider : end);
    Str tail = str_between(head.data + head.size, end);
    Blob *packed = blob_new(ZSTD_compressBound(head.size) + ZSTD_compressBound(tail.size));
    ZSTD_CCtx *context = ZSTD_createCCtx();
    bool is_whole = packed && context && append_frame(context, packed, head) &&
                    append_frame(context, packed, tail);
    ZSTD_freeCCtx(context);
    if (is_whole)
        return packed;
    blob_release(packed);
    return NULL;
}

bool value_is_packed(Str stored)
{
    return ZSTD_getFrameContentSize(stored.data, stored.size) != ZSTD_CONTENTSIZE_ERROR;
}

size_t value_first_frame_size(Str packed)
{
    return ZSTD_findFrameCompressedSize(packed.data, packed.size);
}

size_t value_plain_size(Str packed)
{
    size_t first = value_first_frame_size(packed);
    return ZSTD_getFrameContentSize(packed.data, first) +
           ZSTD_getFrameContentSize(packed.data + first, packed.size - first);
}

Blob *value_unpack(ZSTD_DCtx *context, Str packed)
{
    size_t size = value_plain_size(packed);
    Blob *plain = blob_new(size);
    if (plain && ZSTD_decompressDCtx(context, blob_extend(plain, size), size, packed.data,
                                     packed.size) == size)
        return plain;
    blob_release(plain);
    return NULL;
}

int64_t value_checksum(Str key, Str stored)
{
    XXH64_hash_t seed = XXH3_64bits(key.data, key.size);
    return (int64_t)(XXH3_64bits_withSeed(stored.data, stored.size, seed) >> 1);
}
