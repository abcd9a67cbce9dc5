/* Where local memory goes. A GPU's thread has a fixed stack, on which LLVM can keep small arrays in
 * registers, and a heap that is slow and shared by all. So flang's heap temporaries move to the
 * stack, and what has no small constant size gets a buffer there, with the heap behind it. */
#include "core/pass/query/storage.h"
#include "core/device/arrays/entities.h"
#include "core/device/arrays/records.h"
#include "core/device/kernel.h"
#include "core/device/legalize/legalizer.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/library_names.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    VARIABLE_BUFFER = 1024,
    WIDE_VARIABLE_BUFFER = 2048, /* a column of 256 levels in double precision */
    MOST_WIDE_BUFFERS = 8,       /* in one function */
    TEMPORARY_BUFFER = 256,
    SMALL_VARIABLE = 256, /* stays on the stack, however full that is */
    MOST_COUNTED = INT32_MAX - 1,
};

/* Whether the op's results are its first operand, or part of it, under another type. */
static bool is_view(const Op *op)
{
    switch (op->info->code) {
    case OP_FIR_LOAD:
        return fir_is_box(op->results[0].type);
    case OP_FIR_CONVERT:
    case OP_FIR_DECLARE:
    case OP_FIR_EMBOX:
    case OP_FIR_EMBOXCHAR:
    case OP_FIR_REBOX:
    case OP_FIR_BOX_ADDR:
    case OP_FIR_ARRAY_COOR:
    case OP_FIR_COORDINATE_OF:
    case OP_HLFIR_DECLARE:
    case OP_HLFIR_DESIGNATE:
        return true;
    default:
        return false;
    }
}

bool find_releases(Legalizer *legalizer, Value *temporary, OpList *releases)
{
    Arena *scratch = legalizer->scratch;
    Map seen = {.arena = scratch};
    ValueList pending = {0};
    VEC_PUSH(scratch, &pending, temporary);
    while (pending.count) {
        Value *value = pending.items[--pending.count];
        if (!is_address_type(value->type))
            return false;
        if (map_get(&seen, value))
            continue;
        map_put(&seen, value, value);
        FOR_EACH_USE (use, value) {
            Op *op = use->op;
            bool is_stored = op_is(op, OP_FIR_STORE) && use == op->operands;
            if (op_is(op, OP_FIR_FREEMEM) ||
                (op_is(op, OP_HLFIR_AS_EXPR) && op->operand_count == 2))
                VEC_PUSH(scratch, releases, op);
            else if (is_stored && op_is(op->operands[1].value->def, OP_FIR_ALLOCA))
                VEC_PUSH(scratch, &pending, op->operands[1].value);
            else if (is_stored || op_is(op, OP_ARITH_SELECT) ||
                     (op_has(op, TRAIT_TERMINATOR) && !op_in_dialect(op, DIALECT_HLFIR)))
                return false;
            for (uint32_t i = 0; is_view(op) && use == op->operands && i < op->result_count; i++)
                VEC_PUSH(scratch, &pending, op_result(op, i));
        }
    }
    return true;
}

void cancel_releases(Legalizer *legalizer, const OpList *releases)
{
    VEC_FOR_EACH (release, releases) {
        Builder builder = builder_before(legalizer->context, *release);
        if (op_is(*release, OP_FIR_FREEMEM))
            op_erase(*release);
        else
            use_set(&(*release)->operands[1],
                    emit_int(&builder, common_type(&builder, TYPE_I1), 0));
    }
}

/* It lasts for one statement. */
static bool is_constructor_memory(const Op *op)
{
    const Attr *name = op_is(op, OP_FIR_ALLOCMEM) ? op_attr(op, SLOT_bindc_name) : NULL;
    return name && str_is(name->str, ".tmp.arrayctor");
}

void move_temporary_to_stack(Legalizer *legalizer, Op *op)
{
    OpList releases = {0};
    if (!is_constructor_memory(op) ||
        owns_memory(&legalizer->expander, hlfir_element_type(op_attr(op, SLOT_in_type))) ||
        !find_releases(legalizer, op_result(op, 0), &releases))
        return;
    cancel_releases(legalizer, &releases);
    Builder builder = builder_before(legalizer->context, op);
    Builder place = op->operand_count ? builder : builder_at_entry(&builder);
    Op *slot =
        build_like(&place, OP_FIR_ALLOCA, op,
                   TYPES(fir_wrap(builder.context, KIND_FIR_REF, op_attr(op, SLOT_in_type))));
    replace_op(op, emit_convert(&builder, op_result(slot, 0), op_result(op, 0)->type));
}

/* What the memory of one function needs. */
typedef struct Frame {
    OpList returns;
    bool calls_itself;
    int wide_buffers;
    int64_t stack_bytes, heap_bytes; /* of the variables of fixed size that are not small */
} Frame;

