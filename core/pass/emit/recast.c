#include "core/pass/emit/recast.h"

Op *build_like(Builder *builder, OpCode code, const Op *model, Types results)
{
    OpDraft draft = op_draft(code);
    const OpInfo *info = draft.info;
    draft.results = results;
    for (int slot = 0; slot < info->first_result; slot++)
        draft.operands[slot] =
            values_of(&builder->context->arena, op_operands(model, info->slot_names[slot]));
    Op *op = build_draft(builder, &draft);
    for (int slot = info->first_attr; slot < info->first_region; slot++) {
        Attr *attr = op_attr(model, info->slot_names[slot]);
        if (attr)
            op_set_attr(op, info->slot_names[slot], attr);
    }
    return op;
}
