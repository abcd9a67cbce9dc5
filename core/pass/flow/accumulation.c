/* Follows the value that is loaded from the variable. It must go through one operator, which may
 * be applied several times, to a store of the same variable and nowhere else. */
#include "core/pass/flow/accumulation.h"

#include "core/dialect/acc/acc.h"
#include "core/pass/emit/reduction.h"

enum {
    MOST_STEPS = 64,
    PASSES_ON = -1, /* in place of an operator: the op changes nothing */
};

static const Use *only_use(const Value *value)
{
    return value->uses && !value->uses->next ? value->uses : NULL;
}

static bool is_truth(const Type *type)
{
    return type->kind == KIND_FIR_LOGICAL ||
           (type->kind == KIND_INTEGER_TYPE && type_bit_width(type) == 1);
}

/* A change of precision only rounds, as a reduction's order does. */
static bool keeps_meaning(const Type *from, const Type *to)
{
    if (from->kind == KIND_FLOAT_TYPE || from->kind == KIND_COMPLEX_TYPE)
        return to->kind == from->kind;
    return is_truth(from) && is_truth(to);
}

static int64_t operator_of(const Use *use)
{
    const Op *op = use->op;
    bool logical = is_truth(use->value->type);
    switch (op->info->code) {
    case OP_ARITH_ADDF:
    case OP_ARITH_ADDI:
    case OP_COMPLEX_ADD:
    case OP_FIR_ADDC:
        return ACC_OPERATOR_ADD;
    case OP_ARITH_SUBF:
    case OP_ARITH_SUBI:
    case OP_COMPLEX_SUB:
    case OP_FIR_SUBC:
        return use == op->operands ? ACC_OPERATOR_ADD : ACC_OPERATOR_NONE;
    case OP_ARITH_MULF:
    case OP_ARITH_MULI:
    case OP_COMPLEX_MUL:
    case OP_FIR_MULC:
        return ACC_OPERATOR_MUL;
    case OP_ARITH_MAXNUMF:
    case OP_ARITH_MAXSI:
        return ACC_OPERATOR_MAX;
    case OP_ARITH_MINNUMF:
    case OP_ARITH_MINSI:
        return ACC_OPERATOR_MIN;
    case OP_ARITH_ANDI:
        return logical ? ACC_OPERATOR_LAND : ACC_OPERATOR_IAND;
    case OP_ARITH_ORI:
        return logical ? ACC_OPERATOR_LOR : ACC_OPERATOR_IOR;
    case OP_ARITH_XORI:
        return logical ? ACC_OPERATOR_NEQV : ACC_OPERATOR_XOR;
    case OP_ARITH_CMPI: {
        int64_t predicate = op_attr_value(op, SLOT_predicate);
        return logical && predicate == ARITH_CMPI_PREDICATE_EQ   ? ACC_OPERATOR_EQV
               : logical && predicate == ARITH_CMPI_PREDICATE_NE ? ACC_OPERATOR_NEQV
                                                                 : ACC_OPERATOR_NONE;
    }
    case OP_FIR_CONVERT:
        return keeps_meaning(use->value->type, op->results[0].type) ? PASSES_ON : ACC_OPERATOR_NONE;
    case OP_FIR_NO_REASSOC:
    case OP_HLFIR_NO_REASSOC:
        return PASSES_ON;
    default:
        return ACC_OPERATOR_NONE;
    }
}

/* What comes of choosing `chosen`, an operand of the comparison, when that is true. */
static int64_t extreme_of(const Op *test, const Value *chosen)
{
    int64_t predicate = op_attr_value(test, SLOT_predicate);
    bool greater, less;
    if (op_is(test, OP_ARITH_CMPF)) {
        greater = predicate == ARITH_CMPF_PREDICATE_OGT || predicate == ARITH_CMPF_PREDICATE_OGE;
        less = predicate == ARITH_CMPF_PREDICATE_OLT || predicate == ARITH_CMPF_PREDICATE_OLE;
    } else {
        greater = predicate == ARITH_CMPI_PREDICATE_SGT || predicate == ARITH_CMPI_PREDICATE_SGE;
        less = predicate == ARITH_CMPI_PREDICATE_SLT || predicate == ARITH_CMPI_PREDICATE_SLE;
    }
    if (greater == less)
        return ACC_OPERATOR_NONE;
    return greater == (chosen == test->operands[0].value) ? ACC_OPERATOR_MAX : ACC_OPERATOR_MIN;
}

static bool is_comparison(const Op *op)
{
    return (op_is(op, OP_ARITH_CMPF) || op_is(op, OP_ARITH_CMPI)) && only_use(&op->results[0]);
}

/* The select of `max(value, other)` or `min`, if the value has no other use. */
static Op *choice_of(const Value *value)
{
    const Use *first = value->uses, *second = first ? first->next : NULL;
    if (!second || second->next)
        return NULL;
    Op *select = op_is(first->op, OP_ARITH_SELECT) ? first->op : second->op;
    const Op *test = select == first->op ? second->op : first->op;
    if (!op_is(select, OP_ARITH_SELECT) || !is_comparison(test) ||
        select->operands[0].value->def != test)
        return NULL;
    const Value *a = test->operands[0].value, *b = test->operands[1].value;
    const Value *c = select->operands[1].value, *d = select->operands[2].value;
    return (a == c && b == d) || (a == d && b == c) ? select : NULL;
}