static Frame *frame_of(Legalizer *legalizer, Op *function)
{
    void **slot = map_slot(&legalizer->frames, function);
    if (*slot)
        return *slot;
    Frame *frame = *slot = NEW(legalizer->scratch, Frame);
    FOR_EACH_NESTED_OP (op, function) {
        if (op_is(op, OP_FUNC_RETURN))
            VEC_PUSH(legalizer->scratch, &frame->returns, op);
        frame->calls_itself |= symbol_used_by(legalizer->context, op) == function;
    }
    return frame;
}

static Value *emit_untyped(Builder *builder, Value *address)
{
    return emit_convert(builder, address,
                        fir_wrap(builder->context, KIND_FIR_REF, common_type(builder, TYPE_I8)));
}

/* The address of the second element of an array at zero. */
static Value *emit_size_of(Builder *builder, Type *type)
{
    Context *context = builder->context;
    Type *array = fir_wrap(context, KIND_FIR_REF, vector_type(context, type, DYNAMIC_SIZE));
    Values operands =
        VALUES(build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, array), emit_index(builder, 1));
    Value *second =
        build_value(builder, OP_FIR_COORDINATE_OF, operands, fir_wrap(context, KIND_FIR_REF, type));
    op_set_attr(second->def, SLOT_baseType, array);
    return emit_convert(builder, second, common_type(builder, TYPE_I64));
}

static Value *emit_byte_count(Builder *builder, Op *allocation)
{
    Type *type = op_attr(allocation, SLOT_in_type), *element = fir_array_element(type);
    Type *i64 = common_type(builder, TYPE_I64);
    Value *size = fir_has_dynamic_size(element) ? emit_int(builder, i64, fir_kind(element))
                                                : emit_size_of(builder, element);
    for (uint32_t i = 0; type != element && i < type->int_count; i++)
        if (type->ints[i] != DYNAMIC_SIZE)
            size = emit_binary(builder, OP_ARITH_MULI, size, emit_int(builder, i64, type->ints[i]));
    FOR_EACH_OPERAND (use, op_all_operands(allocation))
        size = emit_binary(builder, OP_ARITH_MULI, size, emit_convert(builder, use->value, i64));
    return size;
}

static bool is_named(const Op *alloca, Str name)
{
    const Attr *own = op_attr(alloca, SLOT_uniq_name);
    return own && str_equal(own->str, name);
}

/* The bytes on the stack that spare a small array the heap. */
static int64_t buffer_size(Frame *frame, const Op *alloca)
{
    /* Recursion gets deeper with small frames. */
    if (frame->calls_itself || !alloca->operand_count)
        return 0;
    if (!op_attr(alloca, SLOT_uniq_name) || is_named(alloca, TEMPORARY_SLOT))
        return TEMPORARY_BUFFER;
    const Type *element = fir_array_element(op_attr(alloca, SLOT_in_type));
    if (!is_fortran_scalar(element) || storage_bytes(element, MOST_COUNTED) < 8 ||
        frame->wide_buffers == MOST_WIDE_BUFFERS)
        return VARIABLE_BUFFER;
    frame->wide_buffers++;
    return WIDE_VARIABLE_BUFFER;
}

static void reserve_memory(Legalizer *legalizer, Op *alloca, Op *function)
{
    Context *context = legalizer->context;
    Frame *frame = frame_of(legalizer, function);
    Builder builder = builder_before(context, alloca), entry = builder_at_entry(&builder);
    Type *i64 = common_type(&builder, TYPE_I64), *state = vector_type(context, i64, 2);
    Value *reserve = emit_stack_slot(&entry, state);
    emit_store(&entry, build_value(&entry, OP_FIR_ZERO_BITS, NO_VALUES, state), reserve);
    reserve = emit_untyped(&entry, reserve);

    Value *size = emit_byte_count(&builder, alloca), *memory;
    if (is_named(alloca, SPARE_SLOT)) {
        memory =
            emit_call(&builder, STR("acckiln_reserve_spare"), VALUES(reserve, size), reserve->type);
    } else {
        int64_t room = buffer_size(frame, alloca);
        Value *buffer = emit_stack_slot(
            &entry, vector_type(context, type_integer(context, 128, SIGNLESS), room / 16));
        buffer = emit_untyped(&builder, buffer);
        memory =
            emit_call(&builder, STR("acckiln_reserve"),
                      VALUES(reserve, size, buffer, emit_int(&builder, i64, room)), reserve->type);
    }
    replace_op(alloca, emit_convert(&builder, memory, op_result(alloca, 0)->type));
    VEC_FOR_EACH (exit, &frame->returns) {
        builder = builder_before(context, *exit);
        emit_call(&builder, STR("acckiln_release"), VALUES(reserve), NULL);
    }
}

