#include "client/flang/repair/repairs.h"

typedef void Repair(Source *source);

static void apply(Source *source, Repair *const repairs[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned edits = source->edits;
        repairs[i](source);
        if (source->edits != edits && !outline(source))
            die("a repair of the source has broken its constructs");
    }
}

void repair_evident_faults(Source *source)
{
    static Repair *const repairs[] = {
        repair_self,
        repair_routine_names,
        repair_concurrent_loops,
        repair_loose_nests,
        repair_strides,
        repair_declare_in_block,
        repair_bare_data,
        repair_hiding_names,
        repair_cray_pointees,
        repair_entries,
        repair_branches_from_data,
    };
    apply(source, repairs, COUNT_OF(repairs));
}

void repair_refusals(Source *source)
{
    static Repair *const repairs[] = {
        repair_default_none,   repair_hiding_modules,   repair_declare_in_procedure,
        repair_atomics,        repair_loop_variables,   repair_clause_items,
        repair_private_copies, repair_loops_in_kernels,
    };
    apply(source, repairs, COUNT_OF(repairs));
    repair_evident_faults(source);
}
