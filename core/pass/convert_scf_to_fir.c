/* flang turns FIR's loops and conditions into branches before it does those of scf, and scf.for and
 * scf.if cannot hold branches. So in a function that has FIR they become fir.do_loop and fir.if,
 * which also gives flang's optimizer the loops that it knows. */
#include "core/pass/convert_scf_to_fir.h"

#include "core/pass/emit/scalar.h"
#include "core/pass/passes.h"
#include "core/pass/query/fortran.h"

static void replace_with(Pass *pass, Op *op, Op *replacement)
{
    for (uint32_t i = 0; i < op->region_count; i++) {
        Block *block = op_region(op, i)->first;
        if (!block)
            continue;
        region_take_blocks(op_region(replacement, i), op_region(op, i));
        Op *yield = block->last;
        Builder builder = builder_before(pass->context, yield);
        build_op(&builder, OP_FIR_RESULT, values_of(pass->scratch, op_all_operands(yield)),
                 NO_TYPES);
        op_erase(yield);
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace_uses(op_result(op, i), op_result(replacement, i));
    replacement->extra = op->extra;
    op_erase(op);
}

static Op *build_do_loop(Pass *pass, Builder *builder, Op *loop)
{
    Signedness signedness = op_attr(loop, SLOT_unsignedCmp) ? UNSIGNED : SIGNED;
    Type *index = pass->context->types[TYPE_INDEX];
    Value *limits[3];
    for (int i = 0; i < 3; i++)
        limits[i] = emit_int_cast(builder, loop->operands[i].value, index, signedness);
    limits[1] = emit_offset(builder, limits[1], -1);

    Block *body = op_region(loop, 0)->first;
    Value *counter = block_arg(body, 0);
    if (counter->type != index) {
        Builder inside = builder_at_start(pass->context, body, loop);
        Type *type = counter->type;
        counter->type = index;
        Value *cast = emit_int_cast(&inside, counter, type, signedness);
        value_replace_uses(counter, cast);
        use_set(&cast->def->operands[0], counter);
    }
    OpDraft draft = op_draft(OP_FIR_DO_LOOP);
    draft_operands(&draft, SLOT_lowerBound, (Values){&limits[0], 1});
    draft_operands(&draft, SLOT_upperBound, (Values){&limits[1], 1});
    draft_operands(&draft, SLOT_step, (Values){&limits[2], 1});
    draft_operands(&draft, SLOT_initArgs,
                   values_of(pass->scratch, op_operands(loop, SLOT_initArgs)));
    draft.results = result_types_of(pass->scratch, loop);
    return build_draft(builder, &draft);
}

void use_fir_control_flow(Pass *pass, Op *function)
{
    OpList structured = {0};
    FOR_EACH_NESTED_OP (op, function)
        if (op_is(op, OP_SCF_FOR) || op_is(op, OP_SCF_IF))
            VEC_PUSH(pass->scratch, &structured, op);
    if (!structured.count || !has_fir(function))
        return;
    for (uint32_t i = 0; i < structured.count; i++) {
        Op *op = structured.items[i];
        Builder builder = builder_before(pass->context, op);
        replace_with(pass, op,
                     op_is(op, OP_SCF_FOR)
                         ? build_do_loop(pass, &builder, op)
                         : build_op(&builder, OP_FIR_IF, VALUES(op->operands[0].value),
                                    result_types_of(pass->scratch, op)));
    }
}

static bool run(Pass *pass, Op *function)
{
    use_fir_control_flow(pass, function);
    return true;
}

const PassInfo convert_scf_to_fir = {
    .name = "convert-scf-to-fir",
    .summary = "In functions that have FIR, turn scf.for and scf.if into fir.do_loop and fir.if",
    .scope = PASS_ON_FUNCTION,
    .run = run,
};
