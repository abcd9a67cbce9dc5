/* Atomics on memory that several threads reach: one instruction where there is one, a loop around
 * compare-and-swap for other values of up to 8 bytes, and the device's lock for the rest.
 *
 * Each way gives the value that the variable had. The construct is then pointed at a private copy
 * of that, and its plain form does what is left: it works out the captured value and assigns it. */
#include "core/device/parts.h"
#include "core/device/threads/internal.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/slot.h"
#include "core/pass/emit/swap.h"
#include "core/text/printer.h"

typedef struct Atomic {
    Threads *threads;
    Builder builder;
    Op *change; /* the update or write; NULL if it only reads */
    Value *address;
    Type *type;
} Atomic;

static Value *emit_changed(Atomic *atomic, Value *old)
{
    if (op_is(atomic->change, OP_ACC_ATOMIC_WRITE))
        return op_operand(atomic->change, SLOT_expr);
    Block *body = op_region(atomic->change, 0)->first;
    Map copies = {.arena = atomic->threads->scratch};
    map_put(&copies, block_arg(body, 0), old);
    for (Op *op = body->first; op != body->last; op = op->next)
        build_clone(&atomic->builder, op, &copies);
    return value_copy(&copies, body->last->operands[0].value);
}

/* OpenACC orders nothing else with an atomic, and no other device shares the memory. */
#define SCOPE "device"

static Value *emit_instruction(Atomic *atomic, int64_t operation, Value *operand)
{
    Builder *builder = &atomic->builder;
    /* The instruction would lose subnormal numbers. */
    if (operation == LLVM_ATOMIC_OP_FADD && type_bit_width(operand->type) == 32)
        return emit_call(builder, STR("acckiln_add_real4"),
                         VALUES(emit_raw_pointer(builder, atomic->address), operand),
                         operand->type);
    Op *op =
        build_op(builder, OP_LLVM_ATOMICRMW,
                 VALUES(emit_raw_pointer(builder, atomic->address), operand), TYPES(operand->type));
    op_set_enum(builder->context, op, SLOT_bin_op, operation);
    return relax(builder->context, op, SLOT_ordering, SCOPE);
}

/* flang writes MAX and MIN as a comparison and a choice. Returns -1 for anything else. */
static int64_t extreme_of(const Op *select)
{
    const Op *test = select->operands[0].value->def;
    if (!op_is(test, OP_ARITH_CMPI) || test->operands[0].value != select->operands[1].value ||
        test->operands[1].value != select->operands[2].value)
        return -1;
    int64_t predicate = op_attr_value(test, SLOT_predicate);
    return predicate == ARITH_CMPI_PREDICATE_SGT   ? LLVM_ATOMIC_OP_MAX
           : predicate == ARITH_CMPI_PREDICATE_SLT ? LLVM_ATOMIC_OP_MIN
                                                   : -1;
}

