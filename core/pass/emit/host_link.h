/* An internal procedure gets its host's variables in a tuple of addresses, which the host fills on
 * entry. So a call in a compute construct would bypass private copies, and hand a device the host's
 * addresses. Each such call gets a tuple of its own instead, filled from the variables by name, and
 * the rules for what a construct uses then apply to them. */
#pragma once

#include "core/pass/query/captures.h"

/* The construct's captures after that. A variable that only the procedure names stays shared: with
 * `for_device` a scalar gets a data clause, and otherwise its address stays as it was. */
Captures captures_with_host_variables(VisibleData *visible, Arena *scratch, Op *construct,
                                      bool for_device);

/* The same for the calls in a loop that is in no compute construct. */
void give_loop_own_links(Context *context, Arena *scratch, Op *loop);
