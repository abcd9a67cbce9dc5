/* Assignment of arrays, records and allocatables, as loops. A temporary is made only where the two
 * sides may overlap. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/device/arrays/records.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

static void emit_scalar_assignment(Expander *expander, Builder *builder, Value *target,
                                   Value *source)
{
    Type *type = element_type(builder->context, target);
    if (fir_is_box(target->type) && type->kind != KIND_FIR_CHAR)
        target = emit_box_address(builder, target);
    if (fir_is_trivial(type)) {
        emit_store(builder, emit_convert(builder, emit_scalar(builder, source), type), target);
    } else if (type->kind == KIND_FIR_TYPE && is_address_type(source->type)) {
        emit_record_assignment(expander, builder, target, source);
    } else {
        /* flang does the rest in line, for a target that needs no finalization. */
        Op *assignment = build_op(builder, OP_HLFIR_ASSIGN, VALUES(source, target), NO_TYPES);
        op_set_attr(assignment, SLOT_temporary_lhs, attr_unit(builder->context));
    }
}

void emit_masked_assignment(Expander *expander, Builder *builder, Value *target, Value *source,
                            Value *mask)
{
    Tuple extents = emit_extents(expander, builder, target);
    /* Either side may be the one whose type has the extent. */
    const Type *other = fir_object_type(source->type);
    for (uint32_t i = 0; i < hlfir_rank(source->type) && i < extents.rank; i++)
        if (other->ints[i] != DYNAMIC_SIZE)
            extents.at[i] = emit_index(builder, other->ints[i]);
    Builder inside = *builder;
    Tuple indices = enter_loops(&inside, &extents);
    Guard chosen = guard_begin(
        &inside,
        mask ? emit_element_as(&inside, mask, &indices, common_type(builder, TYPE_I1)) : NULL,
        NO_VALUES);
    Value *element = emit_element(&inside, source, &indices);
    emit_scalar_assignment(expander, &inside, emit_element(&inside, target, &indices), element);
    guard_end(&inside, chosen, NO_VALUES);
}

void emit_assignment(Expander *expander, Builder *builder, Value *target, Value *source)
{
    emit_masked_assignment(expander, builder, target, source, NULL);
}

Value *emit_evaluation(Expander *expander, Builder *builder, Value *entity)
{
    Layout layout = emit_layout(expander, builder, entity);
    Value *temporary = emit_temporary(builder, &layout);
    if (owns_memory(expander, layout.element))
        emit_initialization(expander, builder, temporary);
    emit_assignment(expander, builder, temporary, entity);
    return temporary;
}

static Value *emit_or_differs(Builder *builder, Value *condition, Value *size, Value *other)
{
    return emit_binary(builder, OP_ARITH_ORI, condition,
                       emit_compare(builder, ARITH_CMPI_PREDICATE_NE, size, other));
}

/* Whether an allocatable that holds `old` needs other memory for these extents. */
static Value *emit_is_stale(Builder *builder, Value *old, const Tuple *had, const Tuple *extents)
{
    Value *is_stale =
        emit_negation(builder, emit_is_allocated(builder, emit_box_address(builder, old)));
    for (uint32_t i = 0; i < had->rank && i < extents->rank; i++)
        is_stale = emit_or_differs(builder, is_stale, had->at[i], extents->at[i]);
    return is_stale;
}

static Value *emit_bounds(Builder *builder, Value *const lower[], const Tuple *extents)
{
    Value *pairs[2 * MAX_RANK];
    for (uint32_t i = 0; i < extents->rank; i++) {
        pairs[2 * i] = lower[i];
        pairs[2 * i + 1] = extents->at[i];
    }
    return build_value(
        builder, OP_FIR_SHAPE_SHIFT, (Values){pairs, 2 * extents->rank},
        INTERN(builder->context, .kind = KIND_FIR_SHAPESHIFT, .value = extents->rank));
}

/* An allocatable takes the lower bounds of a variable, which only a descriptor has. */
static Value *emit_new_bounds(Builder *builder, Value *source, const Tuple *extents)
{
    if (!fir_is_box(source->type) || !extents->rank)
        return emit_shape(builder, extents);
    Value *lower[MAX_RANK];
    for (uint32_t i = 0; i < extents->rank; i++)
        lower[i] = op_result(emit_box_dimension(builder, source, i), 0);
    return emit_bounds(builder, lower, extents);
}

