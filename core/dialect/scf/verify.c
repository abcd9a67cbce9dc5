/* That the values which flow into, between and out of the scf dialect's regions agree. */
#include "core/analysis/verify.h"

#include "core/dialect/builtin/lists.h"
#include "core/dialect/builtin/shaped.h"
#include "core/ir/hooks.gen.h"

static bool matches_results(Uses values, const Op *op)
{
    bool matches = values.count == op->result_count;
    for (uint32_t i = 0; matches && i < values.count; i++)
        matches = values.items[i].value->type == op->results[i].type;
    return matches;
}

/* Whether the block takes `counters` arguments of type `counter`, and then the values. */
static bool matches_args(Uses values, const Block *block, uint32_t counters, const Type *counter)
{
    bool matches = block->args.count == counters + values.count;
    for (uint32_t i = 0; matches && i < block->args.count; i++)
        matches = block_arg(block, i)->type ==
                  (i < counters ? counter : values.items[i - counters].value->type);
    return matches;
}

bool verify_no_region_args(Context *context, Op *op)
{
    FOR_EACH_REGION (region, op)
        if (region->first && region->first->args.count)
            return op_error(context, op, "region should have no arguments");
    return true;
}

bool verify_yields_results(Context *context, Op *op)
{
    OpCode yield = op->info->terminator ? op->info->terminator : OP_SCF_YIELD;
    FOR_EACH_REGION (region, op) {
        FOR_EACH_BLOCK (block, region) {
            if (!op_is(block->last, yield) || matches_results(op_all_operands(block->last), op))
                continue;
            op_error(context, op, "must yield values of the types of its %u results",
                     op->result_count);
            report_at_op(context, SEVERITY_NOTE, block->last, "see the yield here");
            return false;
        }
    }
    return true;
}

bool verify_scf_if(Context *context, Op *op)
{
    return !op->result_count || op_region(op, 1)->first ||
           op_error(context, op, "must have an else block if defining values");
}

bool verify_case_regions(Context *context, Op *op)
{
    const Attr *cases = op_attr(op, SLOT_cases);
    if (cases->int_count != op->region_count - 1)
        return op_error(context, op, "has %u case regions but %u case values", op->region_count - 1,
                        cases->int_count);
    Map seen = {.arena = &context->arena};
    for (uint32_t i = 0; i < cases->int_count; i++) {
        void **slot = map_str_slot(&seen, (Str){(const char *)&cases->ints[i], sizeof(int64_t)});
        if (*slot)
            return op_error(context, op, "has duplicate case value: %lld",
                            (long long)cases->ints[i]);
        *slot = op;
    }
    return true;
}

static bool verify_loop_body(Context *context, Op *op, uint32_t counters, Type *counter,
                             Uses carried)
{
    return matches_args(carried, op_region(op, 0)->first, counters, counter) ||
           op_error(context, op, "expects its body to take %u of '%s' and %u loop-carried values",
                    counters, attr_text(context, counter), carried.count);
}

static bool verify_initial_values(Context *context, Op *op, Uses values)
{
    return matches_results(values, op) ||
           op_error(context, op, "expects an initial value of the type of each result");
}

bool verify_scf_for(Context *context, Op *op)
{
    Uses carried = op_operands(op, SLOT_initArgs);
    return verify_initial_values(context, op, carried) &&
           verify_loop_body(context, op, 1, op->operands[0].value->type, carried);
}

bool verify_scf_while(Context *context, Op *op)
{
    const Block *before = op_region(op, 0)->first, *after = op_region(op, 1)->first;
    if (!op_is(before->last, OP_SCF_CONDITION))
        return op_error(context, op, "expects the 'before' region to end with 'scf.condition'");
    if (!op_is(after->last, OP_SCF_YIELD))
        return op_error(context, op, "expects the 'after' region to end with 'scf.yield'");
    if (!matches_args(op_all_operands(op), before, 0, NULL) ||
        !matches_args(op_all_operands(after->last), before, 0, NULL))
        return op_error(context, op,
                        "expects its operands and yielded values to match the "
                        "arguments of the 'before' region");
    Uses passed = op_operands(before->last, SLOT_args);
    return (matches_args(passed, after, 0, NULL) && matches_results(passed, op)) ||
           op_error(context, op,
                    "expects the values that its condition passes on to match its "
                    "results and the arguments of the 'after' region");
}

bool verify_scf_parallel(Context *context, Op *op)
{
    Uses steps = op_operands(op, SLOT_step);
    if (!steps.count || op_operands(op, SLOT_lowerBound).count != steps.count ||
        op_operands(op, SLOT_upperBound).count != steps.count)
        return op_error(context, op, "needs at least one loop, and two bounds and a step for each");
    FOR_EACH_OPERAND (step, steps)
        if (op_is(step->value->def, OP_ARITH_CONSTANT) &&
            op_attr(step->value->def, SLOT_value)->kind == KIND_INTEGER &&
            op_attr_value(step->value->def, SLOT_value) <= 0)
            return op_error(context, op, "constant step operand must be positive");
    return verify_loop_body(context, op, steps.count, context->types[TYPE_INDEX], (Uses){0}) &&
           verify_initial_values(context, op, op_operands(op, SLOT_initVals)) &&
           (matches_results(op_all_operands(op_region(op, 0)->first->last), op) ||
            op_error(context, op, "expects a reduction of the type of each result"));
}

bool verify_scf_reduce(Context *context, Op *op)
{
    if (op->region_count != op->operand_count)
        return op_error(context, op, "expects a region for each operand");
    for (uint32_t i = 0; i < op->region_count; i++) {
        const Block *body = op_region(op, i)->first;
        Type *type = op->operands[i].value->type;
        if (!matches_args((Uses){0}, body, 2, type))
            return op_error(context, op, "expects region #%u to take two arguments of type '%s'", i,
                            attr_text(context, type));
        if (!op_is(body->last, OP_SCF_REDUCE_RETURN))
            return op_error(context, op, "expects its regions to end with 'scf.reduce.return'");
        if (!verify_types(context, body->last, "returned values", op_all_operands(body->last),
                          TYPES(type)))
            return false;
    }
    return true;
}

bool verify_scf_forall(Context *context, Op *op)
{
    uint32_t rank = op_attr(op, SLOT_staticLowerBound)->int_count;
    Uses outputs = op_operands(op, SLOT_outputs);
    FOR_EACH_OPERAND (output, outputs)
        if (output->value->type->kind != KIND_TENSOR_TYPE || !shaped_has_rank(output->value->type))
            return op_error(context, op, "expects its outputs to be ranked tensors");
    return verify_mixed_items(context, op, SLOT_dynamicLowerBound, SLOT_staticLowerBound, rank) &&
           verify_mixed_items(context, op, SLOT_dynamicUpperBound, SLOT_staticUpperBound, rank) &&
           verify_mixed_items(context, op, SLOT_dynamicStep, SLOT_staticStep, rank) &&
           verify_initial_values(context, op, outputs) &&
           verify_loop_body(context, op, rank, context->types[TYPE_INDEX], outputs);
}
