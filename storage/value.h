/* A value as the file holds it: two zstd frames, divided before the value's last NUL, so that the
 * first can go to a client as it is. Functions that return a blob give NULL when memory has run
 * out. */
#pragma once

#include <zstd.h>

#include "storage/blob.h"
#include "storage/digest.h"

Blob *value_pack(Str plain);

/* False for a value of schema version 1, which is plain text. */
bool value_is_packed(Str stored);

/* These three take only what `value_pack` has made. */
size_t value_first_frame_size(Str packed);
size_t value_plain_size(Str packed);
Blob *value_unpack(ZSTD_DCtx *context, Str packed);

/* Covers the key too, so that a damaged index cannot lead to another entry's value. */
int64_t value_checksum(Str key, Str stored);
