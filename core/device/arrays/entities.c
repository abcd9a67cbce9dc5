#include "core/device/arrays/entities.h"

#include "core/dialect/acc/acc.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/storage.h"

static Values tuple_values(const Tuple *tuple)
{
    return (Values){(Value **)tuple->at, tuple->rank};
}

static bool is_open_string(const Type *element)
{
    return element->kind == KIND_FIR_CHAR && fir_string_length(element) == DYNAMIC_SIZE;
}

Type *element_type(Context *context, const Value *entity)
{
    Type *element = hlfir_element_type(entity->type);
    return element->kind == KIND_FIR_BOXCHAR
               ? INTERN(context, .kind = KIND_FIR_CHAR, .value = hlfir_character_kind(element),
                        .high = DYNAMIC_SIZE)
               : element;
}

/* Asking an expression for its size would make flang evaluate it. */
static Value *sized_like(Value *entity)
{
    return op_is(entity->def, OP_HLFIR_AS_EXPR) ? entity->def->operands[0].value : entity;
}

Value *emit_length(Builder *builder, Value *strings)
{
    Type *element = element_type(builder->context, strings),
         *index = common_type(builder, TYPE_INDEX);
    if (!is_open_string(element))
        return element->kind == KIND_FIR_CHAR ? emit_index(builder, fir_string_length(element))
                                              : NULL;
    strings = sized_like(strings);
    if (fir_is_box(strings->type))
        return emit_binary(builder, OP_ARITH_DIVUI,
                           build_value(builder, OP_FIR_BOX_ELESIZE, VALUES(strings), index),
                           emit_index(builder, hlfir_character_kind(element)));
    if (strings->type->kind == KIND_FIR_BOXCHAR)
        /* flang folds fir.boxchar_len to a value of another type. */
        return op_result(build_op(builder, OP_FIR_UNBOXCHAR, VALUES(strings),
                                  TYPES(fir_wrap(builder->context, KIND_FIR_REF, element), index)),
                         1);
    Value *given = strings->def ? op_operand(strings->def, SLOT_typeparams) : NULL;
    return given ? emit_as_index(builder, given)
                 : build_value(builder, OP_HLFIR_GET_LENGTH, VALUES(strings), index);
}

/* The op that gives the array its shape and lower bounds, or NULL if only a descriptor does. */
static const Op *shaping_op(Value *array)
{
    for (int step = 0; step < MAX_STORAGE_STEPS && op_has(array->def, TRAIT_ACC_ENTRY) &&
                       acc_entry_var(array->def)->type == array->type;
         step++)
        array = acc_entry_var(array->def);
    const Op *op = array->def;
    return op_is_declare(op) || op_is(op, OP_HLFIR_DESIGNATE) || !fir_is_box(array->type) ? op
                                                                                          : NULL;
}

/* The extent or the lower bound that the op's shape gives, or NULL. These are the values that flang
 * uses, so that subscripts compare equal. */
static Value *emit_from_shape(Builder *builder, const Op *shaping, uint32_t dimension,
                              bool is_extent)
{
    const Value *given = shaping ? op_operand(shaping, SLOT_shape) : NULL;
    const Op *shape = given ? given->def : NULL;
    uint32_t at = op_is(shape, OP_FIR_SHAPE_SHIFT) ? 2 * dimension + is_extent : dimension;
    bool has_it =
        op_is(shape, OP_FIR_SHAPE_SHIFT) || op_is(shape, is_extent ? OP_FIR_SHAPE : OP_FIR_SHIFT);
    return has_it && at < shape->operand_count ? emit_as_index(builder, shape->operands[at].value)
                                               : NULL;
}

