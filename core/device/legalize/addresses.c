/* Works out the addresses of array elements so that they have much in common. flang multiplies each
 * subscript anew, and LLVM does not find that a(i, j + 1) lies one stride from a(i, j). Here an
 * address is
 *
 *   base - sum of lower bound * stride + sum of variable * stride + sum of constant * stride
 *
 * The second sum is the same for an element's neighbours, and for all arrays of one shape. No loop
 * changes the others. Each sum is an offset of its own, which keeps LLVM from mixing them. */
#include "core/device/legalize/addresses.h"
#include "core/device/kernel.h"
#include "core/device/legalize/legalizer.h"
#include "core/device/parts.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/library_names.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/storage.h"

enum {
    MOST_STEPS = 8
};

/* The sum of its members. The values are of type index, or NULL. */
typedef struct Subscript {
    Value *variable;
    Value *start; /* of a loop, which is thus added outside it */
    int64_t constant;
} Subscript;

static bool is_signless(const Type *type)
{
    return type->kind == KIND_INDEX_TYPE ||
           (type->kind == KIND_INTEGER_TYPE && type_signedness(type) == SIGNLESS &&
            type_bit_width(type) > 1);
}

static bool keeps_number(const Op *op)
{
    return (op_is(op, OP_FIR_CONVERT) || op_is(op, OP_ARITH_EXTSI) ||
            op_is(op, OP_ARITH_INDEX_CAST)) &&
           is_signless(op->operands[0].value->type) &&
           type_bit_width(op->operands[0].value->type) <= type_bit_width(op->results[0].type);
}

static Value *strip_extensions(Value *value)
{
    for (int step = 0; step < MOST_STEPS && keeps_number(value->def); step++)
        value = value->def->operands[0].value;
    return value;
}

static bool is_small_constant(Value *value, int64_t *number)
{
    return constant_int(strip_extensions(value), number) && *number >= INT32_MIN &&
           *number <= INT32_MAX;
}

static Subscript split_subscript(Builder *builder, Value *value)
{
    Subscript subscript = {0};
    int64_t number;
    for (int step = 0; step < MOST_STEPS && !subscript.start; step++) {
        const Op *op = (value = strip_extensions(value))->def;
        bool adds = op_is(op, OP_ARITH_ADDI);
        if (!(adds || op_is(op, OP_ARITH_SUBI)) ||
            !(op_attr_value(op, SLOT_overflowFlags) & ARITH_OVERFLOW_NSW))
            break;
        Value *right = op->operands[1].value;
        if (adds && value_block(right)->region != op->block->region)
            subscript.start = emit_to_index(builder, right);
        else if (is_small_constant(right, &number))
            subscript.constant += adds ? number : -number;
        else
            break;
        value = op->operands[0].value;
    }
    if (is_small_constant(value, &number))
        subscript.constant += number;
    else
        subscript.variable = emit_to_index(builder, value);
    return subscript;
}

static void add_to(Builder *builder, Value **sum, Value *term)
{
    if (term)
        *sum = *sum ? emit_binary(builder, OP_ARITH_ADDI, *sum, term) : term;
}

static void add_product(Builder *builder, Value **sum, Value *factor, Value *stride)
{
    int64_t known;
    if (factor && !(constant_int(factor, &known) && !known))
        add_to(builder, sum, emit_binary(builder, OP_ARITH_MULI, factor, stride));
}

/* From a subscript of the section to one of its array. */
static Subscript emit_in_triplet(Builder *builder, Subscript own, const Use *triplet)
{
    Subscript result = split_subscript(builder, triplet[0].value);
    Value *step = strip_extensions(triplet[2].value);
    int64_t known;
    add_to(builder, &result.start, result.variable);
    result.variable = NULL;
    step = emit_to_index(builder, step);
    add_product(builder, &result.variable, own.variable, step);
    add_product(builder, &result.start, own.start, step);
    if (constant_int(step, &known) && known == 1)
        result.constant += own.constant - 1;
    else
        add_product(builder, &result.start, emit_index(builder, own.constant - 1), step);
    return result;
}

static bool has_only_subscripts(const Op *op)
{
    if (!op_is(op, OP_HLFIR_DESIGNATE) || op_attr(op, SLOT_component) ||
        op_attr(op, SLOT_complex_part) || op_enclosing(op, TRAIT_HLFIR_STATEMENT))
        return false;
    FOR_EACH_OPERAND (use, op_operands(op, SLOT_indices))
        if (!is_signless(use->value->type))
            return false;
    return op_operands(op, SLOT_indices).count;
}

Value *addressed_array(const Op *op)
{
    if (!has_only_subscripts(op) || !is_scalar_address(op->results[0].type) ||
        fir_is_volatile(op->results[0].type))
        return NULL;
    Value *array = op_operand(op, SLOT_memref);
    for (int step = 0; step < MOST_STEPS && has_only_subscripts(array->def); step++)
        array = op_operand(array->def, SLOT_memref);
    /* Only these descriptors are sure to hold the lower bounds that subscripts count from. */
    bool has_bounds = op_is(array->def, OP_FIR_LOAD) ||
                      (op_is(array->def, OP_HLFIR_DECLARE) && array == array->def->results);
    return has_bounds && array->type->kind == KIND_FIR_BOX && !fir_is_volatile(array->type) &&
                   fir_object_type(array->type)->int_count <= MAX_RANK
               ? array
               : NULL;
}