/* No FIR of the function moves the stack pointer any more. */
static void erase_stack_mark(Op *save)
{
    FOR_EACH_USE (use, op_result(save, 0))
        if (op_is(use->op, OP_LLVM_INTR_STACKRESTORE))
            op_erase(use->op);
    if (!op_result(save, 0)->uses)
        op_erase(save);
}

/* flang copies a descriptor as bytes. Unless it is told the alignment, NVPTX loads them one by one.
 */
static void assume_aligned(Builder *builder, Value *address)
{
    Context *context = builder->context;
    if (op_is(storage_root(address)->def, OP_FIR_ALLOCA))
        return;
    Value *operands[] = {emit_int(builder, common_type(builder, TYPE_I1), 1), NULL, NULL};
    operands[1] = emit_convert(builder, address, llvm_pointer(context));
    operands[2] = emit_int(builder, common_type(builder, TYPE_I64), 8);
    Op *assumption = build_op(builder, OP_LLVM_INTR_ASSUME, (Values){operands, 3}, NO_TYPES);
    op_set_attr(assumption, SLOT_op_bundle_sizes,
                attr_dense_array(context, common_type(builder, TYPE_I32), &(int64_t){2}, 1));
    op_set_attr(assumption, SLOT_op_bundle_tags,
                attr_array(context, ATTRS(attr_string(context, STR("align")))));
}

/* A GPU sets the largest frame aside for every thread that it can hold, so the limit is on all of a
 * function's variables together. Counts the variable where it goes. */
static bool fits_on_stack(Legalizer *legalizer, const Op *alloca, Op *function)
{
    Context *context = legalizer->context;
    const Type *type = op_attr(alloca, SLOT_in_type);
    if (alloca->operand_count)
        return false;
    bool is_data =
        type->kind == KIND_FIR_ARRAY || type->kind == KIND_FIR_TYPE || type->kind == KIND_FIR_CHAR;
    int64_t bytes = is_data ? storage_bytes(type, MOST_COUNTED) : 0;
    if (bytes <= SMALL_VARIABLE)
        return true;
    Frame *frame = frame_of(legalizer, function);
    if (!frame->calls_itself && frame->stack_bytes + bytes <= MOST_STACK_BYTES) {
        frame->stack_bytes += bytes;
        return true;
    }
    frame->heap_bytes += bytes;
    function->extra = dict_set(context, function->extra, ACCKILN_HEAP_BYTES,
                               attr_integer(context, context->types[TYPE_I64], frame->heap_bytes));
    return false;
}

void place_storage(Legalizer *legalizer, Op *op)
{
    Value *address =
        op_is(op, OP_FIR_LOAD) || op_is(op, OP_FIR_STORE) ? op_operand(op, SLOT_memref) : NULL;
    if (address && fir_is_box(address->type->type) && !op_enclosing(op, TRAIT_HLFIR_STATEMENT)) {
        Builder builder = builder_before(legalizer->context, op);
        assume_aligned(&builder, address);
    }
    Op *function = op_is(op, OP_FIR_ALLOCA) ? op_enclosing(op, TRAIT_ISOLATED) : NULL;
    if (op_is(function, OP_FUNC_FUNC) && !fits_on_stack(legalizer, op, function))
        reserve_memory(legalizer, op, function);
    if (op_is(op, OP_FIR_ALLOCMEM)) {
        Builder builder = builder_after(legalizer->context, op);
        emit_call(&builder, STR("acckiln_require_memory"),
                  VALUES(emit_untyped(&builder, op_result(op, 0))), NULL);
    }
    if (op_is(op, OP_LLVM_INTR_STACKSAVE) && dict_get(legalizer->host->extra, STR("fir.kindmap")))
        erase_stack_mark(op);
}

bool device_uses_heap(Op *op)
{
    const Attr *callee = op_attr(op, SLOT_callee);
    if (callee) {
        Str entry = runtime_entry(symbol_leaf(callee)->str);
        return str_contains(entry, STR("Allocate"));
    }
    if (op_is(op, OP_FIR_ALLOCMEM))
        return op->operand_count || !is_constructor_memory(op);
    if (op_is(op, OP_FIR_ALLOCA))
        return op->operand_count && !is_named(op, SPARE_SLOT);
    return op_is(op, OP_MEMREF_ALLOC) || op_attr(op, SLOT_realloc) || op_is(op, OP_HLFIR_FORALL) ||
           (op_is(op, OP_HLFIR_ASSOCIATE) &&
            fir_has_dynamic_size(fir_object_type(op->results[0].type)));
}
