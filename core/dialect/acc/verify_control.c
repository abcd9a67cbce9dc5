/* Checks of loops, routines, atomics and runtime directives. Messages keep LLVM's key words, which
 * users search for. */
#include "core/analysis/verify.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/acc/clauses.h"
#include "core/ir/hooks.gen.h"
#include "core/ir/symbol.h"
#include "core/text/printer.h"

static const char *device_name(int64_t device)
{
    return enum_case_name(kind_info(KIND_ACC_DEVICE_TYPE)->cases, device);
}

/* Adds an attribute's device types to `seen`. Returns one that was there already, or -1. */
static int64_t add_devices(unsigned *seen, const Attr *devices)
{
    for (uint32_t i = 0; devices && i < devices->count; i++) {
        int64_t device = devices->items[i]->value;
        if (*seen >> device & 1)
            return device;
        *seen |= 1U << device;
    }
    return -1;
}

static bool verify_loop_devices(Context *context, Op *op)
{
    static const SlotName lists[] = {
        SLOT_collapseDeviceType,          SLOT_gang,   SLOT_worker,
        SLOT_workerNumOperandsDeviceType, SLOT_vector, SLOT_vectorOperandsDeviceType};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        int slot = slot_index(op->info, lists[i]);
        int64_t twice = add_devices(&(unsigned){0}, op_attr_at(op, slot));
        if (twice >= 0)
            return op_error(context, op, "duplicate device_type `%s` found in %s attribute",
                            device_name(twice), op->info->slots[slot].name.data);
    }
    unsigned modes = 0;
    if (add_devices(&modes, op_attr(op, SLOT_auto_)) >= 0 ||
        add_devices(&modes, op_attr(op, SLOT_independent)) >= 0 ||
        add_devices(&modes, op_attr(op, SLOT_seq)) >= 0)
        return error_at_op(context, op,
                           "only one of auto, independent, seq can be present at the same time");
    if (!(modes >> ACC_DEVICE_TYPE_NONE & 1))
        return error_at_op(context, op, "at least one of auto, independent, seq must be present");

    unsigned sequential = device_set(op_attr(op, SLOT_seq));
    if (sequential && sequential & (clause_devices(op, device_clause_of(SLOT_gang_values)) |
                                    clause_devices(op, device_clause_of(SLOT_worker_values)) |
                                    clause_devices(op, device_clause_of(SLOT_vector_values))))
        return error_at_op(context, op, "gang, worker or vector cannot appear with seq");
    return true;
}

/* A loop with no control of its own holds the loops that it applies to, one inside the other. */
static bool verify_contained_loops(Context *context, Op *op)
{
    Attrs collapse = attr_items(op_attr(op, SLOT_collapse));
    int64_t wanted = 1;
    for (uint32_t i = 0; i < collapse.count; i++)
        wanted = collapse.items[i]->value > wanted ? collapse.items[i]->value : wanted;
    const Op *innermost = op;
    FOR_EACH_NESTED_OP (nested, op) {
        if (op_is(nested, OP_UNKNOWN) && nested->region_count)
            return true; /* it may be a loop of any depth */
        if (!op_has(nested, TRAIT_LOOP))
            continue;
        if (op_enclosing(nested, TRAIT_LOOP) != innermost)
            return error_at_op(context, op, "found sibling loops inside container-like acc.loop");
        innermost = nested;
        if (--wanted == 0)
            return true;
    }
    return error_at_op(context, op,
                       "failed to find enough loop-like operations inside container-like acc.loop");
}

bool verify_acc_loop(Context *context, Op *op)
{
    uint32_t count = op_operands(op, SLOT_upper).count;
    const Attr *inclusive = op_attr(op, SLOT_inclusiveUpperbound);
    const Block *entry = op_region(op, 0)->first;
    bool steps_match = op_operands(op, SLOT_steps).count == count;
    if (!steps_match || op_operands(op, SLOT_lower).count != count)
        return error_at_op(context, op,
                           "number of upperbounds expected to be the same as number of %s",
                           steps_match ? "lowerbounds" : "steps");
    if (count && inclusive && inclusive->int_count != count)
        return error_at_op(
            context, op, "inclusiveUpperbound size is expected to be the same as upperbound size");
    if (!verify_loop_devices(context, op))
        return false;
    if (!entry)
        return error_at_op(context, op, "expected non-empty body.");
    if (entry->args.count != count)
        return error_at_op(context, op, "expected one induction variable for each upperbound");
    if (op_attr(op, SLOT_unstructured))
        return !count ||
               error_at_op(context, op, "unstructured acc.loop must not have induction variables");
    return count || verify_contained_loops(context, op);
}

/* Only an unstructured loop is sure to reach a yield, so only that can have results. */
bool verify_yields(Context *context, Op *op)
{
    if (op->result_count && !op_attr(op, SLOT_unstructured))
        return op_error(context, op, "cannot have results, since it may make no trip");
    FOR_EACH_BLOCK (block, op_region(op, 0)) {
        const Op *yield = block->last;
        if (!op_is(yield, OP_ACC_YIELD))
            continue;
        bool matches = yield->operand_count == op->result_count;
        for (uint32_t i = 0; matches && i < op->result_count; i++)
            matches = yield->operands[i].value->type == op->results[i].type;
        if (!matches)
            return op_error(context, op, "must yield one value of the right type for each result");
    }
    return true;
}

