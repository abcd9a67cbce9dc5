/* Private copies made by copying a recipe's regions into the code. */
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/slot.h"
#include "core/pass/lower/lowering.h"

/* A number of an acc.bounds, worked out from the others if it is not given. */
static Value *emit_bound(Builder *builder, const Op *bounds, OpCode query)
{
    SlotName slot = query == OP_ACC_GET_LOWERBOUND   ? SLOT_lowerbound
                    : query == OP_ACC_GET_UPPERBOUND ? SLOT_upperbound
                    : query == OP_ACC_GET_EXTENT     ? SLOT_extent
                                                     : SLOT_stride;
    Value *given = op_operand(bounds, slot);
    if (given)
        return emit_to_index(builder, given);
    if (slot == SLOT_lowerbound || slot == SLOT_stride)
        return emit_index(builder, slot == SLOT_stride);
    bool extent = slot == SLOT_extent;
    Value *other = emit_bound(builder, bounds, extent ? OP_ACC_GET_UPPERBOUND : OP_ACC_GET_EXTENT);
    Value *lower = emit_bound(builder, bounds, OP_ACC_GET_LOWERBOUND);
    return emit_offset(builder,
                       emit_binary(builder, extent ? OP_ARITH_SUBI : OP_ARITH_ADDI, other, lower),
                       extent ? 1 : -1);
}

static bool is_plain_bounds(const Op *bounds)
{
    if (!op_is(bounds, OP_ACC_BOUNDS))
        return false;
    FOR_EACH_OPERAND (use, op_all_operands(bounds))
        if (!has_no_sign(use->value->type))
            return false;
    return true;
}

void fold_bounds_query(Lowering *lowering, Op *query)
{
    const Op *bounds = op_operand(query, SLOT_bounds)->def;
    if (!is_plain_bounds(bounds))
        return;
    Builder builder = builder_before(lowering->context, query);
    value_replace_uses(op_result(query, 0), emit_bound(&builder, bounds, query->info->code));
    erase_with_dead_operands(lowering->scratch, query);
}

/* After its variables, a region may take each dimension's bounds: whole, or as three indices. */
static Value *bounds_argument(Builder *builder, Uses bounds, uint32_t index, const Type *type)
{
    if (type->kind == KIND_ACC_DATA_BOUNDS_TY)
        return index < bounds.count ? bounds.items[index].value : NULL;
    if (index / 3 >= bounds.count || !is_plain_bounds(bounds.items[index / 3].value->def))
        return NULL;
    if (index % 3 == 2)
        return emit_index(builder, 1);
    return emit_bound(builder, bounds.items[index / 3].value->def,
                      index % 3 ? OP_ACC_GET_UPPERBOUND : OP_ACC_GET_LOWERBOUND);
}

static bool refuse(Lowering *lowering, const Cleanup *cleanup, const char *problem)
{
    op_error(lowering->context, cleanup->entry, "cannot make a copy of %s: its recipe %s",
             entry_name(lowering, cleanup->entry), problem);
    return false;
}

bool run_recipe_region(Lowering *lowering, Builder *builder, const Cleanup *cleanup, SlotName slot,
                       Values variables, Value **result)
{
    const Region *region = op_named_region(cleanup->recipe, slot);
    if (!region->first)
        return true;
    Map copies = {.arena = lowering->scratch};
    for (uint32_t i = 0; i < region->first->args.count; i++) {
        Value *parameter = block_arg(region->first, i);
        Value *argument = i < variables.count
                              ? variables.items[i]
                              : bounds_argument(builder, op_operands(cleanup->entry, SLOT_bounds),
                                                i - variables.count, parameter->type);
        if (!argument || argument->type != parameter->type)
            return refuse(lowering, cleanup, "takes other arguments than the clause gives");
        map_put(&copies, parameter, argument);
    }

    OpDraft draft = op_draft(OP_SCF_EXECUTE_REGION);
    Op *holder = op_create(lowering->context, &draft);
    Region *code = op_region(holder, 0);
    region_clone(lowering->context, code, region, &copies);
    FOR_EACH_NESTED_OP (op, holder)
        if (op_is_acc(op) && op->result_count)
            VEC_PUSH(lowering->scratch, &lowering->leftovers, op);
    FOR_EACH_OP (op, code->first)
        hoist_stack_slot(lowering, op);

    Types types = result ? yielded_types(lowering->scratch, code) : NO_TYPES;
    if ((result && types.count != 1) || !inline_region(builder, code, types, result))
        return refuse(lowering, cleanup, "does not yield one value");
    return true;
}

