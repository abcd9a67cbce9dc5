/* What the parts of acc-legalize-device share. A part that meets what it cannot handle calls
 * `refuse` and carries on, since the module is then thrown away. */
#pragma once

#include "core/device/arrays/expander.h"
#include "core/ir/report.h"

typedef struct Legalizer {
    Context *context;
    Arena *scratch;
    Op *module, *host;
    OpList ops;
    const char *listed_at; /* where the arena stood when `ops` was made */
    Expander expander;
    Map frames;           /* what is known of functions */
    Map interleaved;      /* an op that picks an element of such an array, to the stride */
    Map keeps_components; /* by function: see keeps_components_global */
    Map messages;         /* the text of an assertion, to its global */
    Str last_refusal;
    const Op *last_refused;
    bool failed, has_refused_precision;
} Legalizer;

/* Reports that device code cannot use `what`, such as "input or output". */
PRINTF_LIKE(3) void refuse(Legalizer *legalizer, const Op *op, const char *what, ...);

/* The module's pointer of this name, for the runtime to set. Each file that uses it defines it, and
 * the linker keeps one. */
Op *runtime_pointer(const Legalizer *legalizer, Attr *name, const Op *origin);

/* Rewrites one op, or leaves it. What it builds is not visited by the same stage. */
typedef void Rewrite(Legalizer *legalizer, Op *op);

Rewrite erase_unused, refuse_unsupported, move_temporary_to_stack, expand_fortran, expand_statement,
    expand_elemental, refuse_leftovers, legalize_polymorphism, place_storage, legalize_math,
    legalize_complex;

/* addresses.c and interleave.c */
Rewrite expand_address, interleave_copies;

static inline Type *vector_type(Context *context, Type *element, int64_t extent)
{
    return INTERN(context, .kind = KIND_FIR_ARRAY, .type = element, .ints = &extent,
                  .int_count = 1);
}

Rewrite expand_runtime_call;
/* Whether that leaves no call of this entry point of flang's runtime. */
bool is_expanded_entry(Str entry);

/* Finds the ops that free a temporary of flang's, which is given by its address or by that of its
 * descriptor. Returns false if there may be others. */
bool find_releases(Legalizer *legalizer, Value *temporary, OpList *releases);
/* Makes them free nothing. */
void cancel_releases(Legalizer *legalizer, const OpList *releases);

/* Erases the declarations, and the module's own functions and globals, that nothing uses. */
void prune_symbols(Legalizer *legalizer);

/* Whether the op, as it is before this pass, is likely to make its thread allocate from the heap.
 */
bool device_uses_heap(Op *op);

/* Makes device code reach variables through pointers, and gives each launch a clause for those that
 * its routines use and that no `declare` maps. Returns false after an error. */
bool link_globals(const Legalizer *legalizer);

/* Gives the address of each routine that a type may bind a variable, for the runtime to read. */
void export_bindings(const Legalizer *legalizer);

/* Reports the host's implicit copies, and the kernels that use the heap. */
void remark_on_launches(const Legalizer *legalizer);