static bool verify_routine_levels(Context *context, Op *op)
{
    const unsigned levels[] = {
        clause_devices(op, device_clause_of(SLOT_gangDim)), device_set(op_attr(op, SLOT_worker)),
        device_set(op_attr(op, SLOT_vector)), device_set(op_attr(op, SLOT_seq))};
    unsigned any = 0, several = 0;
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        several |= any & levels[i];
        any |= levels[i];
    }
    /* LLVM also refuses a level for one device type beside a default one, radeon excepted. */
    if (any >> ACC_DEVICE_TYPE_NONE & 1)
        several |= any & ~(1U << ACC_DEVICE_TYPE_NONE | 1U << ACC_DEVICE_TYPE_RADEON);
    if (!several)
        return true;
    int device = __builtin_ctz(several);
    return error_at_op(
        context, op,
        "only one of `gang`, `worker`, `vector`, `seq` can be present at the same time%s%s%s",
        device ? " for device_type `" : "", device ? device_name(device) : "", device ? "`" : "");
}

bool verify_routine(Context *context, Op *op)
{
    if (!verify_routine_levels(context, op))
        return false;
    Attr *name = op_attr(op, SLOT_func_name);
    const Op *function = symbol_resolve(context, op, name);
    if (op_is(function, OP_UNKNOWN) || (function && op_attr(function, SLOT_function_type)))
        return true;
    return op_error(context, op, "refers to %s, which is %s", attr_text(context, name),
                    function ? "not a function" : "not defined");
}

bool verify_routine_info(Context *context, Op *op, Attr *attr)
{
    for (uint32_t i = 0; i < attr->count; i++) {
        const Op *routine =
            op_parent(op) ? symbol_resolve(context, op_parent(op), attr->items[i]) : NULL;
        if (!op_is(routine, OP_ACC_ROUTINE))
            return op_error(context, op, "acc.routine_info refers to %s, which is %s",
                            attr_text(context, attr->items[i]),
                            routine ? "not an acc.routine" : "not defined");
    }
    return true;
}

bool verify_queues(Context *context, Op *op)
{
    bool waits = op_operands(op, SLOT_wait_values).count > 0;
    if (op_operand(op, SLOT_async_value) && op_attr(op, SLOT_async))
        return error_at_op(context, op, "async attribute cannot appear with asyncOperand");
    if (waits && op_attr(op, SLOT_wait))
        return error_at_op(context, op, "wait attribute cannot appear with waitOperands");
    return waits || !op_operand(op, SLOT_devnum) ||
           error_at_op(context, op, "wait_devnum cannot appear without waitOperands");
}

bool verify_on_host(Context *context, Op *op)
{
    for (const Op *parent = op_parent(op); parent; parent = op_parent(parent))
        if (op_has(parent, TRAIT_ACC_COMPUTE) || op_is(parent, OP_ACC_LOOP))
            return op_error(context, op, "cannot be nested in a compute operation");
    return true;
}

bool verify_set(Context *context, Op *op)
{
    return op_attr(op, SLOT_device_type) || op_operand(op, SLOT_default_async) ||
           op_operand(op, SLOT_device_num) ||
           op_error(context, op,
                    "at least one default_async, device_num, or device_type operand must appear");
}

bool verify_atomic_read(Context *context, Op *op)
{
    return op_operand(op, SLOT_x) != op_operand(op, SLOT_v) ||
           error_at_op(context, op,
                       "read and write must not be to the same location for atomic reads");
}

static bool can_hold(const Op *atomic, const Type *type)
{
    const Type *pointee = acc_pointee(op_operand(atomic, SLOT_x)->type);
    return !pointee || pointee == type;
}

bool verify_atomic_write(Context *context, Op *op)
{
    return can_hold(op, op_operand(op, SLOT_expr)->type) ||
           error_at_op(context, op, "address must dereference to value type");
}

bool verify_atomic_update(Context *context, Op *op)
{
    const Block *body = op_region(op, 0)->first;
    if (body->args.count != 1)
        return error_at_op(context, op, "the region must accept exactly one argument");
    const Type *type = block_arg(body, 0)->type;
    if (!can_hold(op, type))
        return error_at_op(context, op,
                           "the type of the operand must be a pointer type whose element type is "
                           "the same as that of the region argument");
    if (body->last->operand_count != 1)
        return error_at_op(context, op, "only updated value must be returned");
    return body->last->operands[0].value->type == type ||
           error_at_op(context, op, "input and yielded value must have the same type");
}

bool verify_atomic_capture(Context *context, Op *op)
{
    const Block *body = op_region(op, 0)->first;
    const Op *first = body->first, *second = first->next;
    if (!second || second->next != body->last || body->args.count)
        return error_at_op(context, op,
                           "expected three operations in atomic.capture region (one terminator, "
                           "and two atomic ops)");
    bool updates_first = op_is(first, OP_ACC_ATOMIC_UPDATE) && op_is(second, OP_ACC_ATOMIC_READ);
    bool reads_first = op_is(first, OP_ACC_ATOMIC_READ) &&
                       (op_is(second, OP_ACC_ATOMIC_UPDATE) || op_is(second, OP_ACC_ATOMIC_WRITE));
    if (!updates_first && !reads_first)
        return error_at_op(context, first, "invalid sequence of operations in the capture region");
    return op_operand(first, SLOT_x) == op_operand(second, SLOT_x) ||
           error_at_op(context, first, "%s in second operation",
                       updates_first ? "updated variable in atomic.update must be captured"
                                     : "captured variable in atomic.read must be updated");
}
