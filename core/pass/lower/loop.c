/* acc.loop to a nest of scf.for. scf.for only counts up, and an induction variable may overflow
 * past its last value, so in general the loop counts trips and carries the variable along. */
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/lower/lowering.h"
#include "core/pass/query/acc_loops.h"

typedef struct Dimension {
    Range range;
    Value *variable;
    Value *from, *to, *by; /* of the scf.for */
    Value *first, *step;   /* of the carried variable; NULL if the scf.for's own is the variable */
} Dimension;

static void plan_dimension(Builder *builder, Dimension *dimension, bool needs_final_value)
{
    Range *range = &dimension->range;
    Type *type = dimension->variable->type;
    int64_t step;
    if (type->kind == KIND_INDEX_TYPE && !range->inclusive && !needs_final_value &&
        constant_int(range->step, &step) && step > 0) {
        dimension->from = emit_to_index(builder, range->lower);
        dimension->to = emit_to_index(builder, range->upper);
        dimension->by = emit_to_index(builder, range->step);
        return;
    }
    dimension->to = emit_trip_count(builder, *range);
    dimension->from = emit_index(builder, 0);
    dimension->by = emit_index(builder, 1);
    dimension->first = emit_int_cast(builder, range->lower, type, SIGNED);
    dimension->step = emit_int_cast(builder, range->step, type, SIGNED);
}

/* Builds the loop and moves the builder into it. */
static Op *enter_dimension(Builder *builder, const Dimension *dimension)
{
    Type *types[] = {dimension->from->type, dimension->variable->type};
    Value *operands[] = {dimension->from, dimension->to, dimension->by, dimension->first};
    uint32_t carried = dimension->first != NULL;
    Op *loop =
        build_op(builder, OP_SCF_FOR, (Values){operands, 3 + carried}, (Types){types + 1, carried});
    builder->block = build_block(builder, op_region(loop, 0), (Types){types, 1 + carried});
    builder->before = NULL;

    Value *variable = block_arg(builder->block, carried), *next = NULL;
    value_replace_uses(dimension->variable, variable);
    if (carried) {
        /* Only the value after the last trip can overflow, and then Fortran leaves it undefined. */
        next = emit_exact(builder, OP_ARITH_ADDI, variable, dimension->step);
    }
    build_op(builder, OP_SCF_YIELD, (Values){&next, carried}, NO_TYPES);
    builder->before = builder->block->first;
    return loop;
}

bool replace_loop(Lowering *lowering, Op *loop)
{
    if (!loop_check_control(lowering->context, loop))
        return false;
    const Op *store = loop_may_be_plain_do(loop) ? loop_variable_store(loop, 0) : NULL;
    Value *do_variable = store ? op_operand(store, SLOT_memref) : NULL;
    if (do_variable && op_contains(loop, do_variable->def))
        do_variable = NULL;

    Region *body = op_region(loop, 0);
    uint32_t count = body->first->args.count;
    Builder outside = builder_before(lowering->context, loop);
    Dimension *dimensions = NEW_ARRAY(lowering->scratch, Dimension, count);
    for (uint32_t i = 0; i < count; i++) {
        dimensions[i] =
            (Dimension){.range = loop_range(loop, i), .variable = block_arg(body->first, i)};
        plan_dimension(&outside, &dimensions[i], do_variable != NULL);
    }
    Builder inside = outside;
    for (uint32_t i = 0; i < count; i++) {
        Op *built = enter_dimension(&inside, &dimensions[i]);
        if (do_variable)
            emit_store(&outside, op_result(built, 0), do_variable);
    }
    return inline_region(&inside, body, NO_TYPES, NULL);
}
