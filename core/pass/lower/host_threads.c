/* Host code may be run by many threads at once, such as OpenMP's. An atomic instruction takes
 * twenty times as long as a plain one, so compiled code asks the C library whether the process has
 * ever had a second thread, and needs no runtime of ours. */
#include "core/dialect/acckiln/acckiln.h"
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
Value *emit_has_threads(Lowering *lowering, Op *op)
{
    bool on_host = lowering->rewrite == REWRITE_FALLBACK || lowering->rewrite == REWRITE_FOR_HOST;
    Op *module = op_enclosing(op, TRAIT_SYMBOL_TABLE);
    if (!on_host || !(is_flang_module(module) || uses_cores(lowering->context, module)))
        return NULL;
    for (Op *outer = op; !op_is(outer, OP_UNKNOWN) && !op_has(outer, TRAIT_ISOLATED);
         outer = op_parent(outer))
        if (op_has(outer, TRAIT_ACC_COMPUTE) || op_is(outer, OP_ACC_LOOP))
            op = outer;
    if (!map_get(&lowering->has_threads, op)) {
        Builder builder = builder_before(lowering->context, op);
        Value *is_alone = is_flang_module(module)
                              ? emit_weak_flag(&builder, STR("__libc_single_threaded"))
                              : emit_int(&builder, lowering->context->types[TYPE_I1], false);
        map_put(&lowering->has_threads, op,
                emit_binary(&builder, OP_ARITH_XORI, is_alone,
                            emit_int(&builder, is_alone->type, true)));
    }
    return map_get(&lowering->has_threads, op);
}

static void emit_fence(Builder *builder, int64_t ordering)
{
    op_set_enum(builder->context, build_op(builder, OP_LLVM_FENCE, NO_VALUES, NO_TYPES),
                SLOT_ordering, ordering);
}

/* It has the thread that holds it, or zero. Each object file defines it, and the linker keeps one.
 */
static Value *emit_lock_address(Builder *builder)
{
    Context *context = builder->context;
    Op *module = op_enclosing(builder->block->region->op, TRAIT_SYMBOL_TABLE);
    Attr *name = attr_string(context, STR("acckiln_host_lock"));
    Op *lock = symbol_find(context, module, name);
    if (!lock) {
        lock = emit_llvm_global(context, module, name, context->types[TYPE_I64], OP_LLVM_MLIR_ZERO,
                                builder->origin);
        llvm_set_linkage(context, lock, LLVM_LINKAGE_WEAK);
    }
    return emit_llvm_address(builder, lock);
}

Value *emit_lock(Builder *builder, Value *condition)
{
    Type **types = builder->context->types;
    Value *has_locked = emit_int(builder, types[TYPE_I1], false);
    Op *branch = if_begin(builder, condition, (Values){&has_locked, 1});
    Value *lock = emit_lock_address(builder), *nobody = emit_int(builder, types[TYPE_I64], 0);
    Value *self = emit_call(builder, STR("pthread_self"), NO_VALUES, nobody->type);
    Value *holder = emit_compare_and_swap(builder, lock, nobody, self, NULL);
    has_locked = emit_compare(builder, ARITH_CMPI_PREDICATE_NE, holder, self);

    holder = emit_select(builder, has_locked, holder, nobody);
    While spin = while_begin(builder, (Values){&holder, 1});
    while_test(builder, spin, emit_compare(builder, ARITH_CMPI_PREDICATE_NE, holder, nobody));
    emit_call(builder, STR("sched_yield"), NO_VALUES, types[TYPE_I32]);
    holder = emit_compare_and_swap(builder, lock, nobody, self, NULL);
    while_end(builder, spin, (Values){&holder, 1});
    emit_fence(builder, LLVM_ORDERING_ACQUIRE);
    if_end(builder, branch, (Values){&has_locked, 1});
    return has_locked;
}

void emit_unlock(Builder *builder, Value *has_locked)
{
    Op *branch = if_begin(builder, has_locked, NO_VALUES);
    emit_fence(builder, LLVM_ORDERING_RELEASE);
    Value *nobody = emit_int(builder, builder->context->types[TYPE_I64], 0);
    Op *exchange = build_op(builder, OP_LLVM_ATOMICRMW, VALUES(emit_lock_address(builder), nobody),
                            TYPES(nobody->type));
    op_set_enum(builder->context, exchange, SLOT_bin_op, LLVM_ATOMIC_OP_XCHG);
    relax(builder->context, exchange, SLOT_ordering, NULL);
    if_end(builder, branch, NO_VALUES);
}

