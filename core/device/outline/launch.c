/* The host's side of a kernel: its arguments, and the shape of its launch. */
#include "core/device/estimate.h"
#include "core/device/outline/outline.h"
#include "core/device/parts.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"

static Values emit_input_parts(Builder *builder, const Input *input, Value *parts[static MAX_PARTS])
{
    Value *value = input->host;
    if (input->passing == PASS_ADDRESS)
        value = emit_raw_pointer(builder, emit_box_address(builder, value));
    else if (input->passing != PASS_VALUE)
        value =
            emit_load(builder, input->passing == PASS_NEWEST ? acc_entry_var(value->def) : value,
                      value->type->type);
    return emit_split(builder, value, parts);
}

static Value *emit_device_address_or_null(Builder *builder, Value *result)
{
    Type *word = builder->context->types[TYPE_I64];
    Value *device = emit_convert(builder, result, word);
    Value *host = emit_convert(builder, acc_entry_var(result->def), word);
    Value *is_absent = emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, device, host);
    return emit_part_from_bits(builder,
                               emit_select(builder, is_absent, emit_int(builder, word, 0), device),
                               llvm_pointer(builder->context));
}

static Values emit_kernel_arguments(Builder *builder, Arena *scratch, const Outline *outline)
{
    Context *context = builder->context;
    Values arguments = {NEW_ARRAY(scratch, Value *, outline->parameters.count),
                        outline->parameters.count};
    const Input *end = outline->inputs.items + outline->inputs.count;
    VEC_FOR_EACH (input, &outline->inputs) {
        uint32_t at = input->first_parameter;
        uint32_t next = input + 1 < end ? input[1].first_parameter : arguments.count;
        if (input->passing == PASS_NEWEST)
            arguments.items[at++] = emit_device_address_or_null(builder, input->host);
        Values parts = {arguments.items + at, next - at - input->optional};
        Op *is_present = NULL;
        if (input->optional) {
            Value *present = build_value(builder, OP_FIR_IS_PRESENT, VALUES(input->host),
                                         context->types[TYPE_I1]);
            arguments.items[next - 1] =
                emit_int_cast(builder, present, context->types[TYPE_I8], UNSIGNED);
            for (uint32_t i = 0; i < parts.count; i++)
                parts.items[i] = emit_zero_part(builder, outline->parameters.items[at + i].type);
            is_present = if_begin(builder, present, parts);
        }
        Value *own[MAX_PARTS];
        emit_input_parts(builder, input, own);
        memcpy(parts.items, own, parts.count * sizeof(Value *));
        if (is_present)
            if_end(builder, is_present, parts);
    }
    return arguments;
}

/* 0 if it is known only at run time. */
static int64_t constant_size(const Outline *outline, SlotName slot, bool is_used, int64_t otherwise)
{
    const Value *given = op_operand(outline->construct, slot);
    int64_t size = otherwise, rounded = 1;
    if (!is_used)
        return 1;
    if (given && !constant_int(given, &size))
        return 0;
    while (2 * rounded <= size && rounded < MOST_THREADS)
        rounded *= 2;
    return rounded;
}

void choose_block(Outline *outline, Levels levels)
{
    Kernel *kernel = &outline->kernel;
    kernel->levels = levels = op_is(outline->construct, OP_ACC_SERIAL) ? 0 : levels;
    bool has_lanes = levels & ON_VECTOR;
    kernel->workers =
        constant_size(outline, SLOT_num_workers, levels & ON_WORKER,
                      has_lanes ? DEFAULT_THREADS / MOST_WITH_BOTH_LEVELS : DEFAULT_THREADS);
    kernel->lanes = constant_size(outline, SLOT_vector_length, has_lanes,
                                  kernel->workers == 1 ? DEFAULT_THREADS : MOST_WITH_BOTH_LEVELS);
    if (kernel->workers == 1)
        kernel->levels &= ~ON_WORKER;
    if (has_lanes && kernel->workers > MOST_WITH_BOTH_LEVELS)
        kernel->workers = MOST_WITH_BOTH_LEVELS;
    if (kernel->workers > 1 && kernel->lanes > MOST_WITH_BOTH_LEVELS)
        kernel->lanes = MOST_WITH_BOTH_LEVELS;
    if (kernel->lanes == 1 && kernel->workers == 1)
        kernel->levels &= ~ON_VECTOR;

    Uses gangs = op_operands(outline->construct, SLOT_num_gangs);
    for (uint32_t i = 0; i < GANG_DIMENSIONS; i++) {
        int64_t *count = &kernel->gangs[i];
        if (i >= gangs.count)
            *count = !gangs.count && !i && levels & ON_GANG ? GANGS_ANY : 1;
        else if (!constant_int(gangs.items[i].value, count))
            *count = GANGS_AT_RUN_TIME;
        else if (*count < 1)
            *count = 1;
    }
}

