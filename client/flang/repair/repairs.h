/* The one home of the repairs that a source needs because flang 22 refuses it, or mistranslates it
 * and leaves no trace in the IR. Each does nothing to a source that has had it, and a test in
 * tests/ir/flang shows its fault in bare flang. */
#pragma once

#include "client/flang/repair/edit.h"
#include "client/flang/repair/text.h"

/* repairs.c */

/* Takes the source as the user wrote it, and spoils it. */
bool may_have_faults(Source *trial);

/* These take an outlined source. They return false if it is so no longer, for it was no Fortran.
 * The first makes the repairs for which the text alone shows the need, the second those that need
 * the `failure` of the source, and the third those that need its `symbols` too. */
bool repair_evident_faults(Source *source);
bool repair_complaints(Source *source);
bool repair_refusals(Source *source);

/* plain.c: whether a source with no directives, as the user wrote it, may need a repair of its text
 * or its IR. It reads the module files on `search_path` that the source uses. */
bool has_plain_faults(Original *trial, const Words *search_path, bool is_optimized);

/* extensions.c: the `intrinsic` in a USE of one of our modules, or NULL. */
Token *intrinsic_nature(Statement *use);

/* Evident faults */
void repair_intrinsic_modules(Source *source); /* extensions.c */
void repair_concurrent_loops(Source *source);  /* concurrent.c */
void repair_loose_nests(Source *source);       /* loops.c */
void repair_hiding_names(Source *source);      /* names.c */
void repair_declare_in_block(Source *source);  /* data.c */
void repair_bare_data(Source *source);
void repair_strides(Source *source);            /* strides.c */
void repair_branches_from_data(Source *source); /* branches.c */
void repair_branches_from_loops(Source *source);
void repair_self(Source *source); /* directives.c */
void repair_entries(Source *source);
void repair_routine_names(Source *source);
void repair_cray_pointees(Source *source);     /* stand_ins.c */
void look_for_private_strings(Source *source); /* private.c */

/* Complaints */
void repair_extensions(Source *source);       /* extensions.c */
void repair_loose_directives(Source *source); /* lenient.c */
void repair_triangular_nests(Source *source); /* loops.c */

/* Refusals */
void repair_default_none(Source *source);         /* default_none.c */
void repair_hiding_modules(Source *source);       /* names.c */
void repair_declare_in_procedure(Source *source); /* data.c */
void repair_atomics(Source *source);              /* atomic.c */
void repair_private_copies(Source *source);       /* private.c */
void repair_clause_items(Source *source);         /* stand_ins.c */
void repair_localities(Source *source);
void repair_loop_variables(Source *source);   /* loops.c */
void repair_loops_in_kernels(Source *source); /* branches.c */
