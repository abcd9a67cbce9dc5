#include "core/device/schedule/arrays/expansion.h"

#include "core/device/schedule/build.h"
#include "core/dialect/hlfir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

Expansion begin_expansion(Scheduler *scheduler, Op *statement)
{
    Context *context = scheduler->context;
    Op *previous = statement->prev;
    Builder builder = builder_before(context, statement);
    Op *loop = build_empty_loop(&builder, SLOT_independent);
    return (Expansion){begin_analysis(scheduler),
                       statement,
                       loop,
                       previous,
                       builder_before(context, loop),
                       builder_before(context, op_region(loop, 0)->first->last),
                       .copies = {.arena = scheduler->brief}};
}

void finish_expansion(Expansion *expansion)
{
    op_erase(expansion->statement);
    /* An expression is listed after each that uses it. */
    VEC_FOR_EACH (expression, &expansion->inlined)
        erase_if_unused(expansion->analysis.arena, *expression);
}

void abandon_expansion(Expansion *expansion)
{
    while (expansion->statement->prev != expansion->previous)
        op_erase(expansion->statement->prev);
}

bool count_elements(Expansion *expansion, Value *array)
{
    Builder *builder = &expansion->outside;
    uint32_t rank = hlfir_rank(array->type);
    if (!rank || rank > MAX_RANK)
        return false;
    expansion->positions.rank = rank;
    Value *one = emit_index(builder, 1);
    while (rank--) {
        Range range = {one, emit_extent(builder, array, rank), one, true};
        if (!range.upper)
            return false;
        expansion->positions.items[rank] =
            loop_add_dimension(builder->context, expansion->loop, range, one->type);
    }
    return true;
}

bool assign_element(Expansion *expansion, Builder *builder, Value *source, Value *target)
{
    Type *type = target->type, *element = hlfir_element_type(type);
    if (!is_fortran_scalar(element) || !is_address_type(type) || type->value ||
        fir_is_box(type->type) || hlfir_rank(type) != expansion->positions.rank)
        return false;
    Value *value = emit_element_value(builder, source, &expansion->positions);
    if (!value || (value->type != element && element->kind != KIND_FIR_LOGICAL))
        return false;
    if (expansion->positions.rank)
        target = emit_element_of(builder, target, &expansion->positions);
    build_op(builder, OP_HLFIR_ASSIGN, VALUES(emit_convert(builder, value, element), target),
             NO_TYPES);
    return true;
}

static bool emit_shape_check(Builder *builder, Value *target, Value *source)
{
    Value *fits = emit_is_allocated(builder, emit_box_address(builder, target));
    for (uint32_t i = 0; i < hlfir_rank(source->type); i++) {
        Value *extent = emit_extent(builder, source, i);
        if (!extent)
            return false;
        fits = emit_binary(builder, OP_ARITH_ANDI, fits,
                           emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, extent,
                                        emit_extent(builder, target, i)));
    }
    op_set_attr(build_op(builder, OP_CF_ASSERT, VALUES(fits), NO_TYPES), SLOT_msg,
                attr_string(builder->context,
                            STR("a compute construct cannot reallocate an array of the host")));
    return true;
}

/* Device code can allocate only its own arrays. One of the host's must have the right shape. */
Value *emit_assigned_array(Expansion *expansion, const Op *root)
{
    const Op *assign = expansion->statement;
    Value *target = op_operand(assign, SLOT_lhs), *source = op_operand(assign, SLOT_rhs);
    if (!op_attr(assign, SLOT_realloc))
        return target;
    Place place = place_of(expansion->analysis.context, target);
    uint32_t rank = hlfir_rank(source->type);
    if (place.origin == ORIGIN_COPY || place.origin == ORIGIN_UNKNOWN ||
        !op_has(root, TRAIT_ACC_COMPUTE) ||
        (place.variable->def && op_contains(root, place.variable->def)) ||
        (rank && rank != hlfir_rank(target->type)))
        return NULL;
    target = emit_load(&expansion->outside, target, target->type->type);
    return emit_shape_check(&expansion->outside, target, source) ? target : NULL;
}