/* The operator that leads from the value to the first operand of `end`. */
static int64_t chain_operator(const Value *value, const Op *end)
{
    int64_t found = ACC_OPERATOR_NONE;
    for (int step = 0; step < MOST_STEPS; step++) {
        const Use *use = only_use(value);
        if (use == end->operands)
            return found;
        const Op *choice = choice_of(value);
        int64_t next = choice
                           ? extreme_of(choice->operands[0].value->def, choice->operands[1].value)
                       : use ? operator_of(use)
                             : ACC_OPERATOR_NONE;
        if (next == ACC_OPERATOR_NONE || (next != PASSES_ON && found && next != found))
            break;
        found = next == PASSES_ON ? found : next;
        value = &(choice ? choice : use->op)->results[0];
    }
    return ACC_OPERATOR_NONE;
}

bool atomic_update_commutes(const Op *op)
{
    if (!op_is(op, OP_ACC_ATOMIC_UPDATE) || op_is(op_parent(op), OP_ACC_ATOMIC_CAPTURE))
        return false;
    const Block *body = op_region(op, 0)->first;
    return chain_operator(block_arg(body, 0), body->last) != ACC_OPERATOR_NONE;
}

/* `if (x > variable) variable = x` */

static bool nothing_written_between(Analysis *analysis, const Op *first, Op *last)
{
    Op *op = last->prev;
    for (int step = 0; op && op != first; op = op->prev)
        if (++step > MOST_STEPS || !op_only_reads(analysis, op))
            return false;
    return op;
}

/* `before` is computed for the condition, and `inside` in the `if`. */
static bool is_same_value(Analysis *analysis, const Value *before, const Value *inside, Op *branch,
                          int *steps)
{
    const Op *a = before->def, *b = inside->def;
    if (before == inside)
        return true;
    if (--*steps < 0 || !values_match(before, inside))
        return false;
    if (op_is_load(a) ? !op_contains(branch, b) || !nothing_written_between(analysis, a, branch)
                      : !op_only_computes(a))
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!is_same_value(analysis, a->operands[i].value, b->operands[i].value, branch, steps))
            return false;
    return true;
}

static int64_t guarded_operator(Analysis *analysis, const Op *load, Op *store)
{
    const Use *use = only_use(&load->results[0]);
    Op *branch = op_parent(store);
    if (!use || !is_comparison(use->op) || use->op->results[0].uses->op != branch ||
        !(op_is(branch, OP_FIR_IF) || op_is(branch, OP_SCF_IF)) || op_region(branch, 1)->first ||
        branch->block != load->block || store->next != store->block->last)
        return ACC_OPERATOR_NONE;
    for (const Op *op = store->prev; op; op = op->prev)
        if (!op_is_load(op) && !op_only_computes(op))
            return ACC_OPERATOR_NONE;
    const Value *rival = use->op->operands[use == use->op->operands].value;
    return is_same_value(analysis, rival, stored_scalar(store), branch, &(int){MOST_STEPS})
               ? extreme_of(use->op, rival)
               : ACC_OPERATOR_NONE;
}

int64_t clause_operator(Context *context, Op *entry)
{
    return op_is(entry, OP_ACC_REDUCTION)
               ? op_attr_value(acc_entry_recipe(context, entry), SLOT_reductionOperator)
               : ACC_OPERATOR_NONE;
}

int64_t reduction_operator(Analysis *analysis, const Scalar *scalar)
{
    int64_t found = ACC_OPERATOR_NONE;
    for (uint32_t i = 0; i < scalar->uses.count; i++) {
        const Op *first = scalar->uses.items[i].op;
        Op *store = i + 1 < scalar->uses.count ? scalar->uses.items[i + 1].op : NULL;
        int64_t next = ACC_OPERATOR_NONE;
        if (scalar->uses.items[i].reduction) {
            next = clause_operator(analysis->context, scalar->uses.items[i].reduction);
        } else if (op_is_load(first) && store && stored_scalar(store)) {
            next = first->block == store->block ? chain_operator(&first->results[0], store)
                                                : guarded_operator(analysis, first, store);
            i++;
        }
        if (!next || (found && next != found))
            return ACC_OPERATOR_NONE;
        found = next;
    }
    return reduction_is_defined(found, scalar->place.variable->type->type) ? found
                                                                           : ACC_OPERATOR_NONE;
}

const char *operator_text(int64_t combiner)
{
    static const char *const texts[] = {
        [ACC_OPERATOR_ADD] = "+",      [ACC_OPERATOR_MUL] = "*",     [ACC_OPERATOR_MAX] = "max",
        [ACC_OPERATOR_MIN] = "min",    [ACC_OPERATOR_IAND] = "iand", [ACC_OPERATOR_IOR] = "ior",
        [ACC_OPERATOR_XOR] = "ieor",   [ACC_OPERATOR_EQV] = ".eqv.", [ACC_OPERATOR_NEQV] = ".neqv.",
        [ACC_OPERATOR_LAND] = ".and.", [ACC_OPERATOR_LOR] = ".or."};
    return texts[combiner];
}
