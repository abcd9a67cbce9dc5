/* When it optimizes, flang expands CSHIFT and RESHAPE in line, and promises LLVM that no sum in
 * their subscripts has a negative term. That is false wherever CSHIFT wraps around, and for every
 * lower bound below 1, and LLVM then reads other elements. So RESHAPE gets arrays that start at 1,
 * and CSHIFT becomes an hlfir.elemental here.
 *
 * Its EOSHIFT mistakes lower bounds in another way, and gets an array that starts at 1 too. */
#include <assert.h>

#include "core/dialect/hlfir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"
#include "core/pass/repair/repair.h"

static bool is_value(const Value *array)
{
    return array->type->kind == KIND_HLFIR_EXPR;
}

/* Only a descriptor has other lower bounds, and not if the op that makes it gives none. */
static bool counts_from_one(const Value *array)
{
    const Op *op = array->def;
    if (!fir_is_box(array->type) || !hlfir_rank(array->type))
        return true;
    const Value *shape = op ? op_operand(op, SLOT_shape) : NULL;
    return (op_is(op, OP_HLFIR_DECLARE) || op_is(op, OP_HLFIR_DESIGNATE) ||
            op_is(op, OP_FIR_REBOX)) &&
           (!shape || op_is(shape->def, OP_FIR_SHAPE));
}

/* A fir.rebox with no shape drops the lower bounds. If flang can trace it to the array's address,
 * it drops the extents too, so the way is hidden. */
static Value *emit_counted_from_one(Builder *builder, Value *array)
{
    if (counts_from_one(array))
        return array;
    if (!op_is(array->def, OP_FIR_LOAD))
        array = build_value(builder, OP_FIR_NO_REASSOC, VALUES(array), array->type);
    Type *type =
        INTERN(builder->context, .kind = array->type->kind, .type = fir_object_type(array->type),
               .value = fir_is_volatile(array->type));
    OpDraft draft = op_draft(OP_FIR_REBOX);
    draft.results = (Types){&type, 1};
    draft_operands(&draft, SLOT_box, (Values){&array, 1});
    return op_result(build_draft(builder, &draft), 0);
}

static Type *shape_type(Context *context, const Value *array)
{
    return INTERN(context, .kind = KIND_FIR_SHAPE, .value = hlfir_rank(array->type));
}

static Value *emit_size(Builder *builder, Value *array, uint32_t dimension)
{
    Context *context = builder->context;
    int64_t size = fir_object_type(array->type)->ints[dimension];
    if (size != DYNAMIC_SIZE)
        return emit_index(builder, size);
    if (!is_value(array))
        return op_result(emit_box_dimension(builder, array, dimension), 1);
    Type *index = context->types[TYPE_INDEX];
    Value *shape =
        build_value(builder, OP_HLFIR_SHAPE_OF, VALUES(array), shape_type(context, array));
    Op *extent = build_op(builder, OP_HLFIR_GET_EXTENT, VALUES(shape), TYPES(index));
    op_set_attr(extent, SLOT_dim, attr_integer(context, index, dimension));
    return op_result(extent, 0);
}

/* NULL unless the elements are strings. */
static Value *emit_string_length(Builder *builder, Value *array)
{
    const Type *element = hlfir_element_type(array->type);
    Type *index = builder->context->types[TYPE_INDEX];
    if (element->kind != KIND_FIR_CHAR)
        return NULL;
    if (fir_string_length(element) != DYNAMIC_SIZE)
        return emit_index(builder, fir_string_length(element));
    if (is_value(array))
        return build_value(builder, OP_HLFIR_GET_LENGTH, VALUES(array), index);
    Value *bytes = build_value(builder, OP_FIR_BOX_ELESIZE, VALUES(array), index);
    return emit_binary(builder, OP_ARITH_DIVUI, bytes,
                       emit_index(builder, hlfir_character_kind(array->type)));
}

static bool is_polymorphic(const Value *array)
{
    return hlfir_is_polymorphic(array->type) || array->type->kind == KIND_FIR_CLASS;
}

/* The type that HLFIR gives one element of the array. */
static Type *part_type(Context *context, const Value *array)
{
    Type *element = hlfir_element_type(array->type);
    if (is_value(array))
        return fir_is_trivial(element) ? element
                                       : INTERN(context, .kind = KIND_HLFIR_EXPR, .type = element,
                                                .value = is_polymorphic(array));
    if (element->kind == KIND_FIR_CHAR && fir_string_length(element) == DYNAMIC_SIZE)
        return INTERN(context, .kind = KIND_FIR_BOXCHAR,
                      .value = hlfir_character_kind(array->type));
    return INTERN(context, .kind = is_polymorphic(array) ? KIND_FIR_CLASS : KIND_FIR_REF,
                  .type = element, .value = fir_is_volatile(array->type));
}

/* A number is loaded. With no subscripts, `array` is a scalar. */
static Value *emit_part(Builder *builder, Value *array, Values subscripts, Value *length)
{
    Context *context = builder->context;
    Value *part = array;
    if (subscripts.count) {
        Type *type = part_type(context, array);
        OpDraft draft = op_draft(is_value(array) ? OP_HLFIR_APPLY : OP_HLFIR_DESIGNATE);
        draft.results = (Types){&type, 1};
        draft_operands(&draft, is_value(array) ? SLOT_expr : SLOT_memref, (Values){&array, 1});
        draft_operands(&draft, SLOT_indices, subscripts);
        draft_operands(&draft, SLOT_typeparams, (Values){&length, length != NULL});
        part = op_result(build_draft(builder, &draft), 0);
        if (!is_value(array))
            op_set_attr(part->def, SLOT_is_triplet,
                        attr_dense_array(context, context->types[TYPE_I1], (int64_t[MAX_RANK]){0},
                                         subscripts.count));
    }
    Type *content = fir_pointee(part->type);
    return content && fir_is_trivial(content) ? emit_load(builder, part, content) : part;
}

