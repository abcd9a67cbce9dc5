/* Each loop keeps the levels that it names, and takes gang and vector where they are free. */
#include "core/device/schedule/schedule.h"

#include "core/device/schedule/loop_levels.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/loop_tiling.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/device_code.h"
#include "core/pass/query/symbol_uses.h"

static bool is_parallel(const Op *loop)
{
    return op_attr(loop, SLOT_independent) && op_operands(loop, SLOT_lower).count;
}

/* Returns false if a loop that shares work with no enclosing one cannot be partitioned. */
static bool assign(Pass *pass, Op *parent, Levels open)
{
    bool partitioned = true;
    for (Op *op = op_walk_next(parent, parent); op;) {
        if (!op_is(op, OP_ACC_LOOP)) {
            op = op_walk_next(op, parent);
            continue;
        }
        Levels inside = 0, levels = loop_levels(op) & open;
        bool innermost = true;
        FOR_EACH_NESTED_OP (nested, op) {
            const Op *callee = symbol_used_by(pass->context, nested);
            if (callee && function_specialization(callee))
                inside |= routine_levels(function_specialization(callee)->value);
            if (op_is(nested, OP_ACC_LOOP) && is_parallel(nested)) {
                inside |= loop_levels(nested);
                innermost = false;
            }
        }
        if (!loop_levels(op))
            levels = open & levels_around(inside) & (ON_GANG | (innermost ? ON_VECTOR : 0));
        levels = is_parallel(op) ? levels : 0;
        partitioned &= is_parallel(op) || op_attr(op, SLOT_seq) || loop_may_be_plain_do(op) ||
                       !(open & ON_GANG);
        if (!loop_may_be_plain_do(op) && op_operands(op, SLOT_lower).count)
            loop_mark_collapsed(pass->context, op);
        loop_set_levels(pass->context, op, levels);
        report_at_op(pass->context, SEVERITY_REMARK, op, "loop %s",
                     levels ? levels_text(pass->scratch, levels) : "seq");
        partitioned &= assign(pass, op, open & levels_inside(levels));
        op = op_walk_past(op, parent);
    }
    return partitioned;
}

static bool prepare(Pass *pass, Op *root)
{
    FOR_EACH_NESTED_OP (op, root) {
        if (!op_is(op, OP_ACC_LOOP))
            continue;
        if (!loop_check_control(pass->context, op))
            return false;
        loop_drop_repeated_dimensions(pass->context, pass->scratch, op);
        if (is_parallel(op) && op_operands(op, SLOT_tile_values).count &&
            !loop_tile(pass, op, DEFAULT_TILE_SIZE))
            return false;
        loop_remove_clause(pass->context, op, SLOT_tile_values);
    }
    return true;
}

static Op *as_parallel(Context *context, Op *kernels)
{
    Builder builder = builder_before(context, kernels);
    Op *parallel = build_like(&builder, OP_ACC_PARALLEL, kernels, NO_TYPES);
    region_take_blocks(op_region(parallel, 0), op_region(kernels, 0));
    FOR_EACH_BLOCK (block, op_region(parallel, 0)) {
        if (!op_is(block->last, OP_ACC_TERMINATOR))
            continue;
        builder = builder_at_end(context, block, block->last);
        op_erase(block->last);
        build_op(&builder, OP_ACC_YIELD, NO_VALUES, NO_TYPES);
    }
    op_erase(kernels);
    return parallel;
}

bool device_schedule(Pass *pass, Op *module)
{
    Context *context = pass->context;
    OpList constructs = outer_compute_constructs(pass->scratch, module);
    VEC_FOR_EACH (item, &constructs) {
        bool kernels = op_is(*item, OP_ACC_KERNELS);
        Op *construct = kernels ? as_parallel(context, *item) : *item;
        if (!prepare(pass, construct))
            return false;
        Levels open = op_is(construct, OP_ACC_SERIAL) ? 0 : ON_ANY_LEVEL;
        Builder builder = builder_before(context, construct);
        if (!assign(pass, construct, open) || kernels)
            construct_set_size(context, construct, SLOT_num_gangs,
                               emit_int(&builder, context->types[TYPE_I32], 1));
    }
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        const Attr *version = op_is_function(op) ? function_specialization(op) : NULL;
        if (version && !prepare(pass, op))
            return false;
        if (version)
            assign(pass, op, routine_levels(version->value));
    }
    return true;
}
