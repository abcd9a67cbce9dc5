/* What a loop does not change, and how to have it before the loop starts. */
#pragma once

#include "core/device/schedule/analysis/linear.h"
#include "core/ir/builder.h"

/* Whether emit_steady can work the value out, given the loop's own variables. */
bool can_precede_loop(LoopView *view, Value *value);
/* Whether it can with none, and the loop does not change the result. */
bool is_steady_term(LoopView *view, Term term);

/* Whether the op picks one number or logical from an array whose address is steady. */
bool is_element_of_steady_array(LoopView *view, Op *op);
/* Takes two such ops. */
bool are_of_one_array(LoopView *view, const Op *element, const Op *other);

/* Repeats the ops of the value at the builder. `copies` may give the loop's variables values. */
Value *emit_steady(LoopView *view, Builder *builder, Value *value, Map *copies);

/* A loop with no trips reads nothing, not even a descriptor. */
Value *emit_has_trips(Builder *builder, const Op *loop);
