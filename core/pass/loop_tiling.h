/* The rewrite behind acc-loop-tiling. */
#pragma once

#include "core/pass/pass.h"

enum {
    DEFAULT_TILE_SIZE = 32
};

/* Takes a loop with a `tile` clause, and makes it the element loop of a new loop over tiles. One
 * that cannot be tiled keeps its clause, with a warning. Returns false after an error. */
bool loop_tile(Pass *pass, Op *loop, int64_t default_size);
