#include "client/flang/repair/repairs.h"

typedef void Repair(Source *source);

static bool apply(Source *source, Repair *const repairs[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned edits = source->edits;
        repairs[i](source);
        if (source->edits != edits && !outline(source))
            return false;
    }
    return true;
}

bool repair_evident_faults(Source *source)
{
    static Repair *const repairs[] = {
        repair_intrinsic_modules,
        repair_self,
        repair_routine_names,
        repair_concurrent_loops,
        repair_loose_nests,
        repair_branches_from_loops,
        repair_declare_in_block,
        repair_bare_data,
        repair_branches_from_data, /* after those that make or remove data constructs */
        repair_strides,            /* which adds to their ends */
        repair_cray_pointees,
        repair_hiding_names,
        repair_entries,
        look_for_private_strings,
    };
    return apply(source, repairs, COUNT_OF(repairs));
}

bool repair_complaints(Source *source)
{
    static Repair *const repairs[] = {repair_extensions, repair_loose_directives,
                                      repair_triangular_nests};
    return apply(source, repairs, COUNT_OF(repairs));
}

bool repair_refusals(Source *source)
{
    static Repair *const repairs[] = {
        repair_default_none, repair_hiding_modules, repair_declare_in_procedure,
        repair_atomics,      repair_loop_variables, repair_clause_items,
        repair_localities,   repair_private_copies, repair_loops_in_kernels,
    };
    return apply(source, repairs, COUNT_OF(repairs)) && repair_evident_faults(source);
}

bool may_have_faults(Source *trial)
{
    if (!outline(trial))
        return true;
    /* A macro may stand for the names of these. */
    FOR_EACH_STATEMENT (statement, trial)
        if (is_scope(statement) ? enclosing(statement, is_acc) != NULL
                                : is_compute(statement) && find_clause(statement, "self").name)
            return true;
    return !repair_evident_faults(trial) || trial->edits || trial->needs_symbols ||
           trial->has_error;
}
