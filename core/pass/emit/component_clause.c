#include "core/pass/emit/component_clause.h"

#include "core/dialect/acc/acc.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"

enum {
    MOST_OPS = 64 /* of a designator */
};

/* The ops that work out a component's address from variables, each after its operands. */
typedef struct Designator {
    const ComponentClauses *clauses;
    OpList ops;
    Map seen;
    bool may_move;
} Designator;

static void survey(Context *context, ComponentClauses *clauses, Op *construct)
{
    if (!clauses->analysis.context)
        clauses->analysis = analysis_in(context, clauses->scratch);
    clauses->construct = construct;
    clauses->effects = effects_of(&clauses->analysis, construct, false);
    clauses->copied = (Map){.arena = clauses->scratch};
    for (Op *op = construct; op; op = op_walk_next(op, construct))
        FOR_EACH_OPERAND (use, op_all_operands(op)) {
            const Op *declare =
                acc_is_private_entry(use->value->def) ? declaration_of(use->value) : NULL;
            if (declare &&
                (op_is(op, OP_ACC_LOOP) ||
                 (op == construct && effects_may_change(context, &clauses->effects, use->value))))
                map_put(&clauses->copied, op_attr(declare, SLOT_uniq_name), op);
        }
}

/* Only the construct's own code can change a descriptor that the host has mapped. */
static bool may_change(const ComponentClauses *clauses, Op *op)
{
    if (op_is_declare(op))
        return map_get(&clauses->copied, op_attr(op, SLOT_uniq_name));
    if (!op_is(op, OP_FIR_LOAD))
        return false;
    Place place = loaded_place(clauses->analysis.context, op);
    place.is_reachable &= !is_address_type(op->results[0].type);
    return effects_may_write(&clauses->effects, &place);
}

static bool trace(Designator *designator, Value *value)
{
    const ComponentClauses *clauses = designator->clauses;
    Op *op = value->def;
    designator->may_move |= may_change(clauses, op);
    if (!op || op->region_count || !(op_has(op, TRAIT_PURE) || op_is(op, OP_FIR_LOAD)) ||
        map_get(&designator->seen, op))
        return true;
    map_put(&designator->seen, op, op);
    if (designator->seen.count > MOST_OPS)
        return false;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!trace(designator, use->value))
            return false;
    VEC_PUSH(clauses->scratch, &designator->ops, op);
    return true;
}

static Op *declare_afresh(Builder builder, const Designator *designator, Op *entry, Op *declare)
{
    Map copies = {.arena = designator->clauses->scratch};
    VEC_FOR_EACH (op, &designator->ops)
        build_clone(&builder, *op, &copies);
    map_put(&copies, op_result(entry, 0), value_copy(&copies, acc_entry_var(entry)));
    if (declare->operands[0].value->def != entry)
        build_clone(&builder, declare->operands[0].value->def, &copies);
    return build_clone(&builder, declare, &copies);
}

static void designate_at_each_use(Context *context, const Designator *designator, Op *entry,
                                  Op *declare)
{
    Map fresh = {.arena = designator->clauses->scratch};
    for (uint32_t i = 0; i < declare->result_count; i++)
        FOR_EACH_USE (use, op_result(declare, i)) {
            /* Both halves of an atomic capture must name one address. */
            Op *user =
                op_is(op_parent(use->op), OP_ACC_ATOMIC_CAPTURE) ? op_parent(use->op) : use->op;
            if (!map_get(&fresh, user))
                map_put(&fresh, user,
                        declare_afresh(builder_before(context, user), designator, entry, declare));
            use_set(use, op_result(map_get(&fresh, user), i));
        }
}

/* flang declares the clause's variable at the start of its construct, at most one cast away. */
static Op *find_redeclaration(const Op *entry)
{
    FOR_EACH_USE (use, &entry->results[0]) {
        Op *op = use->op;
        if ((op_is(op, OP_FIR_BOX_ADDR) || op_is(op, OP_FIR_CONVERT)) && op->results[0].uses)
            op = op->results[0].uses->op;
        if (op_is_declare(op) && op_parent(op)->block == entry->block && op_is_acc(op_parent(op)))
            return op;
    }
    return NULL;
}

void unbind_moving_component(Context *context, ComponentClauses *clauses, Op *entry)
{
    Value *variable = acc_entry_var(entry);
    if (!selected_component(variable->def) || acc_is_private_entry(entry) ||
        op_is(entry, OP_ACC_USE_DEVICE) || variable->type != entry->results[0].type)
        return;
    Op *declare = find_redeclaration(entry);
    if (!declare)
        return;
    if (clauses->construct != op_parent(declare))
        survey(context, clauses, op_parent(declare));
    Designator designator = {clauses, .seen = {.arena = clauses->scratch}};
    if (trace(&designator, variable) && designator.may_move)
        designate_at_each_use(context, &designator, entry, declare);
}
