/* Fortran counts in 32 bits, and addresses take 64. LLVM widens the variable of a loop that it can
 * count, but not of one that threads share, and would extend each subscript anew in each iteration.
 * So subscripts are worked out from a wide variable instead, where they cannot overflow. */
#include "core/pass/emit/induction.h"

#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/acc_loops.h"

enum {
    MOST_DEPTH = 16
};

static bool never_wraps(const Op *op)
{
    return (op_is(op, OP_ARITH_ADDI) || op_is(op, OP_ARITH_SUBI) || op_is(op, OP_ARITH_MULI)) &&
           op_attr_value(op, SLOT_overflowFlags) & ARITH_OVERFLOW_NSW;
}

static void widen_uses(Context *context, Map *widened, Value *narrow, Value *wide, int depth)
{
    map_put(widened, narrow, wide);
    FOR_EACH_USE (use, narrow) {
        Op *op = use->op;
        Builder builder = builder_before(context, op);
        if (!op->result_count)
            continue;
        Value *result = op_result(op, 0);
        bool extends = op_is(op, OP_FIR_CONVERT) || op_is(op, OP_ARITH_EXTSI) ||
                       op_is(op, OP_ARITH_INDEX_CAST);
        if (extends && (result->type == wide->type || result->type == context->types[TYPE_I64])) {
            value_replace_uses(result, emit_int_cast(&builder, wide, result->type, SIGNED));
        } else if (never_wraps(op) && depth < MOST_DEPTH && !map_get(widened, result)) {
            Value *operands[2];
            for (int i = 0; i < 2; i++) {
                operands[i] = map_get(widened, op->operands[i].value);
                if (!operands[i])
                    operands[i] = emit_to_index(&builder, op->operands[i].value);
            }
            widen_uses(context, widened, result,
                       emit_exact(&builder, op->info->code, operands[0], operands[1]), depth + 1);
        }
    }
}

/* Nothing but its loop may define a DO variable, so each load after the store gives that value. */
static void forward_store(const Op *store)
{
    Value *variable = op_operand(store, SLOT_memref);
    FOR_EACH_USE (use, variable)
        if (use->op != store && op_is(use->op, OP_FIR_STORE) &&
            op_contains(op_parent(store), use->op))
            return;
    block_number_ops(store->block);
    FOR_EACH_USE (use, variable) {
        const Op *around = use->op;
        while (around && (!around->block || around->block->region != store->block->region))
            around = op_parent(around);
        if (op_is(use->op, OP_FIR_LOAD) && around &&
            (around->block != store->block || around->order > store->order))
            value_replace_uses(op_result(use->op, 0), store->operands[0].value);
    }
}

void set_induction_variable(Builder *outside, Builder *builder, Arena *scratch, const Op *loop,
                            uint32_t dimension, Value *trip)
{
    Range range = loop_range(loop, dimension);
    Value *variable = block_arg(op_region(loop, 0)->first, dimension);
    const Op *store = loop_variable_store(loop, dimension);
    /* Only with 64 bits or more can the distance from the first value overflow. */
    bool is_narrow = type_bit_width(variable->type) < 64;
    Type *type = is_narrow ? builder->context->types[TYPE_INDEX] : variable->type;
    Value *(*emit)(Builder *, OpCode, Value *, Value *) = is_narrow ? emit_exact : emit_binary;
    Value *step = emit_int_cast(builder, range.step, type, SIGNED);
    Value *lower = emit_int_cast(outside, range.lower, type, SIGNED);
    Value *distance =
        emit(builder, OP_ARITH_MULI, emit_int_cast(builder, trip, type, UNSIGNED), step);
    Value *wide = emit(builder, OP_ARITH_ADDI, distance, lower);
    Value *narrow = emit_int_cast(builder, wide, variable->type, SIGNED);
    value_replace_uses(variable, narrow);
    if (!is_narrow)
        return;
    if (store)
        forward_store(store);
    widen_uses(builder->context, &(Map){.arena = scratch}, narrow, wide, 0);
}