/* Returns the array's rank. */
static uint32_t emit_subscripts(Builder *builder, const Op *op, const Value *array,
                                Subscript *subscripts)
{
    Subscript inner[MAX_RANK];
    for (;; op = op_operand(op, SLOT_memref)->def) {
        const Attr *is_triplet = op_attr(op, SLOT_is_triplet);
        Uses indices = op_operands(op, SLOT_indices);
        uint32_t rank = 0;
        for (uint32_t at = 0, taken = 0; at < indices.count; rank++) {
            bool is_range = is_triplet && rank < is_triplet->int_count && is_triplet->ints[rank];
            subscripts[rank] = is_range
                                   ? emit_in_triplet(builder, inner[taken++], indices.items + at)
                                   : split_subscript(builder, indices.items[at].value);
            at += is_range ? 3 : 1;
        }
        if (op_operand(op, SLOT_memref) == array)
            return rank;
        memcpy(inner, subscripts, rank * sizeof *inner);
    }
}

bool is_contiguous_array(const Value *array)
{
    for (int step = 0; step < MOST_STEPS && array && !op_is(array->def, OP_FIR_REBOX); step++) {
        if (!fir_is_box(array->type) || array->type->type->kind == KIND_FIR_HEAP)
            return true;
        array = storage_alias(array);
    }
    return false;
}

static Value *emit_advanced(Builder *builder, Value *address, Value *count)
{
    if (!count)
        return address;
    Context *context = builder->context;
    Type *unit = context->types[TYPE_I8];
    Type *units = fir_wrap(context, KIND_FIR_REF, vector_type(context, unit, DYNAMIC_SIZE));
    address = build_value(builder, OP_FIR_COORDINATE_OF,
                          VALUES(emit_convert(builder, address, units), count),
                          fir_wrap(context, KIND_FIR_REF, unit));
    op_set_attr(address->def, SLOT_baseType, units);
    return address;
}

static bool may_associate_component(const Op *op)
{
    const Attr *callee = op_attr(op, SLOT_callee);
    if (callee)
        return str_starts_with(runtime_entry(symbol_leaf(callee)->str), STR("PointerAssociate"));
    const Type *stored = op_is(op, OP_FIR_STORE) ? op->operands[0].value->type : NULL;
    return stored && fir_is_box(stored) && stored->type->kind == KIND_FIR_PTR &&
           !op_is(storage_root(op->operands[1].value)->def, OP_FIR_ALLOCA);
}

/* Whether no pointer in a record leads to a stack or to shared memory while the function runs. */
static bool keeps_components_global(Legalizer *legalizer, Op *function)
{
    bool *keeps = map_get(&legalizer->keeps_components, function);
    if (keeps)
        return *keeps;
    map_put(&legalizer->keeps_components, function, keeps = NEW(legalizer->scratch, bool));
    *keeps = is_kernel(function) && !kernel_read(function).calls_routines;
    FOR_EACH_NESTED_OP (op, function)
        *keeps = *keeps && !may_associate_component(op);
    return *keeps;
}

/* LLVM takes an address that it has loaded for one in any of a GPU's memories. */
static bool is_global_component(Legalizer *legalizer, const Value *array)
{
    const Value *holder = storage_holder(array);
    return holder && selected_component(holder->def) &&
           (array->type->type->kind == KIND_FIR_HEAP ||
            keeps_components_global(legalizer, op_enclosing(array->def, TRAIT_ISOLATED)));
}

void expand_address(Legalizer *legalizer, Op *op)
{
    Value *array = addressed_array(op);
    if (!array)
        return;
    Builder builder = builder_before(legalizer->context, op);
    Subscript subscripts[MAX_RANK];
    uint32_t rank = emit_subscripts(&builder, op, array, subscripts);
    Type *element = op->results[0].type->type;
    Value *stride = map_get(&legalizer->interleaved, op);
    if (!stride)
        stride = emit_index(&builder, storage_bytes(element, INT32_MAX));
    Value *varying = NULL, *origin = NULL, *across = NULL, *along = NULL;
    for (uint32_t i = 0; i < rank; i++) {
        Op *dimension = emit_box_dimension(&builder, array, i);
        stride = is_contiguous_array(array) ? stride : op_result(dimension, 2);
        Value *start = subscripts[i].start ? subscripts[i].start : emit_index(&builder, 0);
        add_product(&builder, &origin,
                    emit_binary(&builder, OP_ARITH_SUBI, start, op_result(dimension, 0)), stride);
        add_product(&builder, &varying, subscripts[i].variable, stride);
        add_product(&builder, i ? &across : &along, emit_index(&builder, subscripts[i].constant),
                    stride);
        if (i + 1 < rank && is_contiguous_array(array))
            stride = emit_binary(&builder, OP_ARITH_MULI, op_result(dimension, 1), stride);
    }

    Value *address = emit_box_address(&builder, array);
    if (is_global_component(legalizer, array))
        address =
            emit_call(&builder, STR("acckiln_global"), VALUES(emit_raw_pointer(&builder, address)),
                      llvm_pointer(builder.context));
    address = emit_advanced(&builder, address, origin);
    address = emit_advanced(&builder, address, varying);
    address = emit_advanced(&builder, address, across);
    address = emit_advanced(&builder, address, along);
    replace_op(op, emit_convert(&builder, address, op->results[0].type));
}
