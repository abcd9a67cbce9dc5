/* How much memory a value of a type takes. */
#pragma once

#include "core/ir/op.h"

enum {
    MOST_STACK_BYTES = 32 << 10 /* of a private copy that is not on the heap */
};

/* Exact for scalars and arrays of them, and otherwise no less than the truth. Anything above `most`
 * once that is passed, or if the type does not say. `most` is below 2^31. */
int64_t storage_bytes(const Type *type, int64_t most);
