/* flang says that the bounds of a DO do not overflow, but not those of an acc.loop. LLVM then
 * cannot tell that `do j = i, i + 1` makes two trips, and neither unrolls it nor vectorizes the
 * loop around it. Only a last constant term is marked, since the IR does not show -fwrapv. */
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"
#include "core/pass/repair/repair.h"

static void mark_exact(Context *context, Uses bounds)
{
    FOR_EACH_OPERAND (use, bounds) {
        Op *op = use->value->def;
        int64_t term;
        if ((op_is(op, OP_ARITH_ADDI) || op_is(op, OP_ARITH_SUBI)) && !use->value->uses->next &&
            constant_int(op->operands[1].value, &term))
            op_set_attr(op, SLOT_overflowFlags,
                        INTERN(context, .kind = KIND_ARITH_OVERFLOW, .value = ARITH_OVERFLOW_NSW));
    }
}

void repair_loop_bounds(Context *context, Op *construct)
{
    if (!is_flang_module(op_enclosing(construct, TRAIT_SYMBOL_TABLE)))
        return;
    FOR_EACH_NESTED_OP (op, construct) {
        if (!op_is(op, OP_ACC_LOOP))
            continue;
        mark_exact(context, op_operands(op, SLOT_lower));
        mark_exact(context, op_operands(op, SLOT_upper));
    }
}
