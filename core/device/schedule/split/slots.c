/* Scalars that carry values from one launch to another, or to the host. */
#include "core/device/schedule/split/split.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/builtin/shaped.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

void add_split_clause(Split *split, ValueList *list, Value *result)
{
    VEC_PUSH(split->scheduler->arena, list, result);
    map_put(&split->clauses, result, list);
}

/* At the start of the function, so that a loop around the construct does not grow the stack. */
static Value *emit_host_variable(const Split *split, Type *element, bool is_fortran)
{
    Context *context = split->context;
    const Op *scope = op_enclosing(split->construct, TRAIT_ALLOCATION_SCOPE);
    Block *frame = split->construct->block;
    for (const Op *op = split->construct; scope && op != scope; op = op_parent(op))
        frame = op->block->region->first;
    Builder builder = builder_at_start(context, frame, split->construct);
    return is_fortran ? emit_stack_slot(&builder, element)
                      : build_value(&builder, OP_MEMREF_ALLOCA, NO_VALUES,
                                    scalar_memref_type(context, element));
}

static Value *emit_clause(const Split *split, OpCode code, Value *variable, const Attr *name)
{
    Builder builder = builder_before(split->context, split->construct);
    ImplicitClause clause = {code, 0, variable, .name = name ? name->str : STR("temporary")};
    return op_result(emit_data_entry(&builder, &clause, split->construct), 0);
}

static Value *hold(Split *split, OpCode code, Value *variable, const Attr *name)
{
    Value *result = emit_clause(split, code, variable, name);
    add_split_clause(split, &split->held, result);
    VEC_PUSH(split->scheduler->arena, &split->slots, result);
    return result;
}

void move_to_slot(Split *split, Value *variable, Value *first)
{
    Value *host = emit_host_variable(split, variable->type->type, acc_is_mappable(variable->type));
    Builder builder = builder_before(split->context, split->construct);
    if (first)
        emit_store(&builder, first, host);
    value_replace_uses(variable, hold(split, first ? OP_ACC_COPYIN : OP_ACC_CREATE, host,
                                      op_attr(variable->def, SLOT_name)));
}

/* Data clauses do not know the size of `index` and `i1`. */
static Value *emit_variable_for(const Split *split, const Value *value)
{
    Type *const *types = split->context->types;
    bool is_odd = value->type == types[TYPE_INDEX] || value->type == types[TYPE_I1];
    return emit_host_variable(split, is_odd ? types[TYPE_I64] : value->type, split->is_fortran);
}

static void emit_put(Builder *builder, Value *value, Value *variable)
{
    emit_store(builder, emit_int_cast(builder, value, variable->type->type, SIGNED), variable);
}

Value *emit_receive(Builder *builder, Value *variable, Type *type)
{
    return emit_int_cast(builder, emit_load(builder, variable, variable->type->type), type, SIGNED);
}

Value *emit_reload(Split *split, Builder *builder, Value *value)
{
    Value *slot = map_get(&split->spills, value);
    if (!slot) {
        Builder at_source = builder_after(split->context, value->def);
        slot = hold(split, OP_ACC_CREATE, emit_variable_for(split, value), NULL);
        emit_put(&at_source, value, slot);
        map_put(&split->spills, value, slot);
    }
    return emit_receive(builder, slot, value->type);
}

Value *emit_send(Split *split, Builder *builder, Value *value)
{
    Value *variable = emit_variable_for(split, value);
    Value *device = emit_clause(split, OP_ACC_COPYIN, variable, NULL);
    add_split_clause(split, &split->passed, device);
    emit_put(builder, value, device);
    return variable;
}
