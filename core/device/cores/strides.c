/* The elements of an assumed-shape array or a pointer are nearly always adjacent, but only its
 * descriptor says so, and LLVM cannot vectorize a loop over it. So a nest of loops in gang code
 * gets a second version, for when all of its assumed-shape arrays have adjacent elements.
 *
 * A descriptor that cannot be read before the nest is left to LLVM, which may vectorize a loop for
 * the case that an unknown stride is 1. That takes a stride in elements, and not in bytes. */
#include "core/device/arrays/entities.h"
#include "core/device/cores/cores.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/sizes.h"

enum {
    WIDEST_ELEMENT = 8
};

static bool may_have_gaps(const Value *array)
{
    const Op *declare = array->def;
    if (array->type->kind != KIND_FIR_BOX || !op_is_declare(declare))
        return array->type->kind == KIND_FIR_BOX && array->type->type->kind == KIND_FIR_PTR;
    return fir_is_box(declare->operands[0].value->type) &&
           !(op_attr_value(declare, SLOT_fortran_attrs) & FIR_VAR_ATTRS_CONTIGUOUS);
}

/* A number or logical is aligned to its size, so its stride is a multiple of that. A complex number
 * is not. */
static bool steps_by_descriptor(const Op *op)
{
    const Value *array = op_is(op, OP_HLFIR_DESIGNATE) ? op_operand(op, SLOT_memref) : NULL;
    if (!array || !may_have_gaps(array) || !is_plain_entity(array) || !hlfir_rank(array->type))
        return false;
    const Type *element = hlfir_element_type(array->type), *result = op->results[0].type;
    return result->kind == KIND_FIR_REF && result->type == element &&
           element->kind != KIND_COMPLEX_TYPE &&
           storage_bytes(element, WIDEST_ELEMENT) <= WIDEST_ELEMENT;
}

static int64_t element_bytes(const Value *array)
{
    return storage_bytes(hlfir_element_type(array->type), WIDEST_ELEMENT);
}

static Value *emit_stride_in_bytes(Builder *builder, Value *array)
{
    return op_result(emit_box_dimension(builder, array, 0), 2);
}

/* Makes the op give the start of its column, and steps along that. */
static void step_in_elements(Context *context, Op *designate, bool is_adjacent)
{
    Value *array = op_operand(designate, SLOT_memref), *start = op_result(designate, 0);
    Use *subscript = &op_operands(designate, SLOT_indices).items[0];
    Builder builder = builder_before(context, designate);
    Value *first = emit_lower_bound(&builder, array, 0);
    Value *offset =
        emit_exact(&builder, OP_ARITH_SUBI, emit_as_index(&builder, subscript->value), first);
    if (!is_adjacent) {
        Value *shift = emit_index(&builder, __builtin_ctzll(element_bytes(array)));
        Value *stride =
            emit_binary(&builder, OP_ARITH_SHRSI, emit_stride_in_bytes(&builder, array), shift);
        offset = emit_exact(&builder, OP_ARITH_MULI, offset, stride);
    }
    use_set(subscript, first);

    builder = builder_after(context, designate);
    Type *column = INTERN(context, .kind = KIND_FIR_ARRAY, .type = start->type->type,
                          .ints = (int64_t[]){DYNAMIC_SIZE}, .int_count = 1);
    Value *base = emit_convert(&builder, start, fir_wrap(context, KIND_FIR_REF, column));
    Value *address = build_value(&builder, OP_FIR_COORDINATE_OF, VALUES(base, offset), start->type);
    op_set_attr(address->def, SLOT_baseType, base->type);
    value_replace_uses(start, address);
    use_set(&base->def->operands[0], start);
}

static bool can_ask_before(const Op *nest, const Value *array)
{
    return !nest->result_count && op_is_declare(array->def) && !op_contains(nest, array->def) &&
           !(op_attr_value(array->def, SLOT_fortran_attrs) & FIR_VAR_ATTRS_OPTIONAL);
}

static Value *emit_are_adjacent(Builder *builder, Arena *scratch, const OpList *designates)
{
    Map asked = {.arena = scratch};
    Value *all = NULL;
    VEC_FOR_EACH (designate, designates) {
        Value *array = op_operand(*designate, SLOT_memref);
        if (map_get(&asked, array))
            continue;
        map_put(&asked, array, array);
        Value *bytes = emit_stride_in_bytes(builder, array);
        Value *is_adjacent = emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, bytes,
                                          emit_index(builder, element_bytes(array)));
        all = all ? emit_binary(builder, OP_ARITH_ANDI, all, is_adjacent) : is_adjacent;
    }
    return all;
}

static void simplify_nest(Context *context, Arena *scratch, Op *nest)
{
    OpList tested = {0};
    for (Op *op = nest; op;) {
        if (steps_by_descriptor(op) && can_ask_before(nest, op_operand(op, SLOT_memref)))
            VEC_PUSH(scratch, &tested, op);
        else if (steps_by_descriptor(op))
            step_in_elements(context, op, false);
        /* flang looks at the subscripts in an array expression to see if that needs a temporary. */
        op = op_in_dialect(op, DIALECT_HLFIR) ? op_walk_past(op, nest) : op_walk_next(op, nest);
    }
    if (!tested.count)
        return;
    Builder builder = builder_before(context, nest);
    Op *branch = if_begin(&builder, emit_are_adjacent(&builder, scratch, &tested), NO_VALUES);
    Map copies = {.arena = scratch};
    build_clone(&builder, nest, &copies);
    if_else(&builder, branch);
    block_insert(builder.block, builder.before, nest);
    if_end(&builder, branch, NO_VALUES);
    VEC_FOR_EACH (designate, &tested)
        step_in_elements(context, value_copy(&copies, op_result(*designate, 0))->def, true);
}

void simplify_strides(Context *context, Arena *scratch, Op *owner)
{
    for (Op *op = op_walk_next(owner, owner), *next; op; op = next) {
        bool is_nest = op_is(op, OP_SCF_FOR);
        next = is_nest || op_in_dialect(op, DIALECT_HLFIR) ? op_walk_past(op, owner)
                                                           : op_walk_next(op, owner);
        if (is_nest)
            simplify_nest(context, scratch, op);
    }
}
