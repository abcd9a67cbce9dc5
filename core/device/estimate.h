/* Works out on the host, before a construct, what a loop's bounds will be. It may be wrong, as when
 * the device has another value of a variable, but it reads only what is safe to read and never
 * divides. */
#pragma once

#include "core/ir/builder.h"
#include "core/memory/effects.h"

typedef struct Estimate {
    Builder *builder;
    const Effects *effects; /* of the construct */
    const Op *construct;
    Map copies;
    int steps_left;
} Estimate;

/* An i64 for all of the loop's dimensions together, or NULL if there is no estimate. */
Value *estimate_trips(Estimate *estimate, const Op *loop);
