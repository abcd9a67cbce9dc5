#include "core/ir/shape.h"

#include "core/ir/report.h"

/* For slots of which at most one varies in size. */
static inline bool check_count(Context *context, const Op *op, int begin, int end, uint32_t count,
                               const char *what)
{
    uint32_t least = 0, most = 0;
    for (int slot = begin; slot < end; slot++) {
        Arity arity = op->info->slots[slot].arity;
        least += arity == ARITY_ONE;
        most = arity == ARITY_MANY || most == UINT32_MAX ? UINT32_MAX : most + 1;
    }
    if (count >= least && count <= most)
        return true;
    return op_error(context, op, "requires %s%u %s, but found %u",
                    least == most   ? ""
                    : count < least ? "at least "
                                    : "at most ",
                    count < least ? least : most, what, count);
}

bool op_check_shape(Context *context, const Op *op)
{
    const OpInfo *info = op->info;
    for (int i = 0; i < info->first_result; i++) {
        const Slot *slot = &info->slots[i];
        uint32_t count = op_operands_at(op, i).count;
        if (count != 1 && slot->arity != ARITY_MANY && (count || slot->arity == ARITY_ONE))
            return op_error(context, op, "requires %s '%.*s' operand, but found %u",
                            slot->arity == ARITY_ONE ? "one" : "at most one", STR_ARGS(slot->name),
                            count);
    }
    for (int i = info->first_attr; i < info->first_region; i++) {
        const Slot *slot = &info->slots[i];
        const Attr *attr = op_attr_at(op, i);
        if (!attr && slot->arity == ARITY_ONE)
            return op_error(context, op, "requires attribute '%.*s'", STR_ARGS(slot->name));
        if (attr && !constraint_accepts_attr(context, slot->constraint, attr))
            return op_error(context, op, "attribute '%.*s' failed to satisfy constraint: %s",
                            STR_ARGS(slot->name), slot->constraint->summary);
    }
    return check_count(context, op, info->first_result, info->first_attr, op->result_count,
                       "results") &&
           check_count(context, op, info->first_region, info->first_successor, op->region_count,
                       "regions") &&
           check_count(context, op, info->first_successor, info->slot_count, op->successor_count,
                       "successors");
}
