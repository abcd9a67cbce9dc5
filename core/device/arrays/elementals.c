/* Computes each hlfir.elemental where its elements are read, or else once into a temporary. Those
 * in a FORALL, or in a WHERE that is not unfolded, are left to flang, which evaluates them under
 * the mask. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/device/arrays/records.h"

/* NULL unless one hlfir.apply is all that reads the elemental. */
static Op *sole_reader(Op *elemental)
{
    Op *reader = NULL;
    FOR_EACH_USE (use, op_result(elemental, 0)) {
        if (op_is(use->op, OP_HLFIR_DESTROY))
            continue;
        if (reader || !op_is(use->op, OP_HLFIR_APPLY))
            return NULL;
        reader = use->op;
    }
    return reader;
}

/* A callee may change the variable that it gets for a VALUE argument. */
static bool is_passed_on(const Value *element)
{
    FOR_EACH_USE (use, element)
        if (op_is(use->op, OP_HLFIR_ASSOCIATE))
            return true;
    return false;
}

Value *emit_inlined(Expander *expander, Builder *builder, Op *elemental, Uses indices)
{
    const Block *body = op_region(elemental, 0)->first;
    Map copies = {.arena = expander->scratch};
    for (uint32_t i = 0; i < indices.count; i++)
        map_put(&copies, block_arg(body, i), indices.items[i].value);
    for (Op *op = body->first; op != body->last; op = op->next)
        build_clone(builder, op, &copies);
    return value_copy(&copies, body->last->operands[0].value);
}

static void move_into_reader(Expander *expander, Op *elemental, Op *apply)
{
    Builder builder = builder_before(expander->context, apply);
    Value *element = emit_inlined(expander, &builder, elemental, op_operands(apply, SLOT_indices));
    Type *type = op_result(apply, 0)->type;
    if (type->kind != KIND_HLFIR_EXPR) {
        element = emit_element_as(&builder, element, NULL, type);
    } else if (is_address_type(element->type)) {
        if (is_passed_on(op_result(apply, 0)))
            element = emit_evaluation(expander, &builder, element);
        element = emit_borrow(&builder, element, type);
    } else if (op_is(element->def, OP_HLFIR_AS_EXPR) && !is_borrowed(element->def) &&
               element->def->block == apply->block) {
        builder.before = apply->block->last;
        build_op(&builder, OP_HLFIR_DESTROY, VALUES(element), NO_TYPES);
    }
    replace_op(apply, element);
}

static bool is_well_formed(Op *elemental)
{
    const Block *body = op_region(elemental, 0)->first;
    uint32_t rank = hlfir_rank(op_result(elemental, 0)->type);
    FOR_EACH_USE (use, op_result(elemental, 0))
        if (op_is(use->op, OP_HLFIR_APPLY) && op_operands(use->op, SLOT_indices).count != rank)
            return false;
    return rank && body->args.count == rank && op_is(body->last, OP_HLFIR_YIELD_ELEMENT) &&
           !hlfir_rank(body->last->operands[0].value->type);
}

void evaluate_elemental(Expander *expander, Op *op)
{
    if (!op_is(op, OP_HLFIR_ELEMENTAL) || op_enclosing(op, TRAIT_HLFIR_STATEMENT))
        return;
    Value *expression = op_result(op, 0);
    if (hlfir_is_polymorphic(expression->type) || owns_memory(expander, expression->type->type))
        return; /* the legalizer refuses what is left */
    if (!is_well_formed(op)) {
        give_up(expander, "an 'hlfir.elemental' whose indices do not match its rank");
        return;
    }
    if (!sole_reader(op) || !op_attr(op, SLOT_unordered)) {
        Use *others = expression->uses;
        Builder builder = builder_after(expander->context, op);
        Value *stored = emit_borrow(&builder, emit_evaluation(expander, &builder, expression),
                                    expression->type);
        for (Use *next; others; others = next) {
            next = others->next;
            use_set(others, stored);
        }
    }
    Op *reader = sole_reader(op);
    if (!reader)
        return;
    move_into_reader(expander, op, reader);
    FOR_EACH_USE (use, expression)
        op_erase(use->op);
    op_erase(op);
}
