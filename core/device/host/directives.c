/* The runtime's calls for each construct and directive. */
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/acc/clauses.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/sink.h"

static Value *begin_in(Offload *offload, Builder *builder, Value *directive, Value *condition,
                       Value *queue)
{
    Values place = emit_place(offload, builder);
    emit_runtime_call(builder, "acckiln_begin",
                      VALUES(directive, place.items[0], place.items[1],
                             condition ? condition : emit_word(builder, true), queue),
                      NULL);
    return directive;
}

Value *emit_begin(Offload *offload, Builder *builder, Value *condition, Value *queue)
{
    return begin_in(offload, builder, emit_record(builder, DIRECTIVE_WORDS), condition, queue);
}

/* Queues. Device types have been resolved, so a clause has at most one group of values. */

static Value *emit_queue(Builder *builder, const Op *op)
{
    Uses values = op_operands(op, SLOT_async_values);
    Value *queue = values.count ? values.items[0].value : op_operand(op, SLOT_async_value);
    bool is_default = op_attr(op, SLOT_async) || attr_items(op_attr(op, SLOT_asyncOnly)).count;
    return queue ? queue : emit_word(builder, is_default ? QUEUE_DEFAULT : QUEUE_NONE);
}

static Value *emit_device_number(Builder *builder, Value *given)
{
    return given ? given : emit_word(builder, CURRENT_DEVICE_NUMBER);
}

static void emit_waits(Builder *builder, Value *directive, const Op *op)
{
    Uses queues = op_operands(op, SLOT_wait_values);
    Value *device = op_operand(op, SLOT_devnum);
    Attrs marks = attr_items(op_attr(op, SLOT_hasWaitDevnum));
    if (queues.count && marks.count && marks.items[0]->value) {
        device = queues.items[0].value;
        queues = (Uses){queues.items + 1, queues.count - 1};
    }
    FOR_EACH_OPERAND (use, queues)
        emit_runtime_call(builder, "acckiln_wait_for",
                          VALUES(directive, emit_device_number(builder, device), use->value), NULL);
    if (op_attr(op, SLOT_wait) || attr_items(op_attr(op, SLOT_waitOnly)).count ||
        (!queues.count && (device || op_is(op, OP_ACC_WAIT))))
        emit_runtime_call(builder, "acckiln_wait_for_all",
                          VALUES(directive, emit_device_number(builder, device)), NULL);
}

/* Returns NULL after an error. */
static Value *emit_description(Offload *offload, Builder *builder, Op *op)
{
    Value *directive =
        emit_begin(offload, builder, op_operand(op, SLOT_if_cond), emit_queue(builder, op));
    emit_waits(builder, directive, op);
    return emit_clauses(offload, builder, directive, op) ? directive : NULL;
}

/* Constructs */

static void emit_exit(Builder builder, Value *directive)
{
    emit_runtime_call(&builder, "acckiln_exit", VALUES(directive), NULL);
}

/* With a false condition, the code gets the host's variables and nothing else is evaluated. */
static bool lower_host_data(Offload *offload, Op *op)
{
    Builder builder = builder_before(offload->context, op);
    Value *condition = op_operand(op, SLOT_if_cond);
    Values results = values_of(offload->scratch, op_operands(op, SLOT_data));
    Values versions = values_of(offload->scratch, op_operands(op, SLOT_data));
    for (uint32_t i = 0; condition && i < results.count; i++)
        versions.items[i] = emit_convert(
            &builder, host_variable(acc_entry_var(results.items[i]->def)), results.items[i]->type);
    Op *branch = condition ? if_begin(&builder, condition, versions) : NULL;
    Value *directive = emit_description(offload, &builder, op);
    if (directive)
        emit_runtime_call(&builder, "acckiln_use_device", VALUES(directive), NULL);
    for (uint32_t i = 0; directive && i < results.count; i++)
        versions.items[i] = emit_device_version(offload, &builder, results.items[i]->def);
    if (branch) {
        if_end(&builder, branch, versions);
        sink_into_branch(offload->context, offload->scratch, branch);
    }
    for (uint32_t i = 0; i < results.count; i++)
        FOR_EACH_USE (use, results.items[i])
            if (use->op != op)
                use_set(use, versions.items[i]);
    return directive;
}

