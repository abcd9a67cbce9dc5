#include "core/pass/emit/host_link.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_STEPS_TO_DECLARATION = 4,
    MOST_IDLE_OPS = 256,
};

/* An entry of the tuple that some procedure uses. */
typedef struct Member {
    Op *address;  /* how that procedure finds it */
    Op *declared; /* the caller's declaration */
} Member;

typedef struct Link {
    Context *context;
    Arena *scratch;
    Map by_name;
    VEC(Member *) members;
    Map visited; /* the procedures' tuples */
    ValueList pending;
    uint32_t undeclared;
} Link;

static Op *declaration_after(const Value *value, int steps_left)
{
    FOR_EACH_USE (use, value) {
        Op *op = use->op;
        if (op_is_declare(op) && use == op->operands)
            return op;
        bool passes_on = op_is(op, OP_FIR_LOAD) || op_is(op, OP_FIR_BOX_ADDR) ||
                         op_is(op, OP_FIR_CONVERT) || op_is(op, OP_FIR_UNBOXCHAR) ||
                         op_is(op, OP_ARITH_SELECT);
        Op *found =
            passes_on && steps_left ? declaration_after(op_result(op, 0), steps_left - 1) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

/* Code may use a member's length or bounds, and never its declaration. */
static bool has_effect(const Value *value, int *steps_left)
{
    FOR_EACH_USE (use, value) {
        const Op *op = use->op;
        if (--*steps_left < 0 || !op->result_count ||
            !(op_has(op, TRAIT_PURE) || op_is_declare(op) || op_is(op, OP_FIR_LOAD)))
            return true;
        for (uint32_t i = 0; i < op->result_count; i++)
            if (has_effect(&op->results[i], steps_left))
                return true;
    }
    return false;
}

static void follow_call(Link *link, const Use *argument)
{
    const Op *callee =
        op_is(argument->op, OP_FIR_CALL) ? symbol_used_by(link->context, argument->op) : NULL;
    uint32_t index = (uint32_t)(argument - argument->op->operands);
    if (!callee || !function_has_body(callee) || index >= op_region(callee, 0)->first->args.count)
        return;
    Value *tuple = block_arg(op_region(callee, 0)->first, index);
    if (!map_get(&link->visited, tuple))
        VEC_PUSH(link->scratch, &link->pending, tuple);
    map_put(&link->visited, tuple, tuple);
}

/* Each procedure declares every member, whether it uses it or not. */
static void find_members(Link *link)
{
    while (link->pending.count) {
        const Value *tuple = link->pending.items[--link->pending.count];
        FOR_EACH_USE (use, tuple) {
            follow_call(link, use);
            const Op *declare =
                op_is(use->op, OP_FIR_COORDINATE_OF)
                    ? declaration_after(op_result(use->op, 0), MOST_STEPS_TO_DECLARATION)
                    : NULL;
            if (!declare || !has_effect(op_result(use->op, 0), &(int){MOST_IDLE_OPS}) ||
                map_get(&link->by_name, op_attr(declare, SLOT_uniq_name)))
                continue;
            Member *member = NEW(link->scratch, Member);
            member->address = use->op;
            map_put(&link->by_name, op_attr(declare, SLOT_uniq_name), member);
            VEC_PUSH(link->scratch, &link->members, member);
            link->undeclared++;
        }
    }
}

static void find_declarations(Link *link, const Value *tuple)
{
    for (Op *op = value_block(tuple)->first; op && link->undeclared; op = op->next) {
        Member *member =
            op_is_declare(op) ? map_get(&link->by_name, op_attr(op, SLOT_uniq_name)) : NULL;
        if (member && !member->declared) {
            member->declared = op;
            link->undeclared--;
        }
    }
}

/* The tuple has a descriptor even for an absent array: one with no address. */
static Value *emit_present_descriptor(Builder *builder, Value *box)
{
    Context *context = builder->context;
    Type *stored = box->type->type;
    Value *operands[2] = {
        build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, fir_wrap(context, KIND_FIR_REF, stored))};
    Value *extents[MAX_RANK];
    uint32_t rank = stored->int_count;
    for (uint32_t i = 0; i < rank; i++)
        extents[i] = emit_index(builder, 0);
    operands[1] = build_value(builder, OP_FIR_SHAPE, (Values){extents, rank},
                              INTERN(context, .kind = KIND_FIR_SHAPE, .value = rank));
    Value *none = build_value(builder, OP_FIR_EMBOX, (Values){operands, 2}, box->type);
    Value *is_present =
        build_value(builder, OP_FIR_IS_PRESENT, VALUES(box), context->types[TYPE_I1]);
    return emit_select(builder, is_present, box, none);
}

/* NULL if the variable's kind is one that this does not know. */
static Value *emit_member(Builder *builder, Op *declare, Type *type)
{
    Variable variable = {0};
    Value *value = op_result(declare, 0), *shape = op_operand(declare, SLOT_shape);
    Uses lengths = op_operands(declare, SLOT_typeparams);
    variable_of(value, &variable);
    if (value->type == type && (!variable.optional || !fir_is_box(type)))
        return value;
    if (value->type == type)
        return variable.array && variable.array->int_count &&
                       variable.array->int_count <= MAX_RANK &&
                       !fir_has_dynamic_size(variable.element)
                   ? emit_present_descriptor(builder, value)
                   : NULL;
    if (!fir_is_reference(value->type))
        return NULL;
    if (type->kind == KIND_FIR_BOXCHAR && lengths.count)
        return build_value(builder, OP_FIR_EMBOXCHAR, VALUES(value, lengths.items[0].value), type);
    if (type->kind == KIND_FIR_BOX && shape && !fir_has_dynamic_size(variable.element))
        return build_value(builder, OP_FIR_EMBOX, VALUES(value, shape), type);
    return fir_is_reference(type) ? emit_convert(builder, value, type) : NULL;
}

static Value *emit_member_address(Builder *builder, Arena *scratch, const Member *member,
                                  Value *tuple)
{
    Map copies = {.arena = scratch};
    map_put(&copies, member->address->operands[0].value, tuple);
    for (uint32_t i = 1; i < member->address->operand_count; i++)
        build_clone(builder, member->address->operands[i].value->def, &copies);
    return op_result(build_clone(builder, member->address, &copies), 0);
}

typedef struct Caller {
    VisibleData *visible;
    Op *construct;
    const Captures *named;
    Map copied;
    bool for_device;
} Caller;

static bool is_named(const Caller *caller, Value *variable)
{
    if (capture_find(caller->named, variable))
        return true;
    FOR_EACH_OPERAND (use, op_all_operands(caller->construct))
        if (op_has(use->value->def, TRAIT_ACC_ENTRY) &&
            whole_declared(acc_entry_var(use->value->def)) == variable)
            return true;
    return false;
}

static void give_own_tuple(Caller *caller, Arena *scratch, Use *argument)
{
    Context *context = caller->visible->context;
    Map empty = {.arena = scratch};
    Link link = {context, scratch, .by_name = empty, .visited = empty};
    Value *shared = argument->value;
    follow_call(&link, argument);
    if (!link.pending.count)
        return;
    find_members(&link);
    find_declarations(&link, shared);

    Builder builder = builder_before(context, argument->op);
    Value *own = emit_stack_slot(&builder, shared->type->type);
    emit_store(&builder, build_value(&builder, OP_FIR_ZERO_BITS, NO_VALUES, shared->type->type),
               own);
    VEC_FOR_EACH (at, &link.members) {
        const Member *member = *at;
        Type *type = member->address->results[0].type->type;
        Value *variable = member->declared ? op_result(member->declared, 0) : NULL;
        bool named = variable && is_named(caller, variable);
        Value *value = named || (variable && caller->for_device)
                           ? emit_member(&builder, member->declared, type)
                           : NULL;
        if (value && !named && is_scalar_variable(variable) &&
            !map_get(&caller->copied, variable) &&
            !visible_mapping(caller->visible, variable).access)
            map_put(&caller->copied, variable,
                    add_data_clause(context, caller->construct, OP_ACC_COPYIN, ACC_DATA_CLAUSE_COPY,
                                    variable, NO_VALUES));
        if (!value)
            value =
                emit_load(&builder, emit_member_address(&builder, scratch, member, shared), type);
        emit_store(&builder, value, emit_member_address(&builder, scratch, member, own));
    }
    use_set(argument, own);
}

Captures captures_with_host_variables(VisibleData *visible, Arena *scratch, Op *construct,
                                      bool for_device)
{
    Captures captures = captures_of(scratch, construct);
    Caller caller = {visible, construct, &captures, {.arena = scratch}, for_device};
    bool changed = false;
    VEC_FOR_EACH (capture, &captures.list) {
        if (!is_host_link((*capture)->variable->type))
            continue;
        changed = true;
        VEC_FOR_EACH (use, &(*capture)->uses)
            give_own_tuple(&caller, scratch, *use);
    }
    return changed ? captures_of(scratch, construct) : captures;
}
