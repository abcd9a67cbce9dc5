/* Levels of parallelism as sets, and the clauses of acc.loop and constructs that name them. */
#pragma once

#include "core/ir/builder.h"

/* An outer level has a higher bit. */
typedef unsigned Levels;
enum {
    ON_VECTOR = 1,
    ON_WORKER = 2,
    ON_GANG = 4, /* dimension 1, and the next two bits are the others */
    ON_ANY_GANG = 4 | 8 | 16,
    ON_ANY_LEVEL = 31,
};

/* The levels that a loop may take inside, or around, loops that have these. */
static inline Levels levels_inside(Levels levels)
{
    return levels ? (levels & -levels) - 1 : ON_ANY_LEVEL;
}

static inline Levels levels_around(Levels levels)
{
    return levels ? ON_ANY_LEVEL & ~0U << (32 - __builtin_clz(levels)) : ON_ANY_LEVEL;
}

/* What a routine of this acc.par_level may use. */
Levels routine_levels(int64_t level);

/* Those that the loop's clauses name. */
Levels loop_levels(const Op *loop);

/* Makes the loop `independent` on these levels, or `seq` if there are none. Only `dim` and `static`
 * stay of the arguments. */
void loop_set_levels(Context *context, Op *loop, Levels levels);

/* `mode` is SLOT_seq, SLOT_independent or SLOT_auto_. Only `seq` takes the levels away. */
void loop_set_mode(Context *context, Op *loop, SlotName mode);

/* The size in `gang(static:)`, or NULL. With one, other loops may rely on which gang runs an
 * iteration. */
Value *loop_gang_chunk(const Op *loop);

/* The size in `gang(num:)`, `worker()` or `vector()`, or NULL. */
Value *loop_level_size(const Op *loop, Levels level);

/* `slot` is SLOT_num_gangs, SLOT_num_workers or SLOT_vector_length. */
void construct_set_size(Context *context, Op *construct, SlotName slot, Value *size);

/* Such as "gang, vector". */
const char *levels_text(Arena *arena, Levels levels);