/* MODULO(shift, size), which may be of no elements. */
static Value *emit_least_shift(Builder *builder, Value *shift, Value *size)
{
    Value *zero = emit_index(builder, 0);
    Value *divisor = emit_binary(builder, OP_ARITH_MAXSI, size, emit_index(builder, 1));
    Value *rest =
        emit_binary(builder, OP_ARITH_REMSI, emit_convert(builder, shift, size->type), divisor);
    return emit_select(builder, emit_compare(builder, ARITH_CMPI_PREDICATE_SLT, rest, zero),
                       emit_binary(builder, OP_ARITH_ADDI, rest, size), rest);
}

static Op *emit_elemental_like(Builder *builder, Value *array, Values sizes, Value *length,
                               Type *type)
{
    Value *shape = build_value(builder, OP_FIR_SHAPE, sizes, shape_type(builder->context, array));
    OpDraft draft = op_draft(OP_HLFIR_ELEMENTAL);
    draft.results = (Types){&type, 1};
    draft_operands(&draft, SLOT_shape, (Values){&shape, 1});
    draft_operands(&draft, SLOT_mold, (Values){&array, is_polymorphic(array)});
    draft_operands(&draft, SLOT_typeparams, (Values){&length, length != NULL});
    Op *elemental = build_draft(builder, &draft);
    op_set_attr(elemental, SLOT_unordered, attr_unit(builder->context));
    return elemental;
}

/* `along` counts from 0. */
static void expand_cshift(Builder *builder, Op *cshift, uint32_t along)
{
    Value *array = emit_counted_from_one(builder, op_operand(cshift, SLOT_array));
    Value *shifts = emit_counted_from_one(builder, op_operand(cshift, SLOT_shift));
    Value *length = emit_string_length(builder, array), *shift = NULL;
    uint32_t rank = hlfir_rank(array->type);
    Value *sizes[MAX_RANK], *at[MAX_RANK], *others[MAX_RANK];
    for (uint32_t i = 0; i < rank; i++)
        sizes[i] = emit_size(builder, array, i);
    assert(along < rank);
    Value *size = sizes[along];
    if (!hlfir_rank(shifts->type))
        shift = emit_least_shift(builder, emit_part(builder, shifts, NO_VALUES, NULL), size);

    Op *elemental = emit_elemental_like(builder, array, (Values){sizes, rank}, length,
                                        op_result(cshift, 0)->type);
    Block *body = build_block(builder, op_region(elemental, 0), NO_TYPES);
    for (uint32_t i = 0, count = 0; i < rank; i++) {
        at[i] = block_add_arg(builder->context, body, size->type, cshift);
        if (i != along)
            others[count++] = at[i];
    }
    Builder inside = builder_at_end(builder->context, body, cshift);
    if (!shift)
        shift = emit_least_shift(
            &inside, emit_part(&inside, shifts, (Values){others, rank - 1}, NULL), size);
    Value *from = emit_binary(&inside, OP_ARITH_ADDI, at[along], shift);
    at[along] = emit_select(&inside, emit_compare(&inside, ARITH_CMPI_PREDICATE_SGT, from, size),
                            emit_binary(&inside, OP_ARITH_SUBI, from, size), from);
    build_op(&inside, OP_HLFIR_YIELD_ELEMENT,
             VALUES(emit_part(&inside, array, (Values){at, rank}, length)), NO_TYPES);
    value_replace_uses(op_result(cshift, 0), op_result(elemental, 0));
    op_erase(cshift);
}

/* Whether it is an array as flang's front end gives one: its type or its descriptor has its size.
 */
static bool is_sized(const Value *array)
{
    Type *type = array->type;
    return hlfir_rank(type) <= MAX_RANK &&
           (is_value(array) || fir_is_box(type) ||
            (!fir_is_box_address(type) && !fir_has_dynamic_size(fir_object_type(type))));
}

void repair_rearrangement(Context *context, Op *op)
{
    Builder builder = builder_before(context, op);
    if (op_is(op, OP_HLFIR_RESHAPE)) {
        FOR_EACH_OPERAND (use, op_all_operands(op))
            use_set(use, emit_counted_from_one(&builder, use->value));
    } else if (op_is(op, OP_HLFIR_EOSHIFT)) {
        Use *array = op_operands(op, SLOT_array).items;
        use_set(array, emit_counted_from_one(&builder, array->value));
    } else if (op_is(op, OP_HLFIR_CSHIFT)) {
        Value *array = op_operand(op, SLOT_array), *dim = op_operand(op, SLOT_dim);
        int64_t rank = hlfir_rank(array->type), number = 1;
        /* With any other DIM, flang calls its runtime. */
        if ((rank == 1 || !dim || constant_int(strip_address_casts(dim), &number)) && number >= 1 &&
            number <= rank && is_sized(array) && is_sized(op_operand(op, SLOT_shift)))
            expand_cshift(&builder, op, (uint32_t)number - 1);
    }
}
