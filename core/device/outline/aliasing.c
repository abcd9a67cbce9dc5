/* Finds the parameters whose memory nothing else in a kernel reaches. Fortran promises that of a
 * variable that is neither a pointer nor a target. Knowing it saves barriers, keeps values in
 * registers, and lets a GPU load through its read-only cache. */
#include "core/device/outline/outline.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

static bool may_have_other_names(const Value *value)
{
    int64_t attrs = value->def ? op_attr_value(value->def, SLOT_fortran_attrs) : 0;
    return value->type->kind == KIND_FIR_PTR ||
           attrs & (FIR_VAR_ATTRS_POINTER | FIR_VAR_ATTRS_TARGET | FIR_VAR_ATTRS_VOLATILE |
                    FIR_VAR_ATTRS_CRAY_POINTEE);
}

/* What stands for the whole variable that the value is part of. */
static const void *variable_key(Context *context, const Outline *outline, Value *value,
                                bool *is_plain)
{
    bool is_declared = false;
    for (int step = 0; step < MAX_STORAGE_STEPS; step++) {
        *is_plain &= !may_have_other_names(value);
        is_declared |= op_is_declare(value->def);
        /* The members of a common block lie side by side. */
        if (op_is_declare(value->def) && op_operand(value->def, SLOT_storage)) {
            *is_plain &= !outline->kernel.calls_routines;
            return op_attr(value->def, SLOT_uniq_name);
        }
        Value *next = op_is(value->def, OP_ACC_USE_DEVICE) ? value->def->operands[0].value
                                                           : storage_outer(value);
        if (!next)
            break;
        value = next;
    }
    const Op *global =
        op_is(value->def, OP_FIR_ADDRESS_OF) ? symbol_used_by(context, value->def) : NULL;
    bool is_argument = !value->def && op_is_function(value_block(value)->region->op);
    *is_plain &= is_declared && (global ? !outline->kernel.calls_routines
                                        : is_argument || op_is(value->def, OP_FIR_ALLOCA));
    return global ? (const void *)global : value;
}

void find_distinct_parameters(Context *context, Arena *scratch, Outline *outline)
{
    Map first = {.arena = scratch};
    VEC_FOR_EACH (input, &outline->inputs) {
        if (!op_has(input->host->def, TRAIT_ACC_ENTRY))
            continue;
        Parameter *parameter = &outline->parameters.items[input->first_parameter];
        bool is_plain = true;
        void **slot = map_slot(&first, variable_key(context, outline, input->host, &is_plain));
        if (*slot)
            ((Parameter *)*slot)->is_distinct = false;
        parameter->is_distinct = is_plain && !*slot;
        *slot = *slot ? *slot : parameter;
    }
}
