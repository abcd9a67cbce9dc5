/* Checks a module against its ops' tables, their dialects' hooks, and the rules of SSA. */
#pragma once

#include "core/ir/report.h"

typedef enum VerifyRun {
    VERIFY_PARSED = 1,   /* the parser has checked each op's shape */
    VERIFY_AFTER_PASSES, /* the slots of an op that has not changed need no second look */
} VerifyRun;

/* Reports faults until the context's limit. A module gets each run at most once. */
bool verify_ir(Context *context, Arena *scratch, Op *module, VerifyRun run);

/* For the hooks of dialects. A hook runs after the op's table entry, the contents of its regions
 * and its earlier hooks have passed. */

/* That a branch passes what the block takes. */
bool verify_successor_operands(Context *context, const Op *op, uint32_t successor, Uses operands);
/* That `sizes` deals `total` operands to `groups` groups. */
bool verify_segment_sizes(Context *context, const Op *op, const Attr *sizes, uint32_t groups,
                          uint32_t total);
/* That the values have these types. `what` names them, as in "yielded values". */
bool verify_types(Context *context, const Op *op, const char *what, Uses values, Types types);
