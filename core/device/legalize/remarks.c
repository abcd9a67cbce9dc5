/* Tells of the costs that the source does not show. The clauses are final by now. */
#include "core/device/kernel.h"
#include "core/device/legalize/legalizer.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/data_clause.h"

static void remark_on_clause(Context *context, const Op *entry)
{
    const Attr *name = op_attr(entry, SLOT_name);
    if (!op_attr_value(entry, SLOT_implicit) || !name || !name->str.size)
        return;
    bool goes_in = op_is(entry, OP_ACC_COPYIN), comes_out = data_exit_of(entry, OP_ACC_COPYOUT);
    if (goes_in || comes_out)
        report_at_op(context, SEVERITY_REMARK, entry, "implicit %s(%.*s), unless it is present",
                     !comes_out ? "copyin"
                     : goes_in  ? "copy"
                                : "copyout",
                     STR_ARGS(name->str));
}

void remark_on_launches(const Legalizer *legalizer)
{
    Context *context = legalizer->context;
    FOR_EACH_NESTED_OP (op, legalizer->host) {
        if (op_is(op, OP_ACC_COPYIN) || op_is(op, OP_ACC_CREATE))
            remark_on_clause(context, op);
        const Op *kernel = op_is(op, OP_ACCKILN_LAUNCH)
                               ? symbol_resolve(context, op, op_attr(op, SLOT_kernel))
                               : NULL;
        if (kernel && kernel_read(kernel).uses_heap)
            report_at_op(context, SEVERITY_REMARK, op,
                         "kernel '%.*s' may allocate from the device's heap, which is slow",
                         STR_ARGS(symbol_name(kernel)->str));
    }
}