/* flang reads a function's result before the end of its `declare`, which may copy it back. */
static Op *start_of_reads(Op *op)
{
    while (op_is(op->prev, OP_FIR_LOAD) || (op_has(op->prev, TRAIT_PURE) && !op_is_acc(op->prev)))
        op = op->prev;
    return op;
}

static void enter_and_exit(Offload *offload, Builder *builder, Value *directive, Op *op)
{
    Context *context = offload->context;
    if (!op_operands(op, SLOT_data).count)
        return;
    emit_runtime_call(builder, "acckiln_enter", VALUES(directive), NULL);
    if (op->region_count)
        emit_exit(builder_after(context, op), directive);
    else
        FOR_EACH_USE (use, op_result(op, 0))
            emit_exit(builder_before(context, start_of_reads(use->op)), directive);
}

bool lower_lasting_clause(Offload *offload, Op *entry)
{
    Builder builder = builder_before(offload->context, entry);
    Value *directive = emit_begin(offload, &builder, NULL, emit_queue(&builder, entry));
    bool is_listed = list_entry(offload, &builder, directive, entry, entry);
    emit_listed_clauses(offload, &builder, directive);
    if (!is_listed)
        return false;
    emit_runtime_call(&builder, "acckiln_enter", VALUES(directive), NULL);
    FOR_EACH_USE (use, op_result(entry, 0))
        if (op_has(use->op, TRAIT_ACC_EXIT))
            emit_exit(builder_before(offload->context, use->op), directive);
    return true;
}

/* Whether all that describes the directive can be left out when its condition is false. */
static bool can_skip(const Op *op)
{
    FOR_EACH_OPERAND (use, op_operands(op, SLOT_data))
        if (use->value->def && is_reached(op, use->value->def))
            return false;
    return op_operand(op, SLOT_if_cond);
}

static Value *emit_unless_skipped(Offload *offload, Builder *builder, Op *op)
{
    if (!can_skip(op))
        return emit_description(offload, builder, op);
    Op *branch = if_begin(builder, op_operand(op, SLOT_if_cond), NO_VALUES);
    Value *directive = emit_description(offload, builder, op);
    if_else(builder, branch);
    if (directive)
        begin_in(offload, builder, directive, emit_word(builder, false),
                 emit_word(builder, QUEUE_NONE));
    if_end(builder, branch, NO_VALUES);
    sink_into_branch(offload->context, offload->scratch, branch);
    return directive;
}

static bool lower_data_directive(Offload *offload, Builder builder, Op *op)
{
    Value *directive = emit_unless_skipped(offload, &builder, op);
    if (!directive)
        return false;
    switch (op->info->code) {
    case OP_ACC_WAIT:
        break;
    case OP_ACC_ENTER_DATA:
        emit_runtime_call(&builder, "acckiln_enter_data", VALUES(directive), NULL);
        break;
    case OP_ACC_EXIT_DATA:
        emit_runtime_call(&builder, "acckiln_exit_data",
                          VALUES(directive, emit_word(&builder, !!op_attr(op, SLOT_finalize))),
                          NULL);
        break;
    case OP_ACC_UPDATE:
        emit_runtime_call(&builder, "acckiln_update", VALUES(directive), NULL);
        break;
    default:
        enter_and_exit(offload, &builder, directive, op);
    }
    if (op_is(op, OP_ACC_KERNEL_ENVIRONMENT))
        lower_launch(offload, directive, op);
    if (op_is(op, OP_ACC_DATA) && dict_get(op->extra, ACCKILN_SERIES)) {
        Builder end = builder_after(offload->context, op);
        emit_runtime_call(&builder, "acckiln_begin_series", VALUES(directive), NULL);
        emit_runtime_call(&end, "acckiln_end_series", VALUES(directive), NULL);
    }
    return true;
}

/* Whether a BLOCK begins between two clauses. */
static bool are_in_two_scopes(const Op *earlier, const Op *later)
{
    if (!earlier || !later)
        return false;
    const Op *op = earlier;
    while (op && op != later && !op_is(op, OP_LLVM_INTR_STACKSAVE))
        op = op->next;
    return op ? op != later : earlier->block != later->block;
}