/* NULL if there is no estimate. `threads` take an iteration each. */
static Value *estimate_gangs(Estimate *estimate, const Op *loop, Value *threads)
{
    Builder *builder = estimate->builder;
    Value *trips = estimate_trips(estimate, loop);
    if (!trips)
        return NULL;
    trips = emit_binary(builder, OP_ARITH_ADDI, trips, emit_offset(builder, threads, -1));
    return emit_binary(builder, OP_ARITH_DIVUI, trips, threads);
}

static Value *emit_useful_gangs(Builder *builder, Arena *scratch, const Outline *outline,
                                Value *workers, Value *lanes)
{
    Map empty = {.arena = scratch};
    Estimate estimate = {builder, &outline->effects, outline->construct, empty, 0};
    Value *one = emit_int(builder, lanes->type, 1), *most = NULL;
    FOR_EACH_NESTED_OP (op, outline->construct) {
        Levels levels = op_is(op, OP_ACC_LOOP) ? loop_levels(op) : 0;
        if (!(levels & ON_GANG))
            continue;
        Value *threads = levels & (ON_WORKER | ON_VECTOR) ? workers : one;
        if (levels & ON_VECTOR)
            threads = emit_binary(builder, OP_ARITH_MULI, lanes, threads);
        Value *gangs = estimate_gangs(&estimate, op, threads);
        if (!gangs)
            return NULL;
        most = emit_binary(builder, OP_ARITH_MAXSI, gangs, most ? most : one);
    }
    return most;
}

static Value *emit_size(Builder *builder, int64_t known, Value *given, int64_t most)
{
    Type *word = builder->context->types[TYPE_I64];
    if (!given)
        return emit_int(builder, word, known);
    Value *size = emit_binary(builder, OP_ARITH_MAXSI, emit_int_cast(builder, given, word, SIGNED),
                              emit_int(builder, word, 1));
    return emit_binary(builder, OP_ARITH_MINSI, size, emit_int(builder, word, most));
}

static void emit_launch_op(Builder *builder, Arena *scratch, const Outline *outline)
{
    Context *context = builder->context;
    const Op *construct = outline->construct;
    const Kernel *kernel = &outline->kernel;
    Value *workers = emit_size(builder, kernel->workers,
                               kernel->workers ? NULL : op_operand(construct, SLOT_num_workers),
                               kernel->levels & ON_VECTOR ? MOST_WITH_BOTH_LEVELS : MOST_THREADS);
    Value *lanes =
        emit_size(builder, kernel->lanes,
                  kernel->lanes ? NULL : op_operand(construct, SLOT_vector_length), MOST_THREADS);
    Value *gangs[GANG_DIMENSIONS];
    for (int i = 0; i < GANG_DIMENSIONS; i++)
        gangs[i] = emit_size(builder, kernel->gangs[i],
                             kernel->gangs[i] == GANGS_AT_RUN_TIME
                                 ? op_operands(construct, SLOT_num_gangs).items[i].value
                                 : NULL,
                             INT32_MAX);
    Value *useful = kernel->gangs[0] == GANGS_ANY
                        ? emit_useful_gangs(builder, scratch, outline, workers, lanes)
                        : NULL;
    if (!useful)
        useful = emit_size(builder, 0, NULL, 0);

    OpDraft draft = op_draft(OP_ACCKILN_LAUNCH);
    draft_operands(&draft, SLOT_gangs, (Values){gangs, GANG_DIMENSIONS});
    draft_operands(&draft, SLOT_workers, (Values){&workers, 1});
    draft_operands(&draft, SLOT_lanes, (Values){&lanes, 1});
    draft_operands(&draft, SLOT_useful_gangs, (Values){&useful, 1});
    draft_operands(&draft, SLOT_args, emit_kernel_arguments(builder, scratch, outline));
    Attr *path[] = {attr_string(context, KERNEL_MODULE_NAME), attr_string(context, outline->name)};
    op_set_attr(build_draft(builder, &draft), SLOT_kernel,
                INTERN(context, .kind = KIND_SYMBOL, .items = path, .count = COUNT_OF(path)));
}

void add_launch(Context *context, Arena *scratch, const Outline *outline)
{
    Op *construct = outline->construct;
    Builder builder = builder_before(context, construct);
    Op *environment = build_like(&builder, OP_ACC_KERNEL_ENVIRONMENT, construct, NO_TYPES);
    builder = builder_at_end(context, build_block(&builder, op_region(environment, 0), NO_TYPES),
                             environment);
    emit_launch_op(&builder, scratch, outline);
}

void erase_construct(Arena *scratch, Op *construct)
{
    Values operands = values_of(scratch, op_all_operands(construct));
    erase_with_dead_operands(scratch, construct);
    for (uint32_t i = 0; i < operands.count; i++) {
        Op *entry = operands.items[i]->def;
        if (acc_is_private_entry(entry) && entry->block && !operands.items[i]->uses)
            erase_with_dead_operands(scratch, entry);
    }
}