static Value *emit_extent(Builder *builder, Value *entity, uint32_t dimension)
{
    Type *index = common_type(builder, TYPE_INDEX);
    int64_t known = fir_object_type(entity->type)->ints[dimension];
    if (known != DYNAMIC_SIZE)
        return emit_index(builder, known);
    Value *given = emit_from_shape(builder, shaping_op(entity), dimension, true);
    if (given)
        return given;
    if (fir_is_box(entity->type))
        return op_result(emit_box_dimension(builder, entity, dimension), 1);
    if (!is_expression(entity))
        return NULL;
    Type *shape_type =
        INTERN(builder->context, .kind = KIND_FIR_SHAPE, .value = hlfir_rank(entity->type));
    Value *extent = build_value(
        builder, OP_HLFIR_GET_EXTENT,
        VALUES(build_value(builder, OP_HLFIR_SHAPE_OF, VALUES(entity), shape_type)), index);
    op_set_attr(extent->def, SLOT_dim, attr_integer(builder->context, index, dimension));
    return extent;
}

Tuple emit_extents(Expander *expander, Builder *builder, Value *entity)
{
    Tuple extents = {.rank = hlfir_rank(entity->type)};
    Value *sized = sized_like(entity);
    if (hlfir_rank(sized->type) != extents.rank)
        sized = entity;
    for (uint32_t i = 0; i < extents.rank; i++) {
        extents.at[i] = emit_extent(builder, sized, i);
        if (!extents.at[i]) {
            give_up(expander, "an array whose size is not known");
            extents.at[i] = emit_index(builder, 0);
        }
    }
    return extents;
}

Layout emit_layout(Expander *expander, Builder *builder, Value *entity)
{
    Layout layout = {.element = element_type(builder->context, entity)};
    layout.length = emit_length(builder, entity);
    layout.extents = emit_extents(expander, builder, entity);
    return layout;
}

Value *emit_shape(Builder *builder, const Tuple *extents)
{
    if (!extents->rank)
        return NULL;
    return build_value(builder, OP_FIR_SHAPE, tuple_values(extents),
                       INTERN(builder->context, .kind = KIND_FIR_SHAPE, .value = extents->rank));
}

static Value *emit_static_shape(Builder *builder, const Type *array)
{
    Tuple extents = {.rank = array->int_count};
    for (uint32_t i = 0; i < extents.rank; i++)
        extents.at[i] = emit_index(builder, array->ints[i]);
    return emit_shape(builder, &extents);
}

Value *emit_target(Builder *builder, Value *entity)
{
    Type *stored = fir_pointee(entity->type);
    return stored && fir_is_box(stored) ? emit_load(builder, entity, stored) : entity;
}

static Value *emit_string_variable(Builder *builder, Value *address, Value *length)
{
    Type *type = INTERN(builder->context, .kind = KIND_FIR_BOXCHAR,
                        .value = hlfir_character_kind(address->type));
    return build_value(builder, OP_FIR_EMBOXCHAR, VALUES(address, length), type);
}

static Value *emit_apply(Builder *builder, Value *expression, const Tuple *indices)
{
    Type *type = expression->type->type;
    Value *length = emit_length(builder, expression);
    if (!fir_is_trivial(type))
        type = INTERN(builder->context, .kind = KIND_HLFIR_EXPR, .type = type);
    OpDraft draft = op_draft(OP_HLFIR_APPLY);
    draft.results = (Types){&type, 1};
    draft_operands(&draft, SLOT_expr, (Values){&expression, 1});
    draft_operands(&draft, SLOT_indices, tuple_values(indices));
    draft_operands(&draft, SLOT_typeparams, (Values){&length, length != NULL});
    return op_result(build_draft(builder, &draft), 0);
}

Value *emit_lower_bound(Builder *builder, Value *variable, uint32_t dimension)
{
    const Op *shaping = shaping_op(variable);
    Value *given = shaping || !fir_is_box(variable->type)
                       ? emit_from_shape(builder, shaping, dimension, false)
                       : op_result(emit_box_dimension(builder, variable, dimension), 0);
    return given ? given : emit_index(builder, 1);
}

/* An hlfir.designate, whose subscripts the analysis of dependences can compare with the source's.
 */