/* Returns NULL after an error. */
static Value *run_init(Lowering *lowering, Builder *builder, const Cleanup *cleanup,
                       Value *original)
{
    Value *copy = NULL;
    if (!run_recipe_region(lowering, builder, cleanup, SLOT_init, VALUES(original), &copy))
        return NULL;
    if (copy && copy->type == original->type)
        return copy;
    refuse(lowering, cleanup, "yields another type than it takes");
    return NULL;
}

void destroy_copy(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    const Block *entry = op_named_region(cleanup->recipe, SLOT_destroy)->first;
    Value *original = acc_entry_var(cleanup->entry);
    /* With one argument it takes only the copy. */
    bool takes_both =
        entry && entry->args.count > 1 && block_arg(entry, 1)->type == cleanup->copy->type;
    run_recipe_region(lowering, builder, cleanup, SLOT_destroy,
                      takes_both ? VALUES(original, cleanup->copy) : VALUES(cleanup->copy), NULL);
}

/* The combiner leaves the result in its first argument, or in storage that it yields. */
static void combine_copy(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    Value *original = acc_entry_var(cleanup->entry), *result = original;
    const Region *combiner = op_named_region(cleanup->recipe, SLOT_combiner);
    bool yields = yielded_types(lowering->scratch, combiner).count > 0;
    if (!run_recipe_region(lowering, builder, cleanup, SLOT_combiner,
                           VALUES(original, cleanup->copy), yields ? &result : NULL))
        return;
    Type *type = original->type;
    if (result != original && type->kind == KIND_MEMREF_TYPE && type->int_count)
        build_op(builder, OP_MEMREF_COPY, VALUES(result, original), NO_TYPES);
    else if (result != original && can_load_through(type) &&
             op_attr(cleanup->entry, SLOT_varType)->kind != KIND_NONE_TYPE)
        emit_store(builder,
                   emit_load(builder, result,
                             type->type ? type->type : op_attr(cleanup->entry, SLOT_varType)),
                   original);
    destroy_copy(lowering, builder, cleanup);
}

static void combine_values(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    Value *variable = acc_entry_var(cleanup->entry), *result;
    Type *type = cleanup->copy->type;
    Value *earlier =
        cleanup->memory == variable ? cleanup->copy : emit_load(builder, variable, type);
    Value *partial = emit_load(builder, cleanup->memory, type);
    if (run_recipe_region(lowering, builder, cleanup, SLOT_combiner, VALUES(earlier, partial),
                          &result))
        emit_store(builder, result, variable);
}

/* A recipe on the values of a scalar, not on its address. On one thread the variable holds the
 * partial result. */
static Value *reduce_by_value(Lowering *lowering, Builder *builder, Cleanup *cleanup, Type *type)
{
    Value *variable = acc_entry_var(cleanup->entry);
    cleanup->copy = emit_load(builder, variable, type);
    cleanup->run = combine_values;
    Value *identity = run_init(lowering, builder, cleanup, cleanup->copy);
    if (!identity)
        return NULL;
    cleanup->memory = lowering->threads ? emit_slot_like(builder, variable->type, type) : variable;
    if (cleanup->memory != variable)
        hoist_stack_slot(lowering, cleanup->memory->def);
    emit_store(builder, identity, cleanup->memory);
    return cleanup->memory;
}

Value *private_from_recipe(Lowering *lowering, Builder *builder, Cleanup *cleanup)
{
    Value *original = acc_entry_var(cleanup->entry);
    Type *type = op_attr(cleanup->recipe, SLOT_type);
    bool reduction = op_is(cleanup->entry, OP_ACC_REDUCTION);
    if (reduction && type == op_attr(cleanup->entry, SLOT_varType) &&
        can_load_through(original->type) && !original->type->int_count &&
        (!original->type->type || original->type->type == type))
        return reduce_by_value(lowering, builder, cleanup, type);

    cleanup->copy = run_init(lowering, builder, cleanup, original);
    if (!cleanup->copy)
        return NULL;
    cleanup->copy = emit_storage_for(builder, cleanup->copy, original);
    if (op_is(cleanup->entry, OP_ACC_FIRSTPRIVATE) &&
        !run_recipe_region(lowering, builder, cleanup, SLOT_copy, VALUES(original, cleanup->copy),
                           NULL))
        return NULL;
    cleanup->run = reduction ? combine_copy : destroy_copy;
    return cleanup->copy;
}
