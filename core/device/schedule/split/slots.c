/* Scalars that carry values from one launch to another, or to the host. */
#include "core/device/schedule/split/split.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

void add_split_clause(Split *split, ValueList *list, Value *result)
{
    VEC_PUSH(split->scheduler->arena, list, result);
    map_put(&split->clauses, result, list);
}

static Value *emit_clause(const Split *split, OpCode code, Value *variable, const Attr *name)
{
    Builder builder = builder_before(split->context, split->construct);
    ImplicitClause clause = {code, 0, variable, .name = name ? name->str : STR("temporary")};
    return op_result(emit_data_entry(&builder, &clause, split->construct), 0);
}

static Value *hold(Split *split, Value *variable, const Attr *name)
{
    Value *result = emit_clause(split, OP_ACC_CREATE, variable, name);
    add_split_clause(split, &split->held, result);
    VEC_PUSH(split->scheduler->arena, &split->slots, result);
    return result;
}

static Value *hold_like(Split *split, Value *variable)
{
    return hold(split,
                emit_host_variable(&split->plan->host, variable->type->type,
                                   acc_is_mappable(variable->type)),
                op_attr(variable->def, SLOT_name));
}

void move_to_slot(Split *split, Value *variable)
{
    value_replace_uses(variable, hold_like(split, variable));
}

/* A launch stores the first value, which it gets as an argument. An upload would read the host's
 * memory only when its turn in the queue came. */
void move_to_filled_slot(Split *split, Value *copy)
{
    Value *slot = hold_like(split, copy);
    value_replace_uses(copy, slot);
    const Scalar *scalar = map_get(&split->scheduler->flow.by_root, copy);
    if (scalar && !scalar->is_exposed)
        return;
    Block *body = op_region(split->construct, 0)->first;
    Builder builder = builder_at_start(split->context, body, split->construct);
    emit_store(&builder, emit_load(&builder, copy, copy->type->type), slot);
    /* The code joins the piece that it precedes, which may be that of an earlier copy. */
    SplitPlan *plan = split->plan;
    Piece *next = &plan->pieces.items[plan->pieces.count - 1];
    next = next->first == builder.before ? next : plan->pieces.items;
    if (next->first == builder.before && !next->is_nest)
        next->first = body->first;
    else
        VEC_PUSH(split->scheduler->arena, &plan->pieces,
                 (Piece){body->first, builder.before->prev, false});
}

/* Data clauses do not know the size of `index` and `i1`. */
static Value *emit_variable_for(const Split *split, const Value *value)
{
    Type *const *types = split->context->types;
    bool is_odd = value->type == types[TYPE_INDEX] || value->type == types[TYPE_I1];
    return emit_host_variable(&split->plan->host, is_odd ? types[TYPE_I64] : value->type,
                              split->is_fortran);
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
        slot = hold(split, emit_variable_for(split, value), NULL);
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
