/* What the files of this folder share. Each puts right one thing that flang 22's IR gets wrong or
 * leaves unsaid, and does nothing to IR that has had the repair or needs none. A test of the same
 * name in tests/ir/flang shows the fault, and so fails once flang no longer has it. */
#pragma once

#include "core/pass/pass.h"

/* self_condition.c */
void repair_self_condition(Context *context, Op *construct);

/* second_names.c */
void repair_second_names(Arena *scratch, Op *construct);

/* cray_pointees.c */
void repair_cray_pointees(Pass *pass, Op *construct);

/* external_routines.c */
void repair_external_routines(Pass *pass, Op *module);

/* loop_bounds.c */
void repair_loop_bounds(Context *context, Op *construct);

/* module_scalars.c: returns whether it has added constructs. */
bool repair_module_scalars(Pass *pass, Op *module);

/* saved_variables.c: takes the compute constructs, and the loops that are in none. */
void repair_saved_variables(Pass *pass, Op *module, OpList constructs);

/* rearrangements.c: takes any op of the host's code, and may replace it. Device code has an
 * expander of its own, so this is done with the host's fallback and not in `acc-repair-flang`. */
void repair_rearrangement(Context *context, Op *op);
