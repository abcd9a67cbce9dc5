/* The induction variables of loops that threads share. */
#pragma once

#include "core/ir/builder.h"

/* Replaces one induction variable of an acc.loop with its value in a trip, an index that counts
 * from 0. What does not change between trips is built `outside`. */
void set_induction_variable(Builder *outside, Builder *builder, Arena *scratch, const Op *loop,
                            uint32_t dimension, Value *trip);
