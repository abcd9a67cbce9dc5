/* flang works out the bounds of each array anew, so a(n, m) and b(n, m) have four extents. A kernel
 * that gets two can find an element of both arrays with one sum. */
#include "core/device/outline/outline.h"
#include "core/ir/builder.h"
#include "core/pass/query/fortran.h"

static bool leaves_memory(const Op *op)
{
    return op_only_computes(op) || op_is_load(op) || op_is_declare(op) ||
           op_has(op, TRAIT_ALLOCATES) || op_is(op, OP_FIR_DUMMY_SCOPE) ||
           (op_has(op, TRAIT_PURE) && !op->region_count);
}

static bool is_comparable(const Op *op)
{
    if (op->result_count != 1 || op->operand_count > 3 || op->region_count)
        return false;
    uint32_t kind = op->results[0].type->kind;
    return (kind == KIND_INTEGER_TYPE || kind == KIND_INDEX_TYPE) &&
           (op_is_load(op) || op_is(op, OP_FIR_CONVERT) ||
            (op_in_dialect(op, DIALECT_ARITH) && op_only_computes(op)));
}

void find_equal_sizes(Arena *arena, const Block *block, Map *firsts)
{
    Map seen = {.arena = arena};
    const Op *last_change = NULL;
    FOR_EACH_OP (op, block) {
        if (!leaves_memory(op))
            last_change = op;
        if (!is_comparable(op))
            continue;
        size_t attrs = (size_t)(op->info->first_region - op->info->first_attr), count = 0;
        const void **key = NEW_ARRAY(arena, const void *, 3 + op->operand_count + attrs);
        key[count++] = op->info;
        key[count++] = op->results[0].type;
        key[count++] = op_is_load(op) ? last_change : NULL;
        FOR_EACH_OPERAND (use, op_all_operands(op))
            key[count++] = value_copy(firsts, use->value);
        for (size_t i = 0; i < attrs; i++)
            key[count++] = op_attr_array(op)[i];
        void **first = map_str_slot(&seen, (Str){(const char *)key, count * sizeof *key});
        if (*first)
            map_put(firsts, op_result(op, 0), *first);
        else
            *first = op_result(op, 0);
    }
}
