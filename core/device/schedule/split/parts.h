#pragma once

#include "core/device/schedule/split/plan.h"

/* Whether the construct's clauses allow it to become several. */
bool can_carry_out(SplitPlan *plan);

/* Replaces the construct with an acc.data that holds its clauses, around a construct for each
 * piece.
 */
Launches carry_out_split(SplitPlan *plan);

/* Whether the ops need more than one thread. */
bool needs_threads(const Scheduler *scheduler, Op *first, const Op *last);
