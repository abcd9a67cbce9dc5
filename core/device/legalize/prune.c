/* Takes out what device code does not need. flang declares each variable, constant and type
 * descriptor that a procedure can see, and an unused one must neither be refused nor enter the key
 * of a device image. */
#include "core/device/legalize/legalizer.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

void erase_unused(Legalizer *legalizer, Op *op)
{
    (void)legalizer;
    bool is_idle = op_only_computes(op) || op_is_load(op) || op_is(op, OP_FIR_ALLOCA) ||
                   str_is(op->info->name, "omp.threadprivate");
    if (!op_is(op, OP_FIR_USE_STMT) && (!is_idle || !op->result_count || op->region_count))
        return;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op->results[i].uses)
            return;
    op_erase(op);
}

/* No other image can need it from this one. */
static bool is_dispensable(const Op *symbol)
{
    if (op_is_function(symbol)) {
        const Attr *linkage = dict_get(symbol->extra, STR("llvm.linkage"));
        return !function_has_body(symbol) || (linkage && linkage->value == LLVM_LINKAGE_INTERNAL);
    }
    if (!op_is(symbol, OP_FIR_GLOBAL))
        return op_is(symbol, OP_FIR_TYPE_INFO);
    const Attr *linkage = op_attr(symbol, SLOT_linkName);
    if (!linkage)
        return !global_has_value(symbol);
    return str_is(linkage->str, "internal") || str_starts_with(linkage->str, STR("linkonce"));
}

void prune_symbols(Legalizer *legalizer)
{
    Block *body = op_region(legalizer->module, 0)->first;
    Map needed = {.arena = legalizer->scratch};
    OpList pending = {0};
    FOR_EACH_OP (op, body)
        if (!is_dispensable(op))
            VEC_PUSH(legalizer->scratch, &pending, op);
    while (pending.count) {
        Op *user = pending.items[--pending.count];
        FOR_EACH_NESTED_OP (op, user) {
            Op *symbol = symbol_used_by(legalizer->context, op);
            if (symbol && is_dispensable(symbol) && !map_get(&needed, symbol)) {
                map_put(&needed, symbol, symbol);
                VEC_PUSH(legalizer->scratch, &pending, symbol);
            }
        }
    }
    FOR_EACH_OP (op, body)
        if (is_dispensable(op) && !map_get(&needed, op))
            op_erase(op);
}