static Value *emit_fresh_array(Builder *builder, Value *allocatable, Value *source,
                               const Layout *layout)
{
    Type *box = allocatable->type->type;
    Value *bounds = emit_new_bounds(builder, source, &layout->extents);
    Value *memory = emit_memory(builder, OP_FIR_ALLOCMEM, fir_object_type(box), layout);
    return emit_descriptor(builder, memory, bounds, layout->length, box);
}

Value *emit_misfit(Expander *expander, Builder *builder, Value *allocatable, const Layout *wanted)
{
    Value *old = emit_target(builder, allocatable);
    Layout had = emit_layout(expander, builder, old);
    Value *is_stale = emit_is_stale(builder, old, &had.extents, &wanted->extents);
    return had.length ? emit_or_differs(builder, is_stale, had.length, wanted->length) : is_stale;
}

/* By an assignment, at which the runtime hears of a variable that `declare` names. */
void emit_resize(Builder *builder, Value *allocatable, const Layout *layout, Value *const lower[])
{
    Type *box = allocatable->type->type;
    Value *bounds = layout->extents.rank ? emit_bounds(builder, lower, &layout->extents) : NULL;
    Value *memory = emit_memory(builder, OP_FIR_ALLOCMEM, fir_object_type(box), layout);
    Value *model = emit_descriptor(builder, memory, bounds, layout->length, box);
    Op *assign = build_op(builder, OP_HLFIR_ASSIGN, VALUES(model, allocatable), NO_TYPES);
    op_set_attr(assign, SLOT_realloc, attr_unit(builder->context));
    emit_free(builder, memory);
}

/* The right side may read the old memory, so that is left for the caller to free. */
static Value *emit_refitted(Expander *expander, Builder *builder, const Op *assign, Value *is_stale,
                            const Layout *layout)
{
    Value *allocatable = op_operand(assign, SLOT_lhs);
    Value *old = emit_box_address(builder, emit_target(builder, allocatable));
    Value *none = build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, old->type);
    expander->old_memory = emit_select(builder, is_stale, old, none);
    Guard stale = guard_begin(builder, is_stale, NO_VALUES);
    Value *source = emit_target(builder, op_operand(assign, SLOT_rhs));
    emit_store(builder, emit_fresh_array(builder, allocatable, source, layout), allocatable);
    guard_end(builder, stale, NO_VALUES);
    return emit_target(builder, allocatable);
}

Value *emit_fitting_target(Expander *expander, Builder *builder, const Op *assign)
{
    Value *target = emit_target(builder, op_operand(assign, SLOT_lhs));
    Value *source = op_operand(assign, SLOT_rhs);
    Layout had = emit_layout(expander, builder, target);
    Layout wanted = emit_layout(expander, builder, emit_target(builder, source));
    Value *is_stale = emit_is_stale(builder, target, &had.extents, &wanted.extents);
    if (had.length && wanted.length && fir_string_length(had.element) == DYNAMIC_SIZE &&
        !op_attr(assign, SLOT_keep_lhs_length_if_realloc))
        is_stale = emit_or_differs(builder, is_stale, had.length, wanted.length);
    if (expander->reallocates) {
        had.extents = wanted.extents;
        return had.extents.rank ? emit_refitted(expander, builder, assign, is_stale, &had) : target;
    }
    Context *context = builder->context;
    Place place = place_of(context, op_operand(assign, SLOT_lhs));
    Str message =
        arena_format(expander->scratch,
                     "%s is not allocated with the size that is assigned to it, and code for "
                     "a device cannot reallocate it; allocate it before the construct",
                     place_name(context, expander->scratch, &place));
    op_set_attr(build_op(builder, OP_CF_ASSERT, VALUES(emit_negation(builder, is_stale)), NO_TYPES),
                SLOT_msg, attr_string(context, message));
    return target;
}

/* `source` is read for its bounds, and `value` for its elements. */
static void reallocate_and_assign(Expander *expander, Builder *builder, Value *allocatable,
                                  Value *source, Value *value, bool keeps_length)
{
    Value *old = emit_target(builder, allocatable);
    Type *type = fir_object_type(old->type);
    if (hlfir_rank(source->type) == hlfir_rank(type)) {
        Layout had = emit_layout(expander, builder, old), layout = had;
        layout.extents = emit_extents(expander, builder, value);
        Value *is_stale = emit_is_stale(builder, old, &had.extents, &layout.extents);
        if (had.length && !keeps_length && fir_string_length(had.element) == DYNAMIC_SIZE) {
            layout.length = emit_length(builder, value);
            is_stale = emit_or_differs(builder, is_stale, had.length, layout.length);
        }

        Guard stale = guard_begin(builder, is_stale, NO_VALUES);
        Value *fresh = emit_fresh_array(builder, allocatable, source, &layout);
        emit_deallocation(expander, builder, allocatable);
        emit_store(builder, fresh, allocatable);
        if (owns_memory(expander, layout.element))
            emit_initialization(expander, builder, fresh);
        guard_end(builder, stale, NO_VALUES);
    }
    emit_assignment(expander, builder, emit_target(builder, allocatable), value);
}

