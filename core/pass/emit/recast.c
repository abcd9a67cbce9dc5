#include "core/pass/emit/recast.h"

#include "core/dialect/acc/clauses.h"
#include "core/pass/emit/scalar.h"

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

void give_one_thread(Context *context, Op *parallel)
{
    static const SlotName sizes[] = {SLOT_num_gangs, SLOT_num_workers, SLOT_vector_length};
    Builder builder = builder_before(context, parallel);
    Value *one = emit_int(&builder, context->types[TYPE_I32], 1);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        op_set_operands(context, parallel, sizes[i], VALUES(one));
        op_set_attr(parallel, device_clause_of(sizes[i])->devices, default_device_only(context));
    }
    op_set_attr(parallel, SLOT_numGangsSegments,
                attr_dense_array(context, one->type, (int64_t[]){1}, 1));
}