static Value *emit_designation(Builder *builder, Value *variable, Tuple indices)
{
    Context *context = builder->context;
    for (uint32_t i = 0; i < indices.rank; i++)
        indices.at[i] =
            emit_binary(builder, OP_ARITH_ADDI, indices.at[i],
                        emit_offset(builder, emit_lower_bound(builder, variable, i), -1));
    Type *address = fir_wrap(context, KIND_FIR_REF, hlfir_element_type(variable->type));
    OpDraft draft = op_draft(OP_HLFIR_DESIGNATE);
    draft.results = (Types){&address, 1};
    draft_operands(&draft, SLOT_memref, (Values){&variable, 1});
    draft_operands(&draft, SLOT_indices, tuple_values(&indices));
    Op *op = build_draft(builder, &draft);
    op_set_attr(
        op, SLOT_is_triplet,
        attr_dense_array(context, context->types[TYPE_I1], (int64_t[MAX_RANK]){0}, indices.rank));
    return op_result(op, 0);
}

bool is_plain_entity(const Value *entity)
{
    const Type *type = entity->type;
    if (!is_fortran_scalar(hlfir_element_type(entity->type)) || hlfir_rank(entity->type) > MAX_RANK)
        return false;
    if (is_expression(entity))
        return !op_is(entity->def, OP_HLFIR_AS_EXPR);
    return !is_address_type(type) || (!fir_is_volatile(type) && !fir_is_box(type->type));
}

Value *emit_element(Builder *builder, Value *entity, const Tuple *indices)
{
    if (op_is(entity->def, OP_HLFIR_AS_EXPR) && op_operand(entity->def, SLOT_must_free))
        entity = emit_target(builder, entity->def->operands[0].value);
    const Type *array = fir_object_type(entity->type);
    if (!hlfir_rank(entity->type))
        return entity;
    if (is_expression(entity))
        return emit_apply(builder, entity, indices);
    if (is_plain_entity(entity) && hlfir_rank(entity->type) == indices->rank)
        return emit_designation(builder, entity, *indices);

    Value *shape = fir_is_box(entity->type) ? NULL : emit_static_shape(builder, array);
    Type *type = fir_wrap(builder->context, KIND_FIR_REF, array->type);
    OpDraft draft = op_draft(OP_FIR_ARRAY_COOR);
    draft.results = (Types){&type, 1};
    draft_operands(&draft, SLOT_memref, (Values){&entity, 1});
    draft_operands(&draft, SLOT_shape, (Values){&shape, shape != NULL});
    draft_operands(&draft, SLOT_indices, tuple_values(indices));
    Value *address = op_result(build_draft(builder, &draft), 0);
    return is_open_string(array->type)
               ? emit_string_variable(builder, address, emit_length(builder, entity))
               : address;
}

Value *emit_scalar(Builder *builder, Value *entity)
{
    Type *type = hlfir_element_type(entity->type);
    if (!is_address_type(entity->type) || !fir_is_trivial(type))
        return entity;
    entity = emit_target(builder, entity);
    return emit_load(builder, fir_is_box(entity->type) ? emit_box_address(builder, entity) : entity,
                     type);
}

Value *emit_presence(Builder *builder, Value *argument)
{
    if (!is_address_type(argument->type) || op_is(argument->def, OP_FIR_EMBOX))
        return NULL;
    return build_value(builder, OP_FIR_IS_PRESENT, VALUES(argument), common_type(builder, TYPE_I1));
}

Value *emit_promotion(Builder *builder, Value *value, Type *type)
{
    if (type->kind != KIND_COMPLEX_TYPE || value->type->kind == KIND_COMPLEX_TYPE)
        return emit_convert(builder, value, type);
    Value *real = emit_convert(builder, value, type->type);
    Value *zero = build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, type->type);
    return build_value(builder, OP_COMPLEX_CREATE, VALUES(real, zero), type);
}

Value *emit_element_as(Builder *builder, Value *entity, const Tuple *indices, Type *type)
{
    return emit_promotion(builder, emit_scalar(builder, emit_element(builder, entity, indices)),
                          type);
}

