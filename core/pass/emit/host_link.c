#include "core/pass/emit/host_link.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/memory/effects.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/slot.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_STEPS_TO_DECLARATION = 4,
    MOST_IDLE_OPS = 256,
};

/* An entry of the tuple that some procedure uses. */
typedef struct Member {
    Op *address;     /* how that procedure finds it */
    Op *declared;    /* the caller's declaration */
    bool is_named;   /* by the construct itself */
    bool is_written; /* by a procedure */
} Member;

typedef struct Link {
    Context *context;
    Arena *scratch;
    Analysis analysis;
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

/* The procedure that gets the tuple, by a call or along with its address; and as which argument. */
static Op *receiver_of(Context *context, const Use *use, uint32_t *index)
{
    Op *op = use->op, *caller = op_is(op, OP_FIR_EMBOXPROC) ? op->operands[0].value->def : op;
    Op *callee = op_is(op, OP_FIR_CALL) || op_is(caller, OP_FIR_ADDRESS_OF)
                     ? symbol_used_by(context, caller)
                     : NULL;
    if (!callee || !op_is_function(callee) || !function_has_body(callee))
        return NULL;
    uint32_t count = op_region(callee, 0)->first->args.count;
    *index = op == caller ? (uint32_t)(use - op->operands) : count - 1;
    return *index < count ? callee : NULL;
}

static void follow_call(Link *link, const Use *argument)
{
    uint32_t index;
    const Op *callee = receiver_of(link->context, argument, &index);
    if (!callee)
        return;
    Value *tuple = block_arg(op_region(callee, 0)->first, index);
    if (!map_get(&link->visited, tuple))
        VEC_PUSH(link->scratch, &link->pending, tuple);
    map_put(&link->visited, tuple, tuple);
}

/* For a scalar. Another name for it counts as a write. */
static bool may_be_written(Link *link, const Op *declare)
{
    for (uint32_t i = 0; i < declare->result_count; i++)
        FOR_EACH_USE (use, &declare->results[i])
            if (op_is_call(use->op) ? use_effect(&link->analysis, use) & EFFECT_WRITE
                                    : !op_is_load(use->op))
                return true;
    return false;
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
            if (!declare || !has_effect(op_result(use->op, 0), &(int){MOST_IDLE_OPS}))
                continue;
            Member *member = map_get(&link->by_name, op_attr(declare, SLOT_uniq_name));
            if (!member) {
                member = NEW(link->scratch, Member);
                member->address = use->op;
                map_put(&link->by_name, op_attr(declare, SLOT_uniq_name), member);
                VEC_PUSH(link->scratch, &link->members, member);
                link->undeclared++;
            }
            member->is_written |= may_be_written(link, declare);
        }
    }
}

static void note_declaration(Link *link, Op *op, bool is_named)
{
    Member *member =
        op_is_declare(op) ? map_get(&link->by_name, op_attr(op, SLOT_uniq_name)) : NULL;
    if (!member || member->declared)
        return;
    member->declared = op;
    member->is_named = is_named;
    link->undeclared--;
}

/* flang declares a variable again at the start of each construct, loop and data region that has a
 * clause for it. The call must have the innermost. */
static void find_declarations(Link *link, const Op *construct, const Captures *named,
                              const Use *argument)
{
    for (const Op *inner = argument->op; inner != construct; inner = op_parent(inner)) {
        Op *op = op_is_acc(op_parent(inner)) ? inner->block->region->first->first : NULL;
        for (; op && op != inner && !op_is_call(op) && !op_is(op, OP_ACC_LOOP); op = op->next)
            note_declaration(link, op, true);
    }
    FOR_EACH_OPERAND (use, op_all_operands(construct))
        if (op_has(use->value->def, TRAIT_ACC_ENTRY))
            note_declaration(link, acc_entry_var(use->value->def)->def, true);
    VEC_FOR_EACH (capture, &named->list)
        note_declaration(link, (*capture)->variable->def, true);
    for (Op *op = value_block(argument->value)->first; op && link->undeclared; op = op->next)
        note_declaration(link, op, false);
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
    if (fir_is_box(value->type) && declare->operands[0].value->type == type)
        return emit_storage_as(builder, value, type);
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
    Context *context;
    Op *construct;
    bool names_all;       /* even the variables that only the procedures use */
    VisibleData *visible; /* NULL if those need no clauses */
    const Captures *named;
    Map copied;
} Caller;

static void give_own_tuple(Caller *caller, Arena *scratch, Use *argument)
{
    Context *context = caller->context;
    Map empty = {.arena = scratch};
    Link link = {.context = context,
                 .scratch = scratch,
                 .analysis = analysis_in(context, scratch),
                 .by_name = empty,
                 .visited = empty};
    Value *shared = argument->value;
    follow_call(&link, argument);
    if (!link.pending.count)
        return;
    find_members(&link);
    find_declarations(&link, caller->construct, caller->named, argument);

    Builder builder = builder_before(context, argument->op);
    Value *own = emit_stack_slot(&builder, shared->type->type);
    emit_store(&builder, build_value(&builder, OP_FIR_ZERO_BITS, NO_VALUES, shared->type->type),
               own);
    VEC_FOR_EACH (at, &link.members) {
        const Member *member = *at;
        Type *type = member->address->results[0].type->type;
        Value *variable = member->declared ? op_result(member->declared, 0) : NULL;
        Value *value = member->is_named || (variable && caller->names_all)
                           ? emit_member(&builder, member->declared, type)
                           : NULL;
        if (value && !member->is_named && caller->visible && is_scalar_variable(variable) &&
            !map_get(&caller->copied, variable) &&
            !visible_mapping(caller->visible, variable).access)
            map_put(&caller->copied, variable,
                    add_data_clause(context, caller->construct, OP_ACC_COPYIN,
                                    member->is_written ? ACC_DATA_CLAUSE_COPY : 0, variable,
                                    NO_VALUES));
        if (!value)
            value =
                emit_load(&builder, emit_member_address(&builder, scratch, member, shared), type);
        emit_store(&builder, value, emit_member_address(&builder, scratch, member, own));
    }
    use_set(argument, own);
}

static Captures give_own_tuples(Caller caller, Arena *scratch)
{
    Captures captures = captures_of(scratch, caller.construct);
    caller.named = &captures;
    caller.copied.arena = scratch;
    bool changed = false;
    VEC_FOR_EACH (capture, &captures.list) {
        if (!is_host_link((*capture)->variable->type))
            continue;
        changed = true;
        VEC_FOR_EACH (use, &(*capture)->uses)
            give_own_tuple(&caller, scratch, *use);
    }
    return changed ? captures_of(scratch, caller.construct) : captures;
}

Captures captures_with_host_variables(VisibleData *visible, Arena *scratch, Op *construct,
                                      bool for_device)
{
    return give_own_tuples((Caller){visible->context, construct, .names_all = for_device,
                                    .visible = for_device ? visible : NULL},
                           scratch);
}

void give_loop_own_links(Context *context, Arena *scratch, Op *loop)
{
    give_own_tuples((Caller){context, loop, .names_all = true}, scratch);
}
