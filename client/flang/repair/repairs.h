/* The one home of the repairs that a source needs because flang 22 refuses it, or mistranslates it
 * and leaves no trace in the IR. Each does nothing to a source that has had it, and a test in
 * tests/ir/flang shows its fault in bare flang. */
#pragma once

#include "client/flang/repair/edit.h"

/* repairs.c. These take an outlined source, and leave it so. */

/* Makes the repairs for which the text alone shows the need. */
void repair_evident_faults(Source *source);
/* Makes those that need the `failure` and the `symbols` of the source. */
void repair_refusals(Source *source);

/* Evident faults */
void repair_concurrent_loops(Source *source); /* concurrent.c */
void repair_loose_nests(Source *source);      /* loops.c */
void repair_hiding_names(Source *source);     /* names.c */
void repair_declare_in_block(Source *source); /* data.c */
void repair_bare_data(Source *source);
void repair_strides(Source *source);            /* strides.c */
void repair_branches_from_data(Source *source); /* branches.c */
void repair_self(Source *source);               /* directives.c */
void repair_entries(Source *source);
void repair_routine_names(Source *source);
void repair_cray_pointees(Source *source); /* stand_ins.c */

/* Refusals */
void repair_default_none(Source *source);         /* default_none.c */
void repair_hiding_modules(Source *source);       /* names.c */
void repair_declare_in_procedure(Source *source); /* data.c */
void repair_atomics(Source *source);              /* atomic.c */
void repair_private_copies(Source *source);       /* private.c */
void repair_clause_items(Source *source);         /* stand_ins.c */
void repair_loop_variables(Source *source);       /* loops.c */
void repair_loops_in_kernels(Source *source);     /* branches.c */
