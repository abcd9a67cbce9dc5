/* Builds code for HLFIR's entities: variables, expressions and plain values, scalar or array.
 * Indices count from 1, whatever the lower bounds. */
#pragma once

#include "core/device/arrays/expander.h"
#include "core/dialect/hlfir/types.h"
#include "core/pass/query/fortran.h"

/* One value for each dimension: extents, or the indices of an element. */
typedef struct Tuple {
    uint32_t rank;
    Value *at[MAX_RANK];
} Tuple;

/* The size of an entity. */
typedef struct Layout {
    Type *element;
    Value *length; /* of strings; otherwise NULL */
    Tuple extents;
} Layout;

static inline bool is_expression(const Value *value)
{
    return value->type->kind == KIND_HLFIR_EXPR;
}

/* Whether it holds numbers or logicals, and is neither volatile, nor the descriptor of an
 * allocatable or a pointer, nor a temporary of flang's. */
bool is_plain_entity(const Value *entity);

Type *element_type(Context *context, const Value *entity);
Value *emit_length(Builder *builder, Value *strings);
Tuple emit_extents(Expander *expander, Builder *builder, Value *entity);
/* The first subscript that an hlfir.designate takes for the variable. */
Value *emit_lower_bound(Builder *builder, Value *variable, uint32_t dimension);
Layout emit_layout(Expander *expander, Builder *builder, Value *entity);
Value *emit_shape(Builder *builder, const Tuple *extents);

/* The target of an allocatable or a pointer; any other entity is its own. */
Value *emit_target(Builder *builder, Value *entity);
/* A variable or an expression, as the entity is. A scalar is each of its elements. */
Value *emit_element(Builder *builder, Value *entity, const Tuple *indices);
/* Loads a numeric or logical scalar. Strings and records stay as they are. */
Value *emit_scalar(Builder *builder, Value *entity);
/* The same for an element, converted to `type`. */
Value *emit_element_as(Builder *builder, Value *entity, const Tuple *indices, Type *type);
/* Whether an optional argument is there at run time; NULL if it always is. */
Value *emit_presence(Builder *builder, Value *argument);
/* Converts between numeric types, real to complex too, or between logical ones. */
Value *emit_promotion(Builder *builder, Value *value, Type *type);

/* Builds loops in array element order, and moves the builder into the innermost. */
Tuple enter_loops(Builder *builder, const Tuple *extents);

/* The address of uninitialized memory. `code` is OP_FIR_ALLOCA, for memory that lasts until this
 * point is reached again, or OP_FIR_ALLOCMEM. `type` is that of the memory. */
Value *emit_memory(Builder *builder, OpCode code, Type *type, const Layout *layout);
/* A descriptor of `box_type` for that memory. `bounds` is a shape, or NULL for a scalar. */
Value *emit_descriptor(Builder *builder, Value *address, Value *bounds, Value *length,
                       Type *box_type);
/* A variable in the first kind of memory. */
Value *emit_temporary(Builder *builder, const Layout *layout);
/* The address in such a variable. */
static inline Value *temporary_address(Value *temporary)
{
    return fir_is_reference(temporary->type) ? temporary : temporary->def->operands[0].value;
}

/* A descriptor, or for one string a !fir.boxchar, for memory of constant size. */
Value *emit_sized(Builder *builder, Value *address);

/* An expression of `type` that stands for the variable, with no copy, and frees nothing. */
Value *emit_borrow(Builder *builder, Value *variable, Type *type);
bool is_borrowed(const Op *op);

/* Builds an hlfir.elemental of `type`, moves the builder into it, and returns its indices. */
Tuple enter_elemental(Builder *builder, Type *type, const Layout *layout);
/* Yields the element, and returns the expression. */
Value *leave_elemental(Builder *builder, Value *element);

/* The one of `values` that `position` names, from 1. */
Value *emit_pick(Builder *builder, const Tuple *values, Value *position);
/* `values` without the one at `position`, or with `value` put there. */
Tuple emit_without(Builder *builder, const Tuple *values, Value *position);
Tuple emit_with(Builder *builder, const Tuple *values, Value *position, Value *value);
/* Any integer scalar, as an index that is a constant if the scalar is. */
Value *emit_as_index(Builder *builder, Value *integer);
/* Of an i1. */
Value *emit_negation(Builder *builder, Value *condition);
