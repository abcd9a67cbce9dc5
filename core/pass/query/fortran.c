#include "core/pass/query/fortran.h"

#include "core/dialect/fir/types.h"

enum {
    MOST_COMPONENTS = 1000
};

bool op_is_plain_load(const Op *op)
{
    return op_is(op, OP_FIR_LOAD) && !fir_is_volatile(op->operands[0].value->type);
}

Op *declaration_of(Value *value)
{
    for (int step = 0; step < MAX_NESTING && op_has(value->def, TRAIT_ACC_ENTRY); step++)
        value = value->def->operands[0].value;
    return op_is_declare(value->def) ? value->def : NULL;
}

/* Without HLFIR, an optional array's descriptor is made after its declaration, if it is present. */
static bool is_optional(Value *value)
{
    const Op *declare = declaration_of(value);
    if (declare)
        return op_attr_value(declare, SLOT_fortran_attrs) & FIR_VAR_ATTRS_OPTIONAL;
    return op_is(value->def, OP_FIR_IF) &&
           op_is(value->def->operands[0].value->def, OP_FIR_IS_PRESENT);
}

bool variable_of(Value *value, Variable *variable)
{
    Op *declare = op_is_declare(value->def) ? value->def : NULL;
    *variable = (Variable){.value = declare ? op_result(declare, 0) : value, .declare = declare};
    Type *type = variable->value->type;
    if (!fir_is_reference(type) && !fir_is_box(type))
        return false;

    variable->resizable = fir_is_box_address(type);
    type = variable->resizable ? type->type : type;
    variable->boxed = fir_is_box(type);
    variable->polymorphic = type->kind == KIND_FIR_CLASS;
    type = type->type;
    /* OpenMP's private arrays are descriptors in memory too, and like pointers own nothing. */
    variable->is_pointer = variable->boxed && (type->kind == KIND_FIR_PTR ||
                                               (variable->resizable && !fir_is_reference(type)));
    variable->stored = variable->boxed && fir_is_reference(type) ? type->type : type;
    variable->array = variable->stored->kind == KIND_FIR_ARRAY ? variable->stored : NULL;
    variable->element = variable->array ? variable->array->type : variable->stored;
    variable->optional = is_optional(value);
    return true;
}

bool is_fortran_scalar(const Type *type)
{
    return type->kind == KIND_INTEGER_TYPE || type->kind == KIND_INDEX_TYPE ||
           type->kind == KIND_FLOAT_TYPE || type->kind == KIND_COMPLEX_TYPE ||
           type->kind == KIND_FIR_LOGICAL;
}

static bool find_component(const Type *record, uint32_t kind, int *steps_left)
{
    for (uint32_t i = 0; record->kind == KIND_FIR_TYPE && i < fir_field_count(record); i++) {
        Type *field = fir_field(record, i).type;
        if (--*steps_left < 0 || (fir_is_box(field) && field->type->kind == kind))
            return true;
        bool is_pointer = fir_is_box(field) && field->type->kind == KIND_FIR_PTR;
        if (!is_pointer && find_component(fir_scalar_type(field), kind, steps_left))
            return true;
    }
    return false;
}

bool may_have_component(Type *type, uint32_t kind)
{
    return find_component(fir_scalar_type(type), kind, &(int){MOST_COMPONENTS});
}

bool may_hold_pointer(Type *type)
{
    bool is_held = fir_is_box_address(type);
    return (is_held && type->type->type->kind != KIND_FIR_HEAP) ||
           (is_held ? type->type : type)->kind == KIND_FIR_CLASS ||
           may_have_component(type, KIND_FIR_PTR) ||
           fir_scalar_type(type)->kind == KIND_NONE_TYPE || is_host_link(type);
}

bool yields_target(const Op *yield)
{
    const Op *parent = op_parent(yield);
    return op_is(parent, OP_HLFIR_ELEMENTAL_ADDR) ||
           yield->block->region == op_named_region(parent, SLOT_lhs_region);
}

Value *strip_address_casts(Value *value)
{
    while (op_is(value->def, OP_FIR_BOX_ADDR) || op_is(value->def, OP_FIR_CONVERT))
        value = value->def->operands[0].value;
    return value;
}

bool declares_same_variable(const Op *declare, const Op *other)
{
    if (!other || declare->info != other->info ||
        op_attr(declare, SLOT_uniq_name) != op_attr(other, SLOT_uniq_name))
        return false;
    for (uint32_t i = 0; i < declare->result_count; i++)
        if (declare->results[i].type != other->results[i].type)
            return false;
    return true;
}

bool has_fir(const Op *root)
{
    FOR_EACH_NESTED_OP (op, root)
        if (op_in_dialect(op, DIALECT_FIR) || op_in_dialect(op, DIALECT_HLFIR))
            return true;
    return false;
}
