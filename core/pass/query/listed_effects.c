#include "core/pass/query/listed_effects.h"

#include "core/pass/query/fortran.h"

bool op_has_listed_effects(const Op *op)
{
    const uint64_t known = 1ULL << TRAIT_PURE | 1ULL << TRAIT_COMPUTES | 1ULL << TRAIT_INERT |
                           1ULL << TRAIT_ONLY_READS | 1ULL << TRAIT_ALLOCATES;
    return op->info->traits & known || op->info->reads || op->info->writes ||
           (op_has(op, TRAIT_TERMINATOR) && !op_is(op, OP_LLVM_INVOKE));
}

unsigned listed_effect(const Use *use)
{
    const Op *op = use->op;
    const OpInfo *info = op->info;
    if (op_has(op, TRAIT_ONLY_READS))
        return op_is(op, OP_HLFIR_YIELD) && yields_target(op) ? EFFECT_ANY : EFFECT_READ;
    if (!info->reads && !info->writes)
        return op_has_listed_effects(op) ? 0 : EFFECT_ANY;
    SlotSet slot = slot_bit(slot_index(info, use_slot(use)));
    unsigned effect = info->reads & slot ? EFFECT_READ : 0;
    if (info->writes & slot)
        effect |= effect ? EFFECT_WRITE : EFFECT_WRITE | EFFECT_DEFINE;
    bool is_atomic = info->atomic & slot || op_attr_value(op, SLOT_ordering);
    return effect && is_atomic ? effect | EFFECT_ATOMIC : effect;
}