void emit_reallocation(Expander *expander, Builder *builder, Value *allocatable, Value *source,
                       bool keeps_length)
{
    reallocate_and_assign(expander, builder, allocatable, source, source, keeps_length);
}

static bool is_assignable(Expander *expander, Op *op, Value *target, Value *source)
{
    const Type *stored = fir_pointee(target->type);
    uint32_t rank = hlfir_rank(source->type);
    if (op_attr(op, SLOT_realloc) && (!stored || stored->kind != KIND_FIR_BOX))
        give_up(expander, "assignment to a polymorphic variable");
    else if ((rank && rank != hlfir_rank(target->type)) ||
             fir_is_assumed_rank(fir_object_type(target->type)) ||
             !hlfir_character_kind(source->type) != !hlfir_character_kind(target->type))
        give_up(expander, "assignment between these ranks or types");
    else
        return true;
    return false;
}

void expand_assignment(Expander *expander, Op *op)
{
    Value *target = op_operand(op, SLOT_lhs), *source = op_operand(op, SLOT_rhs);
    Type *element = hlfir_element_type(target->type);
    bool reallocates = op_attr(op, SLOT_realloc), is_array = hlfir_is_array(target->type);
    if ((!reallocates && !is_array && element->kind != KIND_FIR_TYPE) ||
        !is_assignable(expander, op, target, source))
        return;

    Builder builder = builder_before(expander->context, op);
    source = emit_target(&builder, source);
    if (!hlfir_rank(source->type))
        source = emit_scalar(&builder, source);
    Value *current = emit_target(&builder, target);
    if (!reallocates && op_attr(op, SLOT_temporary_lhs) && owns_memory(expander, element))
        emit_initialization(expander, &builder, current);

    bool needs_copy =
        (is_array || reallocates) && assignment_overlaps(&expander->analysis, current, source);
    Value *value = needs_copy ? emit_evaluation(expander, &builder, source) : source;
    if (reallocates)
        reallocate_and_assign(expander, &builder, target, source, value,
                              op_attr(op, SLOT_keep_lhs_length_if_realloc));
    else
        emit_assignment(expander, &builder, current, value);
    if (needs_copy)
        emit_destruction(expander, &builder, value);
    op_erase(op);
}

/* The device library copies the rest, on the heap. */
static bool can_copy_in_line(Expander *expander, Op *copy_in)
{
    Type *type = op_operand(copy_in, SLOT_var)->type;
    FOR_EACH_USE (use, op_result(copy_in, 1))
        if (!op_is(use->op, OP_HLFIR_COPY_OUT))
            return false;
    return type->kind == KIND_FIR_BOX && hlfir_rank(type) &&
           !op_operand(copy_in, SLOT_var_is_present) &&
           is_plain_data(expander, hlfir_element_type(type));
}

/* A contiguous version of an argument, for the time of a call. */
void expand_copy_in(Expander *expander, Op *op)
{
    if (!can_copy_in_line(expander, op))
        return;
    Builder builder = builder_before(expander->context, op);
    Value *variable = op_operand(op, SLOT_var);
    Type *i1 = common_type(&builder, TYPE_I1);
    Value *has_gaps = emit_negation(
        &builder, build_value(&builder, OP_FIR_IS_CONTIGUOUS_BOX, VALUES(variable), i1));
    Guard copying = guard_begin(&builder, has_gaps, VALUES(variable));
    Value *copy = emit_evaluation(expander, &builder, variable);
    if (!fir_is_box(copy->type))
        copy = emit_sized(&builder, copy);
    guard_end(&builder, copying, (Values){&copy, 1});

    FOR_EACH_USE (use, op_result(op, 1)) {
        Op *copy_out = use->op;
        Builder back = builder_before(expander->context, copy_out);
        if (op_operand(copy_out, SLOT_var)) {
            Guard copied = guard_begin(&back, has_gaps, NO_VALUES);
            emit_assignment(expander, &back, op_operand(copy_out, SLOT_var), copy);
            guard_end(&back, copied, NO_VALUES);
        }
        op_erase(copy_out);
    }
    replace_op(op, emit_convert(&builder, copy, op_result(op, 0)->type));
}