static int64_t operation_of(const Op *op)
{
    static const struct {
        OpCode code;
        int64_t operation;
    } table[] = {{OP_ARITH_ADDI, LLVM_ATOMIC_OP_ADD},  {OP_ARITH_SUBI, LLVM_ATOMIC_OP_SUB},
                 {OP_ARITH_ANDI, LLVM_ATOMIC_OP__AND}, {OP_ARITH_ORI, LLVM_ATOMIC_OP__OR},
                 {OP_ARITH_XORI, LLVM_ATOMIC_OP__XOR}, {OP_ARITH_MAXSI, LLVM_ATOMIC_OP_MAX},
                 {OP_ARITH_MINSI, LLVM_ATOMIC_OP_MIN}, {OP_ARITH_ADDF, LLVM_ATOMIC_OP_FADD},
                 {OP_ARITH_SUBF, LLVM_ATOMIC_OP_FSUB}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (op_is(op, table[i].code))
            return table[i].operation;
    return op_is(op, OP_ARITH_SELECT) ? extreme_of(op) : -1;
}

/* Returns NULL unless the update is one operation on the old value and on what does not use it. */
static Value *emit_native_update(Atomic *atomic)
{
    Block *body = op_region(atomic->change, 0)->first;
    Value *old = block_arg(body, 0);
    Op *last = body->last->operands[0].value->def;
    int64_t operation = last && last->block == body ? operation_of(last) : -1;
    if (operation < 0)
        return NULL;
    const Op *test = op_is(last, OP_ARITH_SELECT) ? last->operands[0].value->def : NULL;
    Value *left = last->operands[last->operand_count - 2].value;
    Value *right = last->operands[last->operand_count - 1].value;
    bool subtracts = operation == LLVM_ATOMIC_OP_SUB || operation == LLVM_ATOMIC_OP_FSUB;
    if (left == right || (left != old && (right != old || subtracts)))
        return NULL;
    FOR_EACH_USE (use, old)
        if (use->op != last && use->op != test)
            return NULL;

    Builder *builder = &atomic->builder;
    Map copies = {.arena = atomic->threads->scratch};
    for (Op *op = body->first; op && op != last; op = op->next)
        if (op != test)
            build_clone(builder, op, &copies);
    Value *operand = value_copy(&copies, left == old ? right : left);
    /* A GPU can add atomically, but not subtract. */
    if (operation == LLVM_ATOMIC_OP_FSUB)
        return emit_instruction(
            atomic, LLVM_ATOMIC_OP_FADD,
            build_value(builder, OP_ARITH_NEGF, VALUES(operand), operand->type));
    return emit_instruction(atomic, operation, operand);
}

static Value *to_bits(Builder *builder, Value *value)
{
    Value *parts[MAX_PARTS];
    emit_split(builder, value, parts);
    return emit_part_bits(builder, parts[0], part_integer(builder->context, parts[0]->type));
}

static Value *from_bits(Builder *builder, Value *bits, Type *part, Type *type)
{
    Value *value = emit_part_from_bits(builder, bits, part);
    return emit_join(builder, type, &value);
}

static Value *emit_lock_free(Atomic *atomic, Type *part)
{
    Builder *builder = &atomic->builder;
    Value *bits;
    if (op_is(atomic->change, OP_ACC_ATOMIC_WRITE)) {
        bits = emit_instruction(atomic, LLVM_ATOMIC_OP_XCHG,
                                to_bits(builder, emit_changed(atomic, NULL)));
    } else {
        Value *old = atomic->change && part == atomic->type ? emit_native_update(atomic) : NULL;
        if (old)
            return old;
        Value *pointer = emit_raw_pointer(builder, atomic->address);
        bits = emit_load(builder, pointer, part_integer(builder->context, part));
        relax(builder->context, bits->def, SLOT_ordering, SCOPE);
        if (atomic->change) {
            Swap swap = swap_begin(builder, pointer, bits, SCOPE);
            Value *changed = emit_changed(atomic, from_bits(builder, swap.old, part, atomic->type));
            bits = swap_end(builder, swap, to_bits(builder, changed));
        }
    }
    return from_bits(builder, bits, part, atomic->type);
}

static Value *emit_plain(Atomic *atomic)
{
    Value *old = emit_load(&atomic->builder, atomic->address, atomic->type);
    if (atomic->change)
        emit_store(&atomic->builder, emit_changed(atomic, old), atomic->address);
    return old;
}

/* An atomic instruction on a thread's own stack is a fault. The test folds away once LLVM knows
 * where the address comes from. */
static Value *emit_unless_own(Atomic *atomic, Type *part)
{
    Builder *builder = &atomic->builder;
    Value *is_own = emit_call(builder, STR("acckiln_is_own"),
                              VALUES(emit_raw_pointer(builder, atomic->address)),
                              builder->context->types[TYPE_I1]);
    Value *old = emit_zero_part(builder, part);
    old = emit_join(builder, atomic->type, &old);
    Values result = {&old, 1};
    Op *branch = if_begin(builder, is_own, result);
    old = emit_plain(atomic);
    if_end(builder, branch, result);
    branch = if_begin(
        builder, emit_binary(builder, OP_ARITH_XORI, is_own, emit_int(builder, is_own->type, 1)),
        result);
    old = emit_lock_free(atomic, part);
    if_end(builder, branch, result);
    return old;
}

static Value *emit_locked(Atomic *atomic)
{
    Builder *builder = &atomic->builder;
    emit_call(builder, STR("acckiln_lock"), NO_VALUES, NULL);
    Value *old = emit_plain(atomic);
    emit_call(builder, STR("acckiln_unlock"), NO_VALUES, NULL);
    atomic->threads->synchronizes = true;
    return old;
}

/* The op that adds to or subtracts from a complex variable, if that is all that the atomic does. */
static Op *complex_sum_of(const Op *construct)
{
    if (!op_is(construct, OP_ACC_ATOMIC_UPDATE) ||
        op_is(op_parent(construct), OP_ACC_ATOMIC_CAPTURE))
        return NULL;
    const Block *body = op_region(construct, 0)->first;
    const Use *use = block_arg(body, 0)->uses;
    if (!use || use->next)
        return NULL;
    Op *sum = use->op;
    bool adds = op_is(sum, OP_FIR_ADDC) || op_is(sum, OP_COMPLEX_ADD);
    bool subtracts =
        (op_is(sum, OP_FIR_SUBC) || op_is(sum, OP_COMPLEX_SUB)) && use == sum->operands;
    return (adds || subtracts) && sum->block == body && body->last->operands[0].value->def == sum
               ? sum
               : NULL;
}

void emit_halved_sum(Builder *builder, Value *address, Value *term, OpCode code, Op *updates[2])
{
    Type *half = term->type->type;
    for (int i = 0; i < 2; i++) {
        Value *offset =
            emit_int(builder, builder->context->types[TYPE_I64], i * type_bit_width(half) / 8);
        Value *place = emit_byte_offset(builder, emit_raw_pointer(builder, address), offset);
        Value *part = build_value(builder, i ? OP_COMPLEX_IM : OP_COMPLEX_RE, VALUES(term), half);
        updates[i] = build_op(builder, OP_ACC_ATOMIC_UPDATE, VALUES(place), NO_TYPES);
        Block *body = build_block(builder, op_region(updates[i], 0), TYPES(half));
        Builder inside = builder_at_end(builder->context, body, updates[i]);
        build_op(&inside, OP_ACC_YIELD,
                 VALUES(emit_binary(&inside, code, block_arg(body, 0), part)), NO_TYPES);
    }
}

static void emit_sums_of_halves(Atomic *atomic, Op *sum, bool may_be_own)
{
    Builder *builder = &atomic->builder;
    Block *body = sum->block;
    Map copies = {.arena = atomic->threads->scratch};
    for (Op *op = body->first; op != sum; op = op->next)
        build_clone(builder, op, &copies);
    Value *term =
        value_copy(&copies, sum->operands[sum->operands[0].value == block_arg(body, 0)].value);
    bool subtracts = op_is(sum, OP_FIR_SUBC) || op_is(sum, OP_COMPLEX_SUB);
    Op *halves[2];
    emit_halved_sum(builder, atomic->address, term, subtracts ? OP_ARITH_SUBF : OP_ARITH_ADDF,
                    halves);
    for (int i = 0; i < 2; i++)
        make_atomic(atomic->threads, halves[i], may_be_own);
}

static Type *accessed_type(const Op *op)
{
    if (op_is(op, OP_ACC_ATOMIC_UPDATE))
        return block_arg(op_region(op, 0)->first, 0)->type;
    if (op_is(op, OP_ACC_ATOMIC_WRITE))
        return op_operand(op, SLOT_expr)->type;
    Type *pointee = acc_pointee(op_operand(op, SLOT_x)->type);
    return pointee ? pointee : op_attr(op, SLOT_element_type);
}

bool can_halve_sums(Op *module)
{
    FOR_EACH_OP (function, op_region(module, 0)->first) {
        bool is_alone = is_kernel(function) && !kernel_read(function).calls_routines;
        FOR_EACH_NESTED_OP (op, function)
            if (op_has(op, TRAIT_ACC_ATOMIC) && !op_is(op, OP_ACC_ATOMIC_CAPTURE) &&
                accessed_type(op)->kind == KIND_COMPLEX_TYPE && !(is_alone && complex_sum_of(op)))
                return false;
    }
    return true;
}

bool make_atomic(Threads *threads, Op *construct, bool may_be_own)
{
    Context *context = threads->context;
    bool captures = op_is(construct, OP_ACC_ATOMIC_CAPTURE);
    Op *first = captures ? op_region(construct, 0)->first->first : construct;
    Op *second = captures ? first->next : first;
    Op *change = op_is(first, OP_ACC_ATOMIC_READ) ? second : first;
    Atomic atomic = {threads, builder_before(context, construct),
                     op_is(change, OP_ACC_ATOMIC_READ) ? NULL : change, op_operand(first, SLOT_x),
                     accessed_type(change)};
    Parts parts;
    if (!has_parts(atomic.address->type) || is_address_type(atomic.type) ||
        !parts_of(context, atomic.type, &parts))
        return error_at_op(context, construct, "device code has no atomics on '%s'",
                           attr_text(context, atomic.address->type));

    Op *sum = threads->module->halves_sums ? complex_sum_of(construct) : NULL;
    if (sum) {
        emit_sums_of_halves(&atomic, sum, may_be_own);
        op_erase(construct);
        return true;
    }
    Value *old = parts.count > 1 ? emit_locked(&atomic)
                 : may_be_own    ? emit_unless_own(&atomic, parts.items[0].type)
                                 : emit_lock_free(&atomic, parts.items[0].type);
    if (!captures && atomic.change) {
        op_erase(construct);
        return true;
    }
    Value *copy = emit_slot_like(&atomic.builder, atomic.address->type, atomic.type);
    emit_store(&atomic.builder, old, copy);
    op_set_operands(context, first, SLOT_x, VALUES(copy));
    op_set_operands(context, second, SLOT_x, VALUES(copy));
    return true;
}
