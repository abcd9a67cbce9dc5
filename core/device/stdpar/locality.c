/* A fir.local has the code that sets up a copy, fills it and releases it. Each region takes the
 * original, if it needs that, and then the copy. */
#include "core/device/stdpar/stdpar.h"
#include "core/pass/emit/fir.h"
#include "core/pass/query/fortran.h"

static void emit_region(Builder *builder, Map *copies, const Region *region, Value *original,
                        Value *copy)
{
    const Block *block = region->first;
    for (uint32_t i = 0; block && i < block->args.count; i++)
        map_put(copies, block_arg(block, i), i + 1 < block->args.count ? original : copy);
    for (Op *op = block ? block->first : NULL; op && op->next; op = op->next)
        build_clone(builder, op, copies);
}

Value *with_own_descriptor(Builder *builder, Value *original)
{
    if (!op_is(original->def, OP_FIR_ALLOCA))
        return original;
    FOR_EACH_USE (use, original) {
        if (!op_is(use->op, OP_FIR_STORE))
            continue;
        Value *slot = emit_stack_slot(builder, original->type->type);
        build_op(builder, OP_FIR_STORE, VALUES(use->op->operands[0].value, slot), NO_TYPES);
        return slot;
    }
    return original;
}

/* The allocation of a copy that needs no more than storage of constant size, or NULL. */
static Op *fixed_allocation(const Region *init)
{
    for (Op *op = init->first ? init->first->first : NULL; op; op = op->next)
        if (op_is(op, OP_FIR_ALLOCMEM) && !op->operand_count &&
            !may_have_component(op->results[0].type->type, KIND_FIR_HEAP))
            return op;
    return NULL;
}

static bool is_used(const Region *region)
{
    return region->first && region->first->args.count && block_arg(region->first, 0)->uses;
}

Value *emit_local_copy(Builder *builder, Arena *scratch, Op *recipe, Value *original, Block *body)
{
    FOR_EACH_REGION (region, recipe)
        if (region->first != region->last) {
            error_at_op(builder->context, builder->origin,
                        "a local variable of this type cannot be offloaded; declare it in a BLOCK");
            return NULL;
        }
    const Region *init = op_named_region(recipe, SLOT_init_region);
    const Region *fill = op_named_region(recipe, SLOT_copy_region);
    if (is_used(init) || is_used(fill))
        original = with_own_descriptor(builder, original);
    Value *copy = emit_stack_slot(builder, op_attr(recipe, SLOT_type));
    Map copies = {.arena = scratch};
    emit_region(builder, &copies, init, original, copy);
    Op *fixed = fixed_allocation(init);
    if (fixed) {
        Value *heap = value_copy(&copies, op_result(fixed, 0));
        Builder there = builder_before(builder->context, heap->def);
        Value *stack = emit_stack_slot(&there, heap->type->type);
        value_replace_uses(heap, emit_convert(&there, stack, heap->type));
        op_erase(heap->def);
    } else {
        Builder end = builder_before(builder->context, body->last);
        emit_region(&end, &copies, op_named_region(recipe, SLOT_dealloc_region), NULL, copy);
    }
    emit_region(builder, &copies, fill, original, copy);
    return copy;
}
