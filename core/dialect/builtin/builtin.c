/* The builtin dialect's checks, and the constraints that all dialects share. */
#include "core/analysis/verify.h"
#include "core/ir/hooks.gen.h"

bool is_int_or_index(const Attr *attr)
{
    return attr->kind == KIND_INTEGER_TYPE || attr->kind == KIND_INDEX_TYPE;
}

bool is_type(const Attr *attr)
{
    return attr_is_type(attr);
}

bool verify_module(Context *context, Op *op)
{
    if (op_region(op, 0)->first->args.count)
        return op_error(context, op, "region should have no arguments");
    for (uint32_t i = 0; op->extra && i < op->extra->count; i += 2) {
        Str name = op->extra->items[i]->str;
        if (!str_contains(name, STR(".")))
            return op_error(
                context, op,
                "can only contain attributes with dialect-prefixed names, found: '%.*s'",
                STR_ARGS(name));
    }
    return true;
}

bool verify_has_results(Context *context, Op *op)
{
    return op->result_count || op_error(context, op, "expected at least one result");
}

/* Each result slot gives its name to its results. */
Str name_after_slots(Context *context, Op *op, uint32_t result, char scratch[OP_MAX_NAME_HINT])
{
    for (int slot = op->info->first_result; slot < op->info->first_attr; slot++) {
        Results results = op_results_at(op, slot);
        if (results.count && results.items == op_result(op, result))
            return op->info->slots[slot].name;
    }
    return (Str){0};
}

/* The op's name without its dialect's. */
Str name_after_op(Context *context, Op *op, uint32_t result, char scratch[OP_MAX_NAME_HINT])
{
    Str name = op->info->name;
    return str_between(name.data + op->info->dialect_size + 1, name.data + name.size);
}
