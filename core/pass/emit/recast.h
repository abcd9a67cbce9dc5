/* Makes an op from the parts of another, of the same kind or a related one. */
#pragma once

#include "core/ir/builder.h"

/* Builds an op with the operands and attributes of `model` for which it has a slot of the same
 * name. Its regions are empty, and it has no discardable attributes. */
Op *build_like(Builder *builder, OpCode code, const Op *model, Types results);

/* Makes a parallel construct have one gang of one worker of one lane, on every device. */
void give_one_thread(Context *context, Op *parallel);
