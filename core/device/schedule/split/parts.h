#pragma once

#include "core/device/schedule/split/plan.h"

/* Whether the construct's clauses allow it to become several. */
bool can_carry_out(SplitPlan *plan);

/* Replaces the construct with an acc.data that holds its clauses, around a construct for each
 * piece. */
Launches carry_out_split(SplitPlan *plan);

/* The same for `kernels` on the cores, where only its parallel loops become constructs. */
Launches split_in_place(SplitPlan *plan);

/* An acc.data with the construct's conditions and queues, these clauses, and an empty region. */
Op *build_data_like(Builder *builder, const Op *construct, Values clauses);

/* Whether the ops need more than one thread. */
bool needs_threads(const Scheduler *scheduler, Op *first, const Op *last);