/* When a BLOCK has a `declare`, flang enters those around it only there. They are entered apart,
 * where their clauses stand, and end at the same place. */
static bool lower_declare(Offload *offload, Op *op)
{
    Context *context = offload->context;
    Values rest = values_of(offload->scratch, op_operands(op, SLOT_data));
    bool succeeded = true;
    for (uint32_t count = 1; count < rest.count; count++) {
        Op *last = rest.items[count - 1]->def;
        if (!are_in_two_scopes(last, rest.items[count]->def))
            continue;
        op_set_operands(context, op, SLOT_data, (Values){rest.items, count});
        succeeded &= lower_data_directive(offload, builder_after(context, last), op);
        rest = (Values){rest.items + count, rest.count - count};
        op_set_operands(context, op, SLOT_data, rest);
        count = 0;
    }
    return lower_data_directive(offload, builder_before(context, op), op) && succeeded;
}

/* init, shutdown and set */

static void emit_device_call(Builder *builder, Value *directive, const Op *op, const Attr *type)
{
    int64_t api_type;
    switch (type ? type->value : ACC_DEVICE_TYPE_NONE) {
    case ACC_DEVICE_TYPE_NONE:
    case ACC_DEVICE_TYPE_STAR:
        api_type = TYPE_OF_CURRENT_DEVICE;
        break;
    case ACC_DEVICE_TYPE_DEFAULT:
        api_type = TYPE_OF_DEFAULT_DEVICE;
        break;
    case ACC_DEVICE_TYPE_HOST:
        api_type = TYPE_OF_HOST;
        break;
    case ACC_DEVICE_TYPE_MULTICORE:
        api_type = TYPE_OF_CORES;
        break;
    case ACC_DEVICE_TYPE_NVIDIA:
        api_type = TYPE_OF_ACCELERATOR;
        break;
    default:
        return;
    }
    const char *name = op_is(op, OP_ACC_INIT)  ? "acckiln_init"
                       : op_is(op, OP_ACC_SET) ? "acckiln_set_device"
                                               : "acckiln_shutdown";
    emit_runtime_call(builder, name,
                      VALUES(directive, emit_word(builder, api_type),
                             emit_device_number(builder, op_operand(op, SLOT_device_num))),
                      NULL);
}

static void lower_device_directive(Offload *offload, Op *op)
{
    Builder builder = builder_before(offload->context, op);
    Value *condition = op_operand(op, SLOT_if_cond), *queue = op_operand(op, SLOT_default_async);
    Op *branch = condition ? if_begin(&builder, condition, NO_VALUES) : NULL;
    Value *directive =
        emit_begin(offload, &builder, emit_word(&builder, false), emit_word(&builder, QUEUE_NONE));
    Attrs types = attr_items(op_attr(op, SLOT_device_types));
    for (uint32_t i = 0; i < types.count; i++)
        emit_device_call(&builder, directive, op, types.items[i]);
    if (!types.count &&
        (!queue || op_attr(op, SLOT_device_type) || op_operand(op, SLOT_device_num)))
        emit_device_call(&builder, directive, op, op_attr(op, SLOT_device_type));
    if (queue)
        emit_runtime_call(&builder, "acckiln_set_default_async", VALUES(directive, queue), NULL);
    if (branch)
        if_end(&builder, branch, NO_VALUES);
    op_erase(op);
}

bool lower_directive(Offload *offload, Op *op)
{
    Region *region = op->block->region;
    bool succeeded = true;
    if (op_is(op, OP_ACC_INIT) || op_is(op, OP_ACC_SHUTDOWN) || op_is(op, OP_ACC_SET))
        lower_device_directive(offload, op);
    else if (op_is(op, OP_ACC_HOST_DATA))
        succeeded = lower_host_data(offload, op);
    else if (op_is(op, OP_ACC_DECLARE_ENTER))
        succeeded = lower_declare(offload, op);
    else if (!op_is(op, OP_ACC_DECLARE_EXIT))
        succeeded = lower_data_directive(offload, builder_before(offload->context, op), op);
    /* The condition of a launch has become a branch around it. */
    if (op_is(region->op, OP_SCF_IF) && region == op_region(region->op, 0))
        sink_into_branch(offload->context, offload->scratch, region->op);
    return succeeded;
}
