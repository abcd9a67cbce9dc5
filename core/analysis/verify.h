/* Checks a module against its ops' tables, their dialects' hooks, and the rules of SSA. */
#pragma once

#include "core/ir/report.h"

/* Reports faults until the context's limit. The first call is for a module as it was parsed; later
 * ones take no second look at the slots of an op that has not changed. */
bool verify_ir(Context *context, Arena *scratch, Op *module);

/* For the hooks of dialects. A hook runs after the op's table entry, the contents of its regions
 * and its earlier hooks have passed. */

/* That a branch passes what the block takes. */
bool verify_successor_operands(Context *context, const Op *op, uint32_t successor, Uses operands);
/* That `sizes` deals `total` operands to `groups` groups. */
bool verify_segment_sizes(Context *context, const Op *op, const Attr *sizes, uint32_t groups,
                          uint32_t total);
/* That the values have these types. `what` names them, as in "yielded values". */
bool verify_types(Context *context, const Op *op, const char *what, Uses values, Types types);