Tuple enter_loops(Builder *builder, const Tuple *extents)
{
    Tuple indices = {.rank = extents->rank};
    for (uint32_t i = extents->rank; i--;)
        indices.at[i] = enter_do_loop(builder, emit_index(builder, 1), extents->at[i]);
    return indices;
}

Value *emit_memory(Builder *builder, OpCode code, Type *type, const Layout *layout)
{
    Tuple open = {0};
    for (uint32_t i = 0; type->kind == KIND_FIR_ARRAY && i < type->int_count; i++)
        if (type->ints[i] == DYNAMIC_SIZE)
            open.at[open.rank++] = layout->extents.at[i];
    Value *length = layout->length;
    Type *pointer =
        fir_wrap(builder->context, code == OP_FIR_ALLOCA ? KIND_FIR_REF : KIND_FIR_HEAP, type);
    OpDraft draft = op_draft(code);
    draft.results = (Types){&pointer, 1};
    draft_operands(&draft, SLOT_typeparams,
                   (Values){&length, is_open_string(fir_array_element(type))});
    draft_operands(&draft, SLOT_shape, tuple_values(&open));
    Builder place =
        code == OP_FIR_ALLOCA && !fir_has_dynamic_size(type) ? builder_at_entry(builder) : *builder;
    Op *op = build_draft(&place, &draft);
    op_set_attr(op, SLOT_in_type, type);
    return op_result(op, 0);
}

Value *emit_descriptor(Builder *builder, Value *address, Value *bounds, Value *length,
                       Type *box_type)
{
    OpDraft draft = op_draft(OP_FIR_EMBOX);
    draft.results = (Types){&box_type, 1};
    draft_operands(&draft, SLOT_memref, (Values){&address, 1});
    draft_operands(&draft, SLOT_shape, (Values){&bounds, bounds != NULL});
    draft_operands(&draft, SLOT_typeparams,
                   (Values){&length, is_open_string(fir_scalar_type(address->type))});
    return op_result(build_draft(builder, &draft), 0);
}

static int64_t static_size(const Value *size)
{
    int64_t known;
    return constant_int(size, &known) && known >= 0 ? known : DYNAMIC_SIZE;
}

Value *emit_temporary(Builder *builder, const Layout *layout)
{
    Context *context = builder->context;
    Type *type = layout->element;
    int64_t sizes[MAX_RANK];
    uint32_t rank = layout->extents.rank;
    for (uint32_t i = 0; i < rank; i++)
        sizes[i] = static_size(layout->extents.at[i]);
    if (rank)
        type =
            INTERN(context, .kind = KIND_FIR_ARRAY, .type = type, .ints = sizes, .int_count = rank);
    Value *address = emit_memory(builder, OP_FIR_ALLOCA, type, layout);
    if (!fir_has_dynamic_size(type))
        return address;
    return rank ? emit_descriptor(builder, address, emit_shape(builder, &layout->extents),
                                  layout->length, fir_wrap(context, KIND_FIR_BOX, type))
                : emit_string_variable(builder, address, layout->length);
}

Value *emit_sized(Builder *builder, Value *address)
{
    Type *type = address->type->type;
    if (type->kind == KIND_FIR_CHAR)
        return emit_string_variable(builder, address, emit_index(builder, fir_string_length(type)));
    return emit_descriptor(builder, address, emit_static_shape(builder, type), NULL,
                           fir_wrap(builder->context, KIND_FIR_BOX, type));
}

Value *emit_borrow(Builder *builder, Value *variable, Type *type)
{
    /* flang cannot make a variable whose type leaves a size open from a bare address. */
    bool is_open = is_open_string(type->type);
    for (uint32_t i = 0; i < type->int_count; i++)
        is_open |= type->ints[i] == DYNAMIC_SIZE;
    if (is_open && fir_is_reference(variable->type))
        variable = emit_sized(builder, variable);
    Value *must_free = emit_int(builder, common_type(builder, TYPE_I1), 0);
    return build_value(builder, OP_HLFIR_AS_EXPR, VALUES(variable, must_free), type);
}

