#include "core/pass/emit/bound_calls.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/region.h"
#include "core/pass/query/bindings.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_STEPS = 16 /* from a call to its loop, and from an argument to its variables */
};

Value *emit_type_address(Builder *builder, Type *type)
{
    Value *address = build_value(builder, OP_FIR_TYPE_DESC, NO_VALUES,
                                 fir_wrap(builder->context, KIND_FIR_TDESC, type));
    op_set_attr(address->def, SLOT_in_type, type);
    return emit_convert(builder, address, builder->context->types[TYPE_I64]);
}

Value *emit_dynamic_type(Builder *builder, Value *descriptor)
{
    Context *context = builder->context;
    Type *any = fir_wrap(context, KIND_FIR_TDESC, INTERN(context, .kind = KIND_NONE_TYPE));
    return emit_convert(builder, build_value(builder, OP_FIR_BOX_TDESC, VALUES(descriptor), any),
                        context->types[TYPE_I64]);
}

Op *emit_call_for(Builder *builder, Arena *scratch, const Op *dispatch, Values operands)
{
    Op *call = build_op(builder, OP_FIR_CALL, operands, result_types_of(scratch, dispatch));
    op_set_attr(call, SLOT_procedure_attrs, op_attr(dispatch, SLOT_procedure_attrs));
    return call;
}

/* Loop bounds */

typedef struct Hoister {
    Context *context;
    Op *construct;
    const PlaceSet *written; /* what keeps a call on the device */
    Map copies;
    OpList associations;
    Builder builder;
} Hoister;

static bool is_loop(const Op *op)
{
    return op_is(op, OP_ACC_LOOP) || op_is(op, OP_FIR_DO_LOOP);
}

/* For a DO whose body has branches, flang stores the step and the count of trips in temporaries,
 * and then sets the variable and enters the loop. */
static bool starts_loop(const Op *op)
{
    if (!op_is(op, OP_FIR_STORE))
        return is_loop(op);
    const Op *target = op->operands[1].value->def;
    return (op_is(target, OP_FIR_ALLOCA) && !op_attr(target, SLOT_bindc_name)) ||
           (op_is(op->next, OP_CF_BR) && op_is(op->prev, OP_FIR_STORE));
}

static bool is_only_a_bound(const Value *value, int steps)
{
    FOR_EACH_USE (use, value)
        if (!starts_loop(use->op) &&
            !(steps && op_only_computes(use->op) && use->op->result_count == 1 &&
              is_only_a_bound(op_result(use->op, 0), steps - 1)))
            return false;
    return value->uses;
}

/* A call under an IF may be invalid where it is not made. */
static bool is_unconditional(const Op *op, const Op *construct)
{
    for (; op != construct; op = op_parent(op))
        if (op->block->prev || (op_parent(op) != construct && !is_loop(op_parent(op))))
            return false;
    return true;
}

/* Of a type-bound call, by the declared type. */
static const Op *called_function(Context *context, Op *module, Op *call)
{
    if (op_is(call, OP_FIR_DISPATCH))
        return declared_binding(context, module, call).function;
    return op_is(call, OP_FIR_CALL) ? symbol_used_by(context, call) : NULL;
}

static bool lacks_routine(Context *context, Op *module, const Map *bound, Op *call)
{
    const Op *function = called_function(context, module, call);
    if (function && dict_get(function->extra, ACC_ROUTINE_INFO))
        return false;
    return op_is(call, OP_FIR_DISPATCH) ||
           (function && !function_has_body(function) && map_get(bound, function));
}

/* What the host calls a value from outside the construct, or NULL for one from inside. */
static Value *host_value(const Hoister *hoister, Value *value)
{
    const Op *owner = value_block(value)->region->op;
    if (owner == hoister->construct || op_contains(hoister->construct, owner))
        return NULL;
    while (value->def && op_is_acc(value->def) && op_operand(value->def, SLOT_var))
        value = acc_entry_var(value->def);
    return value;
}

static bool is_invariant(const Hoister *hoister, Value *value, int steps)
{
    if (is_address_type(value->type)) {
        Place place = place_of(hoister->context, value);
        if (place_set_overlaps(hoister->written, &place))
            return false;
    }
    const Op *op = value->def;
    if (host_value(hoister, value))
        return !acc_is_private_entry(op) || op_is(op, OP_ACC_FIRSTPRIVATE);
    if (!op || !steps || op->region_count ||
        !(op_only_computes(op) || op_is_declare(op) || op_is_load(op) ||
          op_is(op, OP_HLFIR_ASSOCIATE)))
        return false;
    /* Only the part that is named must stay as it is. */
    const Use *whole = storage_whole(value) ? op->operands : NULL;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!(use == whole && host_value(hoister, use->value) &&
              !acc_is_private_entry(use->value->def)) &&
            !is_invariant(hoister, use->value, steps - 1))
            return false;
    return true;
}

static Op *copy_outside(Hoister *hoister, Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        Value *outside = host_value(hoister, use->value);
        if (outside)
            map_put(&hoister->copies, use->value, outside);
        else if (!map_get(&hoister->copies, use->value))
            copy_outside(hoister, use->value->def);
    }
    Op *copy = build_clone(&hoister->builder, op, &hoister->copies);
    if (op_is(op, OP_HLFIR_ASSOCIATE))
        VEC_PUSH(hoister->copies.arena, &hoister->associations, copy);
    return copy;
}

void hoist_bound_calls(Analysis *analysis, Op *module, const Map *bound, Op *construct)
{
    Context *context = analysis->context;
    Arena *scratch = analysis->arena;
    OpList calls = {0};
    FOR_EACH_NESTED_OP (op, construct)
        if (op->result_count == 1 && lacks_routine(context, module, bound, op) &&
            is_only_a_bound(op_result(op, 0), MOST_STEPS) && is_unconditional(op, construct))
            VEC_PUSH(scratch, &calls, op);
    if (!calls.count)
        return;

    Hoister hoister = {.context = context,
                       .construct = construct,
                       .copies = {.arena = scratch},
                       .builder = builder_before(context, construct)};
    PlaceSet written = {.by_root = {.arena = scratch}}, scalars = written;
    Effects effects = effects_of(analysis, construct, false);
    VEC_FOR_EACH (access, &effects.accesses) {
        const Op *op = access->op;
        if (!access->writes || op_is_call(op) || op_is(op, OP_FIR_DISPATCH) ||
            op_is(op, OP_HLFIR_ASSOCIATE) || op_is(op, OP_HLFIR_END_ASSOCIATE))
            continue;
        place_set_add(&written, &access->place);
        if (stored_scalar(op) && !place_has_part(&access->place, PART_ELEMENTS) &&
            is_scalar_address(access->address->type))
            place_set_add(&scalars, &access->place);
    }
    VEC_FOR_EACH (call, &calls) {
        /* If only the host can make the call, the construct may still fill the object's arrays. */
        const Op *function = called_function(context, module, *call);
        hoister.written = function && function_has_body(function) ? &written : &scalars;
        bool can_move = true;
        FOR_EACH_OPERAND (use, op_all_operands(*call))
            can_move = can_move && is_invariant(&hoister, use->value, MOST_STEPS);
        if (!can_move)
            continue;
        value_replace_uses(op_result(*call, 0), op_result(copy_outside(&hoister, *call), 0));
        erase_with_dead_operands(scratch, *call);
    }
    VEC_FOR_EACH (copy, &hoister.associations)
        build_op(&hoister.builder, OP_HLFIR_END_ASSOCIATE,
                 VALUES(op_result(*copy, 1), op_result(*copy, 2)), NO_TYPES);
}
