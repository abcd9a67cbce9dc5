#include "core/memory/assignment.h"

#include "core/dialect/hlfir/types.h"

enum {
    MAX_COMPARED_OPS = 200
};

static bool are_equal(const Value *ours, const Value *theirs, int *budget)
{
    if (ours == theirs)
        return true;
    const Op *op = ours->def, *other = theirs->def;
    if (!values_match(ours, theirs) || !(op_only_computes(op) || op_is_load(op)) || --*budget < 0)
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!are_equal(op->operands[i].value, other->operands[i].value, budget))
            return false;
    return true;
}

bool are_computed_alike(const Value *ours, const Value *theirs)
{
    return are_equal(ours, theirs, &(int){MAX_COMPARED_OPS});
}

/* Two sections with the same triplets are the same or disjoint, whatever their other subscripts. */
static bool are_aligned(const Value *ours, const Value *theirs)
{
    int budget = MAX_COMPARED_OPS;
    const Op *op = ours->def, *other = theirs->def;
    if (are_equal(ours, theirs, &budget))
        return true;
    if (!op_is(op, OP_HLFIR_DESIGNATE) || !values_match(ours, theirs) ||
        op_operand(op, SLOT_substring) ||
        !are_equal(op->operands[0].value, other->operands[0].value, &budget))
        return false;
    const Attr *is_triplet = op_attr(op, SLOT_is_triplet);
    const Use *index = op_operands(op, SLOT_indices).items;
    const Use *other_index = op_operands(other, SLOT_indices).items;
    for (uint32_t i = 0; i < is_triplet->int_count; i++)
        for (int k = 0; k < (is_triplet->ints[i] ? 3 : 1); k++, index++, other_index++)
            if (is_triplet->ints[i] && !are_equal(index->value, other_index->value, &budget))
                return false;
    return true;
}

/* hlfir.designate counts from the lower bounds, so flang adds `bound - 1` to each index. */
bool takes_own_element(const Op *op, const Op *elemental)
{
    const Block *body = op_region(elemental, 0)->first;
    Uses indices = op_operands(op, SLOT_indices);
    if (indices.count != body->args.count || op_attr(op, SLOT_component))
        return false;
    for (uint32_t i = 0; i < indices.count; i++) {
        const Value *index = indices.items[i].value;
        if (op_is(op, OP_HLFIR_DESIGNATE) && op_is(index->def, OP_ARITH_ADDI) &&
            op_is(index->def->operands[1].value->def, OP_ARITH_SUBI))
            index = index->def->operands[0].value;
        if (index != block_arg(body, i))
            return false;
    }
    return true;
}

typedef struct Read {
    Value *entity;
    bool is_in_step; /* at the indices of the element that is being assigned */
} Read;

typedef struct Search {
    Analysis *analysis;
    Value *target;
    Place place;
    VEC(Read) pending;
    Map seen[2];
    AccessList accesses;
} Search;

static void add_read(Search *search, Value *entity, bool is_in_step)
{
    void **seen = map_slot(&search->seen[is_in_step], entity);
    if (!*seen)
        VEC_PUSH(search->analysis->arena, &search->pending, (Read){entity, is_in_step});
    *seen = entity;
}

/* Returns false if the elemental may reach the target in a way that its operands do not show. */
static bool add_reads_of(Search *search, Op *elemental, bool is_in_step)
{
    FOR_EACH_NESTED_OP (op, elemental) {
        FOR_EACH_OPERAND (use, op_all_operands(op)) {
            if (use->value->type->kind != KIND_HLFIR_EXPR)
                continue;
            if (op_is(op, OP_HLFIR_APPLY))
                add_read(search, use->value, is_in_step && takes_own_element(op, elemental));
            else if (!op_only_computes(op))
                add_read(search, use->value, false);
        }
        search->accesses.count = 0;
        op_accesses(search->analysis, op, &search->accesses);
        VEC_FOR_EACH (access, &search->accesses) {
            if (!(access->reads || access->writes) ||
                !places_may_overlap(&search->place, &access->place))
                continue;
            const Op *element = access->address ? access->address->def : NULL;
            if (!is_in_step ||
                !(op_is(element, OP_HLFIR_DESIGNATE) || op_is(element, OP_FIR_ARRAY_COOR)) ||
                hlfir_rank(access->address->type) || !takes_own_element(element, elemental) ||
                !are_aligned(search->target, element->operands[0].value))
                return false;
        }
    }
    return true;
}

static bool is_harmless(Search *search, Read read)
{
    Op *op = read.entity->def;
    if (op_is(op, OP_HLFIR_ELEMENTAL)) /* An ordered one is stored before its first use. */
        return !op_attr(op, SLOT_unordered) || add_reads_of(search, op, read.is_in_step);
    if (op_is(op, OP_HLFIR_AS_EXPR))
        add_read(search, op->operands[0].value, read.is_in_step);
    if (!is_address_type(read.entity->type))
        return true;
    Place place = place_of(search->analysis->context, read.entity);
    return !places_may_overlap(&search->place, &place) ||
           (read.is_in_step && are_aligned(search->target, read.entity));
}

bool assignment_overlaps(Analysis *analysis, Value *target, Value *source)
{
    Search search = {analysis, target, place_of(analysis->context, target),
                     .seen = {{.arena = analysis->arena}, {.arena = analysis->arena}}};
    add_read(&search, source, hlfir_rank(source->type) != 0);
    while (search.pending.count)
        if (!is_harmless(&search, search.pending.items[--search.pending.count]))
            return true;
    return false;
}
