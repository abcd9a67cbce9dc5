/* Host code may be run by many threads at once, such as OpenMP's. An atomic instruction takes
 * twenty times as long as a plain one, so compiled code asks the C library whether the process has
 * ever had a second thread, and needs no runtime of ours. */
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/swap.h"
#include "core/pass/lower/lowering.h"
#include "core/pass/query/sizes.h"

/* Asked once for the outermost construct, since no thread starts in one. */
static Value *emit_is_alone(Lowering *lowering, Op *op)
{
    for (Op *outer = op; !op_is(outer, OP_UNKNOWN) && !op_has(outer, TRAIT_ISOLATED);
         outer = op_parent(outer))
        if (op_has(outer, TRAIT_ACC_COMPUTE) || op_is(outer, OP_ACC_LOOP))
            op = outer;
    if (!map_get(&lowering->alone, op)) {
        Builder builder = builder_before(lowering->context, op);
        map_put(&lowering->alone, op, emit_weak_flag(&builder, STR("__libc_single_threaded")));
    }
    return map_get(&lowering->alone, op);
}

static void emit_fence(Builder *builder, int64_t ordering)
{
    op_set_enum(builder->context, build_op(builder, OP_LLVM_FENCE, NO_VALUES, NO_TYPES),
                SLOT_ordering, ordering);
}

/* Returns what the lock held. Each object file defines it, and the linker keeps one. */
static Value *emit_set_lock(Builder *builder, int64_t held)
{
    Context *context = builder->context;
    Op *module = op_enclosing(builder->block->region->op, TRAIT_SYMBOL_TABLE);
    Type *word = context->types[TYPE_I32];
    Attr *name = attr_string(context, STR("acckiln_host_lock"));
    Op *lock = symbol_find(context, module, name);
    if (!lock) {
        lock = emit_llvm_global(context, module, name, word, OP_LLVM_MLIR_ZERO, builder->origin);
        llvm_set_linkage(context, lock, LLVM_LINKAGE_WEAK);
    }
    Op *exchange = build_op(builder, OP_LLVM_ATOMICRMW,
                            VALUES(emit_llvm_address(builder, lock), emit_int(builder, word, held)),
                            TYPES(word));
    op_set_enum(context, exchange, SLOT_bin_op, LLVM_ATOMIC_OP_XCHG);
    return relax(context, exchange, SLOT_ordering, NULL);
}

static void emit_locked(Builder *builder, Op *atomic)
{
    While spin = while_begin(builder, NO_VALUES);
    Value *held = emit_set_lock(builder, true);
    while_test(
        builder, spin,
        emit_compare(builder, ARITH_CMPI_PREDICATE_NE, held, emit_int(builder, held->type, 0)));
    emit_call(builder, STR("sched_yield"), NO_VALUES, held->type);
    while_end(builder, spin, NO_VALUES);
    emit_fence(builder, LLVM_ORDERING_ACQUIRE);
    block_insert(builder->block, builder->before, atomic);
    emit_fence(builder, LLVM_ORDERING_RELEASE);
    emit_set_lock(builder, false);
}

/* The atomic works on a copy of its variable, until that can be swapped for the original. */
static void emit_swapped(Lowering *lowering, Builder *builder, Op *atomic, Value *variable)
{
    Context *context = builder->context;
    Type *type = variable->type->type;
    Type *bits = type_integer(context, 8 * storage_bytes(type, INT32_MAX), SIGNLESS);
    Value *copy = emit_stack_slot(builder, type);
    hoist_stack_slot(lowering, copy->def);
    Value *own = emit_convert(builder, copy, llvm_pointer(context));
    Value *shared = emit_convert(builder, variable, llvm_pointer(context));
    Value *seen = relax(context, emit_load(builder, shared, bits)->def, SLOT_ordering, NULL);

    Swap swap = swap_begin(builder, shared, seen, NULL);
    emit_store(builder, swap.old, own);
    block_insert(builder->block, builder->before, atomic);
    for (Op *op = atomic; op; op = op_walk_next(op, atomic))
        if (op_has(op, TRAIT_ACC_ATOMIC) && op_operand(op, SLOT_x))
            op_set_operands(context, op, SLOT_x, VALUES(copy));
    swap_end(builder, swap, emit_load(builder, own, bits));
}

Op *guard_atomic(Lowering *lowering, Op *atomic)
{
    const Op *first =
        op_is(atomic, OP_ACC_ATOMIC_CAPTURE) ? op_region(atomic, 0)->first->first : atomic;
    Value *variable = current_copy(lowering, op_operand(first, SLOT_x));
    bool on_host = lowering->rewrite == REWRITE_FALLBACK || lowering->rewrite == REWRITE_FOR_HOST;
    if (!on_host || !is_flang_module(op_enclosing(atomic, TRAIT_SYMBOL_TABLE)) ||
        !fir_is_reference(variable->type) || op_is(op_parent(atomic), OP_ACC_ATOMIC_CAPTURE))
        return NULL;

    Value *is_alone = emit_is_alone(lowering, atomic);
    Builder builder = builder_before(lowering->context, atomic);
    Op *branch = if_begin(&builder, is_alone, NO_VALUES);
    Op *plain = build_clone(&builder, atomic, &(Map){.arena = lowering->scratch});
    if_else(&builder, branch);
    /* A complex number is aligned only as its parts are. */
    const Type *type = variable->type->type;
    if (is_fortran_scalar(type) && type->kind != KIND_COMPLEX_TYPE &&
        storage_bytes(type, INT32_MAX) <= (int64_t)sizeof(int64_t))
        emit_swapped(lowering, &builder, atomic, variable);
    else
        emit_locked(&builder, atomic);
    if_end(&builder, branch, NO_VALUES);
    return plain;
}
