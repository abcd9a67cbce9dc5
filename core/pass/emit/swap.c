#include "core/pass/emit/swap.h"

#include "core/pass/emit/llvm.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/sizes.h"

Value *relax(Context *context, Op *op, SlotName ordering, const char *scope)
{
    const Type *type = op->operand_count > 1 ? op->operands[1].value->type : op->results[0].type;
    op_set_enum(context, op, ordering, LLVM_ORDERING_MONOTONIC);
    op_set_attr(op, SLOT_syncscope, scope ? attr_string(context, str_from(scope)) : NULL);
    op_set_enum(context, op, SLOT_alignment, storage_bytes(type, INT32_MAX));
    return op_result(op, 0);
}

Value *emit_compare_and_swap(Builder *builder, Value *pointer, Value *expected, Value *wanted,
                             const char *scope)
{
    Context *context = builder->context;
    Type *pair[] = {wanted->type, context->types[TYPE_I1]};
    Op *exchange =
        build_op(builder, OP_LLVM_CMPXCHG, VALUES(pointer, expected, wanted),
                 TYPES(INTERN(context, .kind = KIND_LLVM_STRUCT, .items = pair, .count = 2)));
    op_set_enum(context, exchange, SLOT_failure_ordering, LLVM_ORDERING_MONOTONIC);
    Value *seen =
        build_value(builder, OP_LLVM_EXTRACTVALUE,
                    VALUES(relax(context, exchange, SLOT_success_ordering, scope)), pair[0]);
    op_set_attr(seen->def, SLOT_position,
                attr_dense_array(context, context->types[TYPE_I64], (int64_t[]){0}, 1));
    return seen;
}

Swap swap_begin(Builder *builder, Value *pointer, Value *first_guess, const char *scope)
{
    Value *carried[] = {first_guess, emit_int(builder, builder->context->types[TYPE_I1], 1)};
    While loop = while_begin(builder, (Values){carried, 2});
    while_test(builder, loop, carried[1]);
    return (Swap){loop, pointer, carried[0], scope};
}

/* An update that changes nothing, as most of a maximum's do, needs no swap. */
Value *swap_end(Builder *builder, Swap swap, Value *wanted)
{
    Value *carried[] = {swap.old, emit_int(builder, builder->context->types[TYPE_I1], 0)};
    Op *changes =
        if_begin(builder, emit_compare(builder, ARITH_CMPI_PREDICATE_NE, swap.old, wanted),
                 (Values){carried, 2});
    carried[0] = emit_compare_and_swap(builder, swap.pointer, swap.old, wanted, swap.scope);
    carried[1] = emit_compare(builder, ARITH_CMPI_PREDICATE_NE, carried[0], swap.old);
    if_end(builder, changes, (Values){carried, 2});
    while_end(builder, swap.loop, (Values){carried, 2});
    return carried[0];
}
