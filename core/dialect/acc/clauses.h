/* The clauses that may follow `device_type`. Each is a list of groups of values, with a device type
 * for each group, and a list of the device types for which it is a bare keyword. `none` stands for
 * a clause that came before any `device_type`. */
#pragma once

#include "core/ir/op.h"

/* A slot that a clause does not have is SLOT_NONE. */
typedef struct DeviceClause {
    const char *name;
    SlotName values;   /* operands, or an array attribute */
    SlotName devices;  /* one for each group */
    SlotName segments; /* the groups' sizes; without it each is one value */
    SlotName keyword;
    SlotName group_marks; /* `wait`: whether a group starts with a device number */
    SlotName value_marks; /* `gang`: whether a value is num, dim or static */
} DeviceClause;

extern const DeviceClause device_clauses[]; /* ended by one with no name */

/* The clause whose values, or failing that whose keyword, is in this slot. */
const DeviceClause *device_clause_of(SlotName slot);

static inline bool op_has_clause(const Op *op, const DeviceClause *clause)
{
    return slot_index(op->info, clause->values ? clause->values : clause->keyword) >= 0;
}

/* In the order of acc.device_type, and ended by NULL: the choices of a pass's option. */
extern const char *const device_type_names[];

/* A bit for each device type in an array attribute, which may be NULL. */
unsigned device_set(const Attr *devices);

/* The device types for which the op has the clause, with values or without. */
unsigned clause_devices(const Op *op, const DeviceClause *clause);

Attr *device_type_attr(Context *context, int64_t device);
/* The array `[none]`. */
Attr *default_device_only(Context *context);

static inline uint32_t clause_group_size(const Op *op, const DeviceClause *clause, uint32_t group)
{
    return clause->segments ? (uint32_t)op_attr(op, clause->segments)->ints[group] : 1;
}

/* The device type of each group of values. */
static inline Attrs clause_groups(const Op *op, const DeviceClause *clause)
{
    bool has_values =
        op_operands(op, clause->values).count || attr_items(op_attr(op, clause->values)).count;
    return attr_items(has_values ? op_attr(op, clause->devices) : NULL);
}