/* What the atomic adds to an integer, if that is all that it does to it; or NULL. */
static Value *addend_of(const Op *atomic)
{
    const Op *update = atomic;
    while (update && !op_is(update, OP_ACC_ATOMIC_UPDATE))
        update = op_walk_next(update, atomic);
    const Block *body = update ? op_region(update, 0)->first : NULL;
    const Op *sum = body ? body->last->operands[0].value->def : NULL;
    for (int i = 0; op_is(sum, OP_ARITH_ADDI) && i < 2; i++) {
        Value *addend = sum->operands[1 - i].value;
        const Op *owner = value_block(addend)->region->op;
        if (sum->operands[i].value == block_arg(body, 0) && owner != atomic &&
            !op_contains(atomic, owner))
            return addend;
    }
    return NULL;
}

static void work_on_copy(Builder *builder, Op *atomic, Value *copy, Value *bits)
{
    emit_store(builder, bits, emit_convert(builder, copy, llvm_pointer(builder->context)));
    block_insert(builder->block, builder->before, atomic);
    for (Op *op = atomic; op; op = op_walk_next(op, atomic))
        if (op_has(op, TRAIT_ACC_ATOMIC) && op_operand(op, SLOT_x))
            op_set_operands(builder->context, op, SLOT_x, VALUES(copy));
}

/* The atomic works on a copy of its variable, until that can be swapped for the original. A sum is
 * one instruction, which leaves the copy only a capture to do. */
static void emit_swapped(Lowering *lowering, Builder *builder, Op *atomic, Value *variable)
{
    Context *context = builder->context;
    Type *type = variable->type->type;
    Type *bits = type_integer(context, 8 * storage_bytes(type, INT32_MAX), SIGNLESS);
    Value *copy = emit_stack_slot(builder, type);
    hoist_stack_slot(lowering, copy->def);
    Value *shared = emit_convert(builder, variable, llvm_pointer(context));
    Value *addend = addend_of(atomic);
    if (addend) {
        Op *add = build_op(builder, OP_LLVM_ATOMICRMW, VALUES(shared, addend), TYPES(bits));
        op_set_enum(context, add, SLOT_bin_op, LLVM_ATOMIC_OP_ADD);
        work_on_copy(builder, atomic, copy, relax(context, add, SLOT_ordering, NULL));
        return;
    }
    Value *seen = relax(context, emit_load(builder, shared, bits)->def, SLOT_ordering, NULL);
    Swap swap = swap_begin(builder, shared, seen, NULL);
    work_on_copy(builder, atomic, copy, swap.old);
    Value *own = emit_convert(builder, copy, llvm_pointer(context));
    swap_end(builder, swap, emit_load(builder, own, bits));
}

Op *guard_atomic(Lowering *lowering, Op *atomic)
{
    const Op *first =
        op_is(atomic, OP_ACC_ATOMIC_CAPTURE) ? op_region(atomic, 0)->first->first : atomic;
    Value *variable = current_copy(lowering, op_operand(first, SLOT_x));
    bool is_whole = !op_is(op_parent(atomic), OP_ACC_ATOMIC_CAPTURE);
    Value *has_threads = is_whole ? emit_has_threads(lowering, atomic) : NULL;
    if (!has_threads)
        return NULL;

    Builder builder = builder_before(lowering->context, atomic);
    /* A complex number is aligned only as its parts are. */
    const Type *type = variable->type->type;
    if (!fir_is_reference(variable->type) || !is_fortran_scalar(type) ||
        type->kind == KIND_COMPLEX_TYPE ||
        storage_bytes(type, INT32_MAX) > (int64_t)sizeof(int64_t)) {
        Value *has_locked = emit_lock(&builder, has_threads);
        builder = builder_after(lowering->context, atomic);
        emit_unlock(&builder, has_locked);
        return NULL;
    }
    Op *branch = if_begin(&builder, has_threads, NO_VALUES);
    Op *swapped = build_clone(&builder, atomic, &(Map){.arena = lowering->scratch});
    emit_swapped(lowering, &builder, swapped, variable);
    if_else(&builder, branch);
    block_insert(builder.block, builder.before, atomic);
    if_end(&builder, branch, NO_VALUES);
    return swapped;
}