bool is_borrowed(const Op *op)
{
    Value *must_free = op_is(op, OP_HLFIR_AS_EXPR) ? op_operand(op, SLOT_must_free) : NULL;
    int64_t known;
    return must_free && constant_int(must_free, &known) && !known;
}

Tuple enter_elemental(Builder *builder, Type *type, const Layout *layout)
{
    Value *shape = emit_shape(builder, &layout->extents), *length = layout->length;
    OpDraft draft = op_draft(OP_HLFIR_ELEMENTAL);
    draft.results = (Types){&type, 1};
    draft_operands(&draft, SLOT_shape, (Values){&shape, 1});
    draft_operands(&draft, SLOT_typeparams, (Values){&length, length != NULL});
    Op *elemental = build_draft(builder, &draft);
    op_set_attr(elemental, SLOT_unordered, attr_unit(builder->context));

    Block *body = build_block(builder, op_region(elemental, 0), NO_TYPES);
    Tuple indices = {.rank = layout->extents.rank};
    for (uint32_t i = 0; i < indices.rank; i++)
        indices.at[i] = block_add_arg(builder->context, body, common_type(builder, TYPE_INDEX),
                                      builder->origin);
    *builder = builder_at_end(builder->context, body, builder->origin);
    return indices;
}

Value *leave_elemental(Builder *builder, Value *element)
{
    Op *elemental = builder->block->region->op;
    Type *type = elemental->results[0].type->type;
    if (fir_is_trivial(type))
        element = emit_convert(builder, emit_scalar(builder, element), type);
    build_op(builder, OP_HLFIR_YIELD_ELEMENT, VALUES(element), NO_TYPES);
    builder->block = elemental->block;
    builder->before = elemental->next;
    return op_result(elemental, 0);
}

/* `before` if `position` is at most `limit`, and otherwise `after`. */
static Value *emit_by_position(Builder *builder, Value *position, uint32_t limit, Value *before,
                               Value *after)
{
    int64_t known;
    if (constant_int(position, &known))
        return known <= limit ? before : after;
    Value *is_before =
        emit_compare(builder, ARITH_CMPI_PREDICATE_SLE, position, emit_index(builder, limit));
    return emit_select(builder, is_before, before, after);
}

Value *emit_pick(Builder *builder, const Tuple *values, Value *position)
{
    Value *picked = values->at[0];
    for (uint32_t i = 1; i < values->rank; i++)
        picked = emit_by_position(builder, position, i, picked, values->at[i]);
    return picked;
}

Tuple emit_without(Builder *builder, const Tuple *values, Value *position)
{
    Tuple rest = {.rank = values->rank - 1};
    for (uint32_t i = 0; i < rest.rank; i++)
        rest.at[i] = emit_by_position(builder, position, i + 1, values->at[i + 1], values->at[i]);
    return rest;
}

Tuple emit_with(Builder *builder, const Tuple *values, Value *position, Value *value)
{
    Tuple all = {.rank = values->rank + 1};
    for (uint32_t i = 0; i < all.rank; i++) {
        Value *from_here = i < values->rank
                               ? emit_by_position(builder, position, i + 1, value, values->at[i])
                               : value;
        all.at[i] =
            i ? emit_by_position(builder, position, i, values->at[i - 1], from_here) : from_here;
    }
    return all;
}

Value *emit_as_index(Builder *builder, Value *integer)
{
    Value *source = integer = emit_scalar(builder, integer);
    for (int step = 0; step < MAX_STORAGE_STEPS && op_is(source->def, OP_FIR_CONVERT); step++)
        source = source->def->operands[0].value;
    int64_t known;
    /* No conversion changes so small a number. */
    if (constant_int(source, &known) && known >= 0 &&
        known <= (source == integer ? INT64_MAX : INT8_MAX))
        return emit_index(builder, known);
    return emit_convert(builder, integer, common_type(builder, TYPE_INDEX));
}

Value *emit_negation(Builder *builder, Value *condition)
{
    return emit_binary(builder, OP_ARITH_XORI, condition, emit_int(builder, condition->type, 1));
}
