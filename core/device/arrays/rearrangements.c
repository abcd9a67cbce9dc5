/* The intrinsics that give each element of their result as a function of its indices. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/scalar.h"

static Value *refuse_ranks(Expander *expander, const Builder *builder)
{
    give_up(expander, "'%.*s' with these ranks or types", STR_ARGS(builder->origin->info->name));
    return NULL;
}

/* For an operand whose elements are each read many times. Only one that merely picks elements of
 * variables is as cheap to compute again. */
static Value *emit_reusable(Expander *expander, Builder *builder, Value *operand)
{
    if (op_is(operand->def, OP_HLFIR_ELEMENTAL))
        FOR_EACH_OP (op, op_region(operand->def, 0)->first)
            if (op->region_count || op_in_dialect(op, DIALECT_MATH) || op_is(op, OP_FIR_CALL) ||
                op_is(op, OP_HLFIR_APPLY))
                return emit_evaluation(expander, builder, operand);
    return emit_target(builder, operand);
}

Value *expand_matmul(Expander *expander, Builder *builder, Op *op)
{
    Type *type = op_result(op, 0)->type, *element = type->type;
    Value *left = emit_reusable(expander, builder, op->operands[0].value);
    Value *right = emit_reusable(expander, builder, op->operands[1].value);
    Tuple ours = emit_extents(expander, builder, left),
          theirs = emit_extents(expander, builder, right);
    int64_t sum = element->kind == KIND_FIR_LOGICAL ? ACC_OPERATOR_LOR : ACC_OPERATOR_ADD;
    if (ours.rank - 1 > 1 || theirs.rank - 1 > 1 ||
        hlfir_rank(type) + 2 != ours.rank + theirs.rank || !hlfir_rank(type) ||
        !reduction_is_defined(sum, element))
        return refuse_ranks(expander, builder);

    /* The dimension of the left factor that the sum runs over. */
    Value *inner = emit_index(builder, op_is(op, OP_HLFIR_MATMUL) ? ours.rank : 1);
    Layout layout = {element, NULL, emit_without(builder, &ours, inner)};
    if (theirs.rank == 2)
        layout.extents.at[layout.extents.rank++] = theirs.at[1];
    Tuple indices = enter_elemental(builder, type, &layout);
    Value *total = emit_accumulator(builder, sum, element);

    Builder loop = *builder;
    Value *k = enter_loops(&loop, &(Tuple){1, {theirs.at[0]}}).at[0];
    Tuple row = emit_with(&loop, &(Tuple){ours.rank - 1, {indices.at[0]}}, inner, k);
    Tuple column = {theirs.rank, {k, indices.at[indices.rank - 1]}};
    Value *factor = emit_element_as(&loop, left, &row, element);
    emit_accumulate(
        &loop, sum, total,
        emit_term(&loop, factor, emit_element_as(&loop, right, &column, element), element));
    return leave_elemental(builder, total);
}

Value *expand_transpose(Expander *expander, Builder *builder, Op *op)
{
    Value *matrix = emit_target(builder, op->operands[0].value);
    Layout layout = emit_layout(expander, builder, matrix);
    if (layout.extents.rank != 2)
        return refuse_ranks(expander, builder);
    layout.extents = (Tuple){2, {layout.extents.at[1], layout.extents.at[0]}};
    Tuple indices = enter_elemental(builder, op_result(op, 0)->type, &layout);
    return leave_elemental(
        builder, emit_element(builder, matrix, &(Tuple){2, {indices.at[1], indices.at[0]}}));
}

