/* Where the condition of a `self` clause is a variable, flang converts its address to a truth
 * value, and not its content. */
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/repair/repair.h"

void repair_self_condition(Context *context, Op *construct)
{
    const Value *condition = op_operand(construct, SLOT_self_cond);
    if (!condition || !op_is(condition->def, OP_FIR_CONVERT))
        return;
    Use *converted = &condition->def->operands[0];
    Value *value = converted->value;
    if (fir_scalar_type(value->type)->kind != KIND_FIR_LOGICAL)
        return;
    Builder builder = builder_before(context, condition->def);
    while (fir_is_reference(value->type) || fir_is_box(value->type))
        value = fir_is_box(value->type) ? emit_box_address(&builder, value)
                                        : emit_load(&builder, value, value->type->type);
    use_set(converted, value);
}
