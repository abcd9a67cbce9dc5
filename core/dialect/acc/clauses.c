#include "core/dialect/acc/clauses.h"

#include "core/ir/hooks.gen.h"
#include "core/ir/report.h"

const DeviceClause device_clauses[] = {
    {"async", SLOT_async_values, SLOT_asyncOperandsDeviceType, .keyword = SLOT_asyncOnly},
    {"wait", SLOT_wait_values, SLOT_waitOperandsDeviceType, SLOT_waitOperandsSegments,
     SLOT_waitOnly, .group_marks = SLOT_hasWaitDevnum},
    {"num_gangs", SLOT_num_gangs, SLOT_numGangsDeviceType, .segments = SLOT_numGangsSegments},
    {"num_workers", SLOT_num_workers, .devices = SLOT_numWorkersDeviceType},
    {"vector_length", SLOT_vector_length, .devices = SLOT_vectorLengthDeviceType},

    {"collapse", SLOT_collapse, .devices = SLOT_collapseDeviceType},
    {"gang", SLOT_gang_values, SLOT_gangOperandsDeviceType, SLOT_gangOperandsSegments, SLOT_gang,
     .value_marks = SLOT_gangOperandsArgType},
    {"worker", SLOT_worker_values, SLOT_workerNumOperandsDeviceType, .keyword = SLOT_worker},
    {"vector", SLOT_vector_values, SLOT_vectorOperandsDeviceType, .keyword = SLOT_vector},
    {"tile", SLOT_tile_values, SLOT_tileOperandsDeviceType, .segments = SLOT_tileOperandsSegments},
    {"seq", .keyword = SLOT_seq},
    {"independent", .keyword = SLOT_independent},
    {"auto", .keyword = SLOT_auto_},

    {"gang", SLOT_gangDim, SLOT_gangDimDeviceType, .keyword = SLOT_gang},
    {"bind", SLOT_bindIdName, .devices = SLOT_bindIdNameDeviceType},
    {"bind", SLOT_bindStrName, .devices = SLOT_bindStrNameDeviceType},
    {0},
};

const char *const device_type_names[] = {"none",      "star",   "default", "host",
                                         "multicore", "nvidia", "radeon",  NULL};

const DeviceClause *device_clause_of(SlotName slot)
{
    const DeviceClause *clause = device_clauses;
    while (clause->name && clause->values != slot)
        clause++;
    if (!clause->name)
        for (clause = device_clauses; clause->keyword != slot;)
            clause++;
    return clause;
}

unsigned device_set(const Attr *devices)
{
    unsigned set = 0;
    for (uint32_t i = 0; devices && i < devices->count; i++)
        set |= 1U << devices->items[i]->value;
    return set;
}

unsigned clause_devices(const Op *op, const DeviceClause *clause)
{
    return device_set(op_attr(op, clause->devices)) | device_set(op_attr(op, clause->keyword));
}

Attr *device_type_attr(Context *context, int64_t device)
{
    return INTERN(context, .kind = KIND_ACC_DEVICE_TYPE, .value = device);
}

Attr *default_device_only(Context *context)
{
    return attr_array(context, ATTRS(device_type_attr(context, ACC_DEVICE_TYPE_NONE)));
}

static uint32_t item_count(const Op *op, SlotName slot)
{
    return op_operands(op, slot).count + attr_items(op_attr(op, slot)).count;
}

static bool verify_segments(Context *context, Op *op, const DeviceClause *clause, uint32_t groups)
{
    enum {
        MAX_GANG_DIMENSIONS = 3
    };
    const Attr *segments = op_attr(op, clause->segments);
    uint32_t segment_count = segments ? segments->int_count : 0;
    int64_t rest = item_count(op, clause->values);
    bool has_groups = groups || !rest;
    for (uint32_t i = 0; i < segment_count; i++) {
        if (clause->values == SLOT_num_gangs && segments->ints[i] > MAX_GANG_DIMENSIONS)
            return op_error(context, op, "num_gangs expects a maximum of %d values per segment",
                            MAX_GANG_DIMENSIONS);
        has_groups &= segments->ints[i] >= 0;
        rest -= segments->ints[i];
    }
    if (rest || !has_groups)
        return op_error(context, op, "%s operand count does not match count in segments",
                        clause->name);
    return groups == segment_count ||
           op_error(context, op, "%s segment count does not match device_type count", clause->name);
}

static bool verify_counts(Context *context, Op *op, const DeviceClause *clause)
{
    uint32_t values = item_count(op, clause->values), groups = item_count(op, clause->devices);
    if (clause->values == SLOT_collapse && values && !op_attr(op, clause->devices))
        return op_error(context, op,
                        "collapse device_type attr must be define when collapse attr is present");
    if (clause->value_marks && values && item_count(op, clause->value_marks) != values)
        return op_error(context, op, "gangOperandsArgType attribute %s",
                        op_attr(op, clause->value_marks)
                            ? "count must match gangOperands count"
                            : "must be defined when gang operands are present");
    if (clause->segments)
        return verify_segments(context, op, clause, groups);
    return !values || values == groups ||
           op_error(context, op, "%s %s count must match %s device_type count", clause->name,
                    op_attr(op, clause->values) ? "attribute" : "operands", clause->name);
}

bool verify_device_clauses(Context *context, Op *op)
{
    /* Most ops have none, and a data entry op can have only the first. */
    bool only_async = op_has(op, TRAIT_ACC_ENTRY) || op_has(op, TRAIT_ACC_EXIT);
    for (const DeviceClause *clause = device_clauses; clause->name; clause++) {
        if (clause->values && op_has_clause(op, clause) && !verify_counts(context, op, clause))
            return false;
        if (only_async)
            return true;
    }
    if (device_set(op_attr(op, SLOT_asyncOnly)) &
        device_set(op_attr(op, SLOT_asyncOperandsDeviceType)))
        return error_at_op(context, op, "asyncOnly attribute cannot appear with asyncOperand");
    if (device_set(op_attr(op, SLOT_waitOnly)) &
        device_set(op_attr(op, SLOT_waitOperandsDeviceType)))
        return error_at_op(context, op, "wait attribute cannot appear with waitOperands");
    return true;
}