Value *emit_spread(Expander *expander, Builder *builder, Type *type, Value *source, Value *dim,
                   Value *copies)
{
    Layout layout = emit_layout(expander, builder, source);
    if (type->kind != KIND_HLFIR_EXPR || hlfir_rank(type) != layout.extents.rank + 1 ||
        hlfir_rank(type) > MAX_RANK)
        return refuse_ranks(expander, builder);
    dim = emit_as_index(builder, dim);
    copies = emit_as_index(builder, copies);
    int64_t known;
    if (!constant_int(copies, &known))
        copies = emit_binary(builder, OP_ARITH_MAXSI, copies, emit_index(builder, 0));
    layout.extents = emit_with(builder, &layout.extents, dim, copies);
    Tuple indices = enter_elemental(builder, type, &layout);
    indices = emit_without(builder, &indices, dim);
    return leave_elemental(builder, emit_element(builder, source, &indices));
}

/* Assigns an element of `source` to `target` if the condition, where there is one, holds. */
static void emit_choice(Expander *expander, Builder *builder, Value *condition, Value *target,
                        Value *source, const Tuple *indices)
{
    Guard guard = guard_begin(builder, condition, NO_VALUES);
    emit_assignment(expander, builder, target, emit_element(builder, source, indices));
    guard_end(builder, guard, NO_VALUES);
}

/* Zero, false or blanks. */
static Value *emit_default_boundary(Builder *builder, Type *element)
{
    if (element->kind != KIND_FIR_CHAR)
        return build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, element);
    Type *empty =
        INTERN(builder->context, .kind = KIND_FIR_CHAR, .value = hlfir_character_kind(element));
    return emit_temporary(builder, &(Layout){.element = empty});
}

/* CSHIFT and EOSHIFT. */
Value *expand_shift(Expander *expander, Builder *builder, Op *op)
{
    Value *array = emit_target(builder, op_operand(op, SLOT_array));
    Value *shift = emit_target(builder, op_operand(op, SLOT_shift));
    Value *dim = op_operand(op, SLOT_dim), *boundary = op_operand(op, SLOT_boundary);
    Layout layout = emit_layout(expander, builder, array);
    if (!layout.extents.rank)
        return refuse_ranks(expander, builder);
    dim = dim ? emit_as_index(builder, dim) : emit_index(builder, 1);
    boundary = boundary ? emit_target(builder, boundary) : NULL;
    if (!hlfir_rank(shift->type))
        shift = emit_as_index(builder, shift);
    Value *extent = emit_pick(builder, &layout.extents, dim);

    Tuple indices = enter_elemental(builder, op_result(op, 0)->type, &layout);
    Tuple line = emit_without(builder, &indices, dim);
    Value *place = emit_binary(builder, OP_ARITH_ADDI,
                               emit_offset(builder, emit_pick(builder, &indices, dim), -1),
                               emit_element_as(builder, shift, &line, extent->type));
    if (op_is(op, OP_HLFIR_CSHIFT)) {
        place = emit_binary(builder, OP_ARITH_REMSI, place, extent);
        Value *wraps =
            emit_compare(builder, ARITH_CMPI_PREDICATE_SLT, place, emit_index(builder, 0));
        place =
            emit_select(builder, wraps, emit_binary(builder, OP_ARITH_ADDI, place, extent), place);
    }
    indices = emit_with(builder, &line, dim, emit_offset(builder, place, 1));
    if (op_is(op, OP_HLFIR_CSHIFT))
        return leave_elemental(builder, emit_element(builder, array, &indices));

    Value *element = emit_temporary(builder, &(Layout){layout.element, layout.length, {0}});
    if (layout.element->kind != KIND_FIR_TYPE)
        emit_assignment(expander, builder, element, emit_default_boundary(builder, layout.element));
    if (boundary)
        emit_choice(expander, builder, emit_presence(builder, boundary), element, boundary, &line);
    emit_choice(expander, builder, emit_compare(builder, ARITH_CMPI_PREDICATE_ULT, place, extent),
                element, array, &indices);
    return leave_elemental(builder, element);
}

static Value *emit_size(Builder *builder, const Tuple *extents)
{
    Value *size = emit_index(builder, 1);
    for (uint32_t i = 0; i < extents->rank; i++)
        size = emit_binary(builder, OP_ARITH_MULI, extents->at[i], size);
    return size;
}

