/* Makes the code in a construct use the results of its clauses instead of their variables, or the
 * reverse.
 *
 * Rewriting each construct's variables in turn would visit a variable's uses once for every
 * construct that names it. So one walk keeps, for each value, the stack of constructs around that
 * replace it, and looks at each use once. The result is that of rewriting inner constructs first.
 */
#include "core/analysis/dominance.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/passes.h"

enum {
    OPTION_HOST_TO_DEVICE,
    OPTION_DATA_CONSTRUCTS
};

typedef struct Replacement {
    Value *to;
    Op *construct;
    uint64_t rank;            /* the higher one applies first */
    struct Replacement *next; /* of the same value, by falling rank */
} Replacement;

typedef struct Legalizer {
    Pass *pass;
    Map scoped;   /* a value, to its replacements by the constructs around */
    Map declared; /* a value, to its replacements between acc.declare_enter and acc.declare_exit */
    VEC(Value *) replaced;
    /* Made at the end: a construct replaces the variable that its clause had at first. */
    VEC(struct Change {
        Use *use;
        Value *value;
    })
    changes;
    Dominance before, after;
    uint32_t depth, compute_depth;
} Legalizer;

static void add_clause(Legalizer *legalizer, Map *map, Op *construct, Op *entry, uint64_t rank)
{
    Arena *scratch = legalizer->pass->scratch;
    bool forward = legalizer->pass->options[OPTION_HOST_TO_DEVICE];
    Value *host = acc_entry_var(entry), *device = op_result(entry, 0),
          *from = forward ? host : device;
    Replacement *replacement = NEW(scratch, Replacement);
    *replacement = (Replacement){forward ? device : host, construct, rank, map_get(map, from)};
    map_put(map, from, replacement);
    if (map == &legalizer->scoped)
        VEC_PUSH(scratch, &legalizer->replaced, from);
}

/* Pushes the clauses last to first, since the first that names a variable wins. */
static void add_clauses(Legalizer *legalizer, Map *map, Op *construct)
{
    static const SlotName last_to_first[] = {SLOT_firstprivates, SLOT_privates, SLOT_reductions,
                                             SLOT_data};
    uint64_t rank = (uint64_t)legalizer->depth << 32;
    for (size_t i = 0; i < COUNT_OF(last_to_first); i++) {
        Uses uses = op_operands(construct, last_to_first[i]);
        while (uses.count) {
            Op *entry = uses.items[--uses.count].value->def;
            if (op_has(entry, TRAIT_ACC_ENTRY) &&
                acc_entry_var(entry)->type == op_result(entry, 0)->type)
                add_clause(legalizer, map, construct, entry, rank++);
        }
    }
}

/* Keeps the chains short when a variable is declared again and again. */
static void retire_declaration(Legalizer *legalizer, const Op *exit)
{
    const Value *token = op_operand(exit, SLOT_token);
    if (!token || !op_is(token->def, OP_ACC_DECLARE_ENTER) || token->uses->next ||
        token->def->block != exit->block)
        return;
    FOR_EACH_OPERAND (use, op_operands(token->def, SLOT_data)) {
        const Value *from = legalizer->pass->options[OPTION_HOST_TO_DEVICE]
                                ? acc_entry_var(use->value->def)
                                : use->value;
        const Replacement *latest = map_get(&legalizer->declared, from);
        if (latest && latest->construct == token->def)
            map_put(&legalizer->declared, from, latest->next);
    }
}

static bool is_between(Legalizer *legalizer, Op *enter, Op *user)
{
    if (!op_dominates(&legalizer->before, enter, user))
        return false;
    FOR_EACH_USE (use, op_result(enter, 0))
        if (op_is(use->op, OP_ACC_DECLARE_EXIT) && op_dominates(&legalizer->after, use->op, user))
            return true;
    return false;
}

static Value *apply_declared(Legalizer *legalizer, Value *value, Op *user)
{
    /* The chain runs from the latest declaration to the earliest, which applies first. */
    Value *result = value;
    for (const Replacement *each = map_get(&legalizer->declared, value); each; each = each->next)
        if (is_between(legalizer, each->construct, user))
            result = each->to;
    return result;
}

static Value *apply_scoped(Legalizer *legalizer, Value *value)
{
    uint64_t below = UINT64_MAX;
    for (const Replacement *each = map_get(&legalizer->scoped, value); each;) {
        /* The host code of a data construct keeps the host's variables; that of host_data does not.
         */
        bool needs_device_code =
            op_is(each->construct, OP_ACC_DATA) || op_is(each->construct, OP_ACC_DECLARE);
        if (each->rank >= below || (needs_device_code && !legalizer->compute_depth)) {
            each = each->next;
            continue;
        }
        value = each->to;
        below = each->rank;
        each = map_get(&legalizer->scoped, value);
    }
    return value;
}

static bool replaces_inside(const Legalizer *legalizer, const Op *op)
{
    if (op_has(op, TRAIT_ACC_COMPUTE) || op_is(op, OP_ACC_LOOP))
        return true;
    return op_has(op, TRAIT_ACC_DATA_REGION) && !op_is(op, OP_ACC_KERNEL_ENVIRONMENT) &&
           legalizer->pass->options[OPTION_DATA_CONSTRUCTS];
}

static void plan_operands(Legalizer *legalizer, Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        Value *value =
            legalizer->compute_depth ? apply_declared(legalizer, use->value, op) : use->value;
        value = apply_scoped(legalizer, value);
        if (value != use->value)
            VEC_PUSH(legalizer->pass->scratch, &legalizer->changes, (struct Change){use, value});
    }
}

static void visit(Legalizer *legalizer, Op *op)
{
    if (legalizer->replaced.count || legalizer->compute_depth)
        plan_operands(legalizer, op);
    if (op_is(op, OP_ACC_DECLARE_ENTER))
        add_clauses(legalizer, &legalizer->declared, op);
    if (op_is(op, OP_ACC_DECLARE_EXIT))
        retire_declaration(legalizer, op);
    uint32_t outer = legalizer->replaced.count;
    bool compute = op_has(op, TRAIT_ACC_COMPUTE);
    legalizer->depth++;
    legalizer->compute_depth += compute;
    if (op->region_count && replaces_inside(legalizer, op))
        add_clauses(legalizer, &legalizer->scoped, op);
    FOR_EACH_REGION (region, op)
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (child, block)
                visit(legalizer, child);
    while (legalizer->replaced.count > outer) {
        void **chain =
            map_slot(&legalizer->scoped, legalizer->replaced.items[--legalizer->replaced.count]);
        *chain = ((Replacement *)*chain)->next;
    }
    legalizer->compute_depth -= compute;
    legalizer->depth--;
}

static bool run(Pass *pass, Op *function)
{
    Legalizer legalizer = {.pass = pass,
                           .scoped = {.arena = pass->scratch},
                           .declared = {.arena = pass->scratch},
                           .before = dominance_of(pass->scratch),
                           .after = post_dominance_of(pass->scratch)};
    visit(&legalizer, function);
    VEC_FOR_EACH (change, &legalizer.changes)
        use_set(change->use, change->value);
    return true;
}

const PassInfo openacc_legalize_data_values = {
    .name = "openacc-legalize-data-values",
    .summary = "Make the code in constructs use the results of their data clauses",
    .scope = PASS_ON_FUNCTION,
    .run = run,
    .options = {{"host-to-device", "Replace variables with clause results; if false, the reverse",
                 pass_flag_choices, true},
                {"apply-to-acc-data-construct",
                 "Also apply the clauses of data, declare and host_data constructs",
                 pass_flag_choices, true}},
};
