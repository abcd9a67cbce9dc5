#include "core/ir/shape.h"

#include "core/ir/report.h"

static bool wrong_count(Context *context, const Op *op, CountRange range, uint32_t count,
                        const char *what)
{
    bool few = count < range.least;
    return op_error(context, op, "requires %s%u %s, but found %u",
                    range.least == range.most ? ""
                    : few                     ? "at least "
                                              : "at most ",
                    few ? range.least : range.most, what, count);
}

static inline bool check_count(Context *context, const Op *op, CountRange range, uint32_t count,
                               const char *what)
{
    return (count >= range.least && count <= range.most) ||
           wrong_count(context, op, range, count, what);
}

bool op_check_shape(Context *context, const Op *op)
{
    const OpInfo *info = op->info;
    const uint32_t *ends = op_operand_ends(op);
    for (uint32_t i = 0, begin = 0; i < info->first_result; begin = ends[i++]) {
        const Slot *slot = &info->slots[i];
        uint32_t count = ends[i] - begin;
        if (count != 1 && slot->arity != ARITY_MANY && (count || slot->arity == ARITY_ONE))
            return op_error(context, op, "requires %s '%.*s' operand, but found %u",
                            slot->arity == ARITY_ONE ? "one" : "at most one", STR_ARGS(slot->name),
                            count);
    }
    Attr *const *attr = op_attr_array(op);
    for (int i = info->first_attr; i < info->first_region; i++, attr++) {
        const Slot *slot = &info->slots[i];
        if (!*attr && slot->arity == ARITY_ONE)
            return op_error(context, op, "requires attribute '%.*s'", STR_ARGS(slot->name));
        if (*attr && !constraint_accepts_attr(context, slot->constraint, *attr))
            return op_error(context, op, "attribute '%.*s' failed to satisfy constraint: %s",
                            STR_ARGS(slot->name), slot->constraint->summary);
    }
    return check_count(context, op, info->results, op->result_count, "results") &&
           check_count(context, op, info->regions, op->region_count, "regions") &&
           check_count(context, op, info->successors, op->successor_count, "successors");
}
