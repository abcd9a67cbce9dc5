/* Messages of several parts, for writev and sendmsg. */
#pragma once

#include <sys/uio.h>

#include "core/base/str.h"

typedef struct Pieces {
    struct iovec *first;
    size_t count;
} Pieces;

static inline struct iovec part_of(const void *data, size_t size)
{
    return (struct iovec){(void *)data, size};
}

static inline struct iovec part_of_str(Str text)
{
    return part_of(text.data, text.size);
}

/* Drops the bytes that a partial write has sent. */
static inline void parts_advance(Pieces *parts, size_t sent)
{
    for (; parts->count && sent >= parts->first->iov_len; parts->first++, parts->count--)
        sent -= parts->first->iov_len;
    if (parts->count)
        *parts->first =
            part_of((char *)parts->first->iov_base + sent, parts->first->iov_len - sent);
}