/* The indices of the element that has `number` others before it. */
static Tuple emit_indices(Builder *builder, Value *number, const Tuple *extents)
{
    Tuple indices = {.rank = extents->rank};
    for (uint32_t i = 0; i < indices.rank; i++) {
        bool is_last = i + 1 == indices.rank;
        indices.at[i] = emit_offset(
            builder,
            is_last ? number : emit_binary(builder, OP_ARITH_REMUI, number, extents->at[i]), 1);
        if (!is_last)
            number = emit_binary(builder, OP_ARITH_DIVUI, number, extents->at[i]);
    }
    return indices;
}

/* The elements of a vector of `rank` integers. One that is absent counts from 1. */
static Tuple emit_integers(Builder *builder, Value *vector, uint32_t rank)
{
    Tuple integers = {.rank = rank};
    vector = vector ? emit_target(builder, vector) : NULL;
    for (uint32_t i = 0; i < rank; i++) {
        Value *position = integers.at[i] = emit_index(builder, i + 1);
        if (!vector)
            continue;
        Guard present = guard_begin(builder, emit_presence(builder, vector), VALUES(position));
        integers.at[i] = emit_element_as(builder, vector, &(Tuple){1, {position}}, position->type);
        guard_end(builder, present, (Values){&integers.at[i], 1});
    }
    return integers;
}

Value *expand_reshape(Expander *expander, Builder *builder, Op *op)
{
    Type *type = op_result(op, 0)->type;
    Value *array = emit_target(builder, op_operand(op, SLOT_array)),
          *pad = op_operand(op, SLOT_pad);
    Layout source = emit_layout(expander, builder, array), layout = source;
    if (!hlfir_rank(type))
        return refuse_ranks(expander, builder);
    layout.extents = emit_integers(builder, op_operand(op, SLOT_shape), hlfir_rank(type));
    for (uint32_t i = 0; i < hlfir_rank(type); i++)
        if (type->ints[i] != DYNAMIC_SIZE)
            layout.extents.at[i] = emit_index(builder, type->ints[i]);
    Tuple order = emit_integers(builder, op_operand(op, SLOT_order), hlfir_rank(type));

    Tuple indices = enter_elemental(builder, type, &layout);
    Value *number = emit_index(builder, 0);
    for (uint32_t i = order.rank; i--;)
        number = emit_binary(builder, OP_ARITH_ADDI,
                             emit_binary(builder, OP_ARITH_MULI, number,
                                         emit_pick(builder, &layout.extents, order.at[i])),
                             emit_offset(builder, emit_pick(builder, &indices, order.at[i]), -1));
    if (!pad) {
        indices = emit_indices(builder, number, &source.extents);
        return leave_elemental(builder, emit_element(builder, array, &indices));
    }

    Value *element = emit_temporary(builder, &(Layout){layout.element, layout.length, {0}});
    Value *size = emit_size(builder, &source.extents);
    Guard within = guard_begin(
        builder, emit_compare(builder, ARITH_CMPI_PREDICATE_ULT, number, size), NO_VALUES);
    indices = emit_indices(builder, number, &source.extents);
    emit_choice(expander, builder, NULL, element, array, &indices);
    guard_end(builder, within, NO_VALUES);

    Guard beyond = guard_begin(
        builder, emit_compare(builder, ARITH_CMPI_PREDICATE_UGE, number, size), NO_VALUES);
    pad = emit_target(builder, pad);
    Tuple padding = emit_extents(expander, builder, pad);
    number = emit_binary(builder, OP_ARITH_REMUI, emit_binary(builder, OP_ARITH_SUBI, number, size),
                         emit_size(builder, &padding));
    indices = emit_indices(builder, number, &padding);
    emit_choice(expander, builder, NULL, element, pad, &indices);
    guard_end(builder, beyond, NO_VALUES);
    return leave_elemental(builder, element);
}
