/* Builds conditions and loops that can stand among the ops of any dialect, and hold any. */
#pragma once

#include "core/ir/builder.h"

/* Builds an scf.if or a fir.if, and moves the builder into it. `otherwise` are its results when the
 * condition is false. */
Op *branch_begin(Builder *builder, OpCode code, Value *condition, Values otherwise);

static inline Op *if_begin(Builder *builder, Value *condition, Values otherwise)
{
    return branch_begin(builder, OP_SCF_IF, condition, otherwise);
}

/* Moves the builder to the other side of one that has no results. */
void if_else(Builder *builder, Op *branch);
/* Moves the builder past it, and replaces each of `results` with the value that stands for it. */
void if_end(Builder *builder, Op *branch, Values results);

/* Builds an scf.for on indices, moves the builder into it, and returns its counter. */
Value *enter_counted_loop(Builder *builder, Value *from, Value *to, Value *by);

/* These end a block. */
void emit_jump(Builder *builder, Block *target, Values arguments);
void emit_branch(Builder *builder, Value *condition, Block *if_true, Block *if_false);

/* A loop of branches in an scf.execute_region. It needs no count of its trips, and so no division.
 */
typedef struct While {
    Op *op;
    Block *head;
} While;

/* Moves the builder to the loop's head, and replaces each of `carried` with its value there. */
While while_begin(Builder *builder, Values carried);
/* Leaves the loop unless the condition holds, and moves the builder to the body. */
void while_test(Builder *builder, While loop, Value *condition);
/* Takes the next trip's values. Moves the builder past the loop, and replaces them with the last.
 */
void while_end(Builder *builder, While loop, Values carried);
