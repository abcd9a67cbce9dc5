#include "core/pass/emit/control.h"

static Types types_of(Context *context, Values values)
{
    Types types = {NEW_ARRAY(&context->arena, Type *, values.count), values.count};
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = values.items[i]->type;
    return types;
}

static void enter_block(Builder *builder, Region *region, Types args)
{
    builder->block = build_block(builder, region, args);
    builder->before = NULL;
}

static void leave(Builder *builder, Op *op, Values results)
{
    builder->block = op->block;
    builder->before = op->next;
    for (uint32_t i = 0; i < results.count; i++)
        results.items[i] = op_result(op, i);
}

static void end_side(Builder *builder, const Op *branch, Values results)
{
    build_op(builder, branch->info->terminator, results, NO_TYPES);
}

Op *branch_begin(Builder *builder, OpCode code, Value *condition, Values otherwise)
{
    Op *branch = build_op(builder, code, VALUES(condition), types_of(builder->context, otherwise));
    if (otherwise.count) {
        enter_block(builder, op_region(branch, 1), NO_TYPES);
        end_side(builder, branch, otherwise);
    }
    enter_block(builder, op_region(branch, 0), NO_TYPES);
    return branch;
}

void if_else(Builder *builder, Op *branch)
{
    end_side(builder, branch, NO_VALUES);
    enter_block(builder, op_region(branch, 1), NO_TYPES);
}

void if_end(Builder *builder, Op *branch, Values results)
{
    end_side(builder, branch, results);
    leave(builder, branch, results);
}

Value *enter_counted_loop(Builder *builder, Value *from, Value *to, Value *by)
{
    Op *loop = build_op(builder, OP_SCF_FOR, VALUES(from, to, by), NO_TYPES);
    enter_block(builder, op_region(loop, 0), TYPES(from->type));
    builder->before = build_op(builder, OP_SCF_YIELD, NO_VALUES, NO_TYPES);
    return block_arg(builder->block, 0);
}

void emit_jump(Builder *builder, Block *target, Values arguments)
{
    OpDraft draft = op_draft(OP_CF_BR);
    draft.successors = &target;
    draft.successor_count = 1;
    draft_operands(&draft, SLOT_destOperands, arguments);
    build_draft(builder, &draft);
}

void emit_branch(Builder *builder, Value *condition, Block *if_true, Block *if_false)
{
    OpDraft draft = op_draft(OP_CF_COND_BR);
    draft.successors = (Block *[]){if_true, if_false};
    draft.successor_count = 2;
    draft_operands(&draft, SLOT_condition, (Values){&condition, 1});
    build_draft(builder, &draft);
}

While while_begin(Builder *builder, Values carried)
{
    Types types = types_of(builder->context, carried);
    While loop = {.op = build_op(builder, OP_SCF_EXECUTE_REGION, NO_VALUES, types)};
    enter_block(builder, op_region(loop.op, 0), NO_TYPES);
    Builder entry = *builder;
    enter_block(builder, op_region(loop.op, 0), types);
    loop.head = builder->block;
    emit_jump(&entry, loop.head, carried);
    for (uint32_t i = 0; i < carried.count; i++)
        carried.items[i] = block_arg(loop.head, i);
    return loop;
}

void while_test(Builder *builder, While loop, Value *condition)
{
    Block *targets[] = {build_block(builder, op_region(loop.op, 0), NO_TYPES),
                        build_block(builder, op_region(loop.op, 0), NO_TYPES)};
    emit_branch(builder, condition, targets[0], targets[1]);
    builder->block = targets[1];
    build_op(builder, OP_SCF_YIELD, (Values){loop.head->args.items, loop.head->args.count},
             NO_TYPES);
    builder->block = targets[0];
}

void while_end(Builder *builder, While loop, Values carried)
{
    emit_jump(builder, loop.head, carried);
    leave(builder, loop.op, carried);
}
