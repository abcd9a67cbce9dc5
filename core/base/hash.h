/* The hash of the core's tables. It is not collision resistant: a job's time limit bounds that. */
#pragma once

#include <stdint.h>

#include "core/base/str.h"

uint64_t hash_bytes(const void *data, size_t size, uint64_t seed);

static inline uint64_t hash_str(Str str)
{
    return hash_bytes(str.data, str.size, 0);
}
