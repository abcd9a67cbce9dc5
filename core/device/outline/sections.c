/* A private, firstprivate or reduction clause on a section makes a copy of only that: the other
 * elements are still the original's. On the host that is done in place. Threads have whole copies,
 * so each element's address is chosen between the copy and the original by its subscripts.
 *
 * Where the section is one of a component, flang's code names the record and never the clause. */
#include <assert.h>

#include "core/device/outline/outline.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"

enum {
    MOST_COMPARED = 64
};

typedef struct PrivateSection {
    Context *context;
    Arena *scratch;
    Op *construct, *entry;
    Variable variable;
    Value *mapped;      /* see mapped_beside */
    OpList subscripted; /* hlfir.designate ops */
    Op *whole_use;      /* one that needs all of the array, if there is any */
} PrivateSection;

/* The value under declarations and clauses. */
static Value *source_of(Value *value)
{
    for (int step = 0; step < MAX_STORAGE_STEPS; step++) {
        Value *next =
            acc_is_private_entry(value->def) ? acc_entry_var(value->def) : storage_alias(value);
        if (!next)
            break;
        value = next;
    }
    return value;
}

/* Whether the source spells both the same way. */
static bool reads_alike(Value *a, Value *b, int *steps_left)
{
    a = source_of(a);
    b = source_of(b);
    const Op *x = a->def, *y = b->def;
    if (a == b || --*steps_left < 0 || !values_match(a, b) ||
        !(op_only_computes(x) || op_is_load(x)))
        return a == b;
    for (uint32_t i = 0; i < x->operand_count; i++)
        if (!reads_alike(x->operands[i].value, y->operands[i].value, steps_left))
            return false;
    return true;
}

/* Of two clauses on one array, the code names only one. Each in turn takes its elements, from that
 * or from the original that the one before left. */
static bool is_pending_sibling(const PrivateSection *section, const Op *op)
{
    assert(section->construct);
    bool is_later = false;
    FOR_EACH_OPERAND (use, op_all_operands(section->construct)) {
        if (use->value->def == op)
            return is_later;
        is_later |= use->value->def == section->entry;
    }
    return false;
}

static void find_subscripted(PrivateSection *section, Value *array)
{
    FOR_EACH_USE (use, array) {
        Op *op = use->op;
        if ((acc_is_private_entry(op) && is_pending_sibling(section, op)) ||
            (op_is(op, OP_FIR_CONVERT) && op->block == section->entry->block))
            find_subscripted(section, op_result(op, 0));
        if (op == section->construct || !op_contains(section->construct, op))
            continue;
        bool is_alias = op_is_declare(op) || op_is(op, OP_FIR_BOX_ADDR) ||
                        op_is(op, OP_FIR_CONVERT) ||
                        (op_is(op, OP_FIR_LOAD) && fir_is_box(op->results[0].type));
        if (op_is(op, OP_HLFIR_DESIGNATE) && !op_attr(op, SLOT_component))
            VEC_PUSH(section->scratch, &section->subscripted, op);
        else if (!is_alias && !op_is(op, OP_FIR_BOX_DIMS) && is_address_type(array->type))
            section->whole_use = op;
        for (uint32_t i = 0; is_alias && i < op->result_count; i++)
            if (is_address_type(op->results[i].type))
                find_subscripted(section, op_result(op, i));
    }
}

static void find_in_record(PrivateSection *section, const Op *component)
{
    FOR_EACH_NESTED_OP (op, section->construct) {
        if (!op_is(op, OP_HLFIR_DESIGNATE) ||
            op_attr(op, SLOT_component) != op_attr(component, SLOT_component) ||
            !reads_alike(op->operands[0].value, component->operands[0].value,
                         &(int){MOST_COMPARED}))
            continue;
        if (selected_component(op))
            find_subscripted(section, op_result(op, 0));
        else
            VEC_PUSH(section->scratch, &section->subscripted, op);
    }
}

/* Where a data clause names the component too, the code has been made to use that clause. */
static void find_in_clauses(PrivateSection *section, const Op *root)
{
    FOR_EACH_OPERAND (use, op_operands(root, SLOT_data))
        if (reads_alike(use->value, acc_entry_var(section->entry), &(int){MOST_COMPARED}))
            find_subscripted(section, use->value);
}

static bool is_element(const Op *designate)
{
    const Attr *triplets = op_attr(designate, SLOT_is_triplet);
    for (uint32_t i = 0; i < triplets->int_count; i++)
        if (triplets->ints[i])
            return false;
    return true;
}

static Value *bound_of(const PrivateSection *section, uint32_t dimension, SlotName slot)
{
    return op_operand(op_operands(section->entry, SLOT_bounds).items[dimension].value->def, slot);
}

static Value *emit_subscript(Builder *builder, const PrivateSection *section, uint32_t dimension,
                             SlotName slot)
{
    Value *offset = emit_to_index(builder, bound_of(section, dimension, slot));
    return emit_binary(builder, OP_ARITH_ADDI, offset,
                       emit_to_index(builder, bound_of(section, dimension, SLOT_start)));
}

/* Of a section, it asks about the first element. */
static Value *emit_is_inside(Builder *builder, const PrivateSection *section, const Op *designate)
{
    const Attr *triplets = op_attr(designate, SLOT_is_triplet);
    const Use *index = op_operands(designate, SLOT_indices).items;
    Value *inside = NULL;
    for (uint32_t i = 0; i < triplets->int_count; index += triplets->ints[i++] ? 3 : 1) {
        Value *subscript = emit_convert(builder, index->value, builder->context->types[TYPE_INDEX]);
        Value *from = emit_compare(builder, ARITH_CMPI_PREDICATE_SGE, subscript,
                                   emit_subscript(builder, section, i, SLOT_lowerbound));
        Value *to = emit_compare(builder, ARITH_CMPI_PREDICATE_SLE, subscript,
                                 emit_subscript(builder, section, i, SLOT_upperbound));
        Value *here = emit_binary(builder, OP_ARITH_ANDI, from, to);
        inside = inside ? emit_binary(builder, OP_ARITH_ANDI, inside, here) : here;
    }
    return inside;
}

static Value *emit_array(Builder *builder, const PrivateSection *section, Value *variable)
{
    return section->variable.resizable ? emit_load(builder, variable, variable->type->type)
                                       : variable;
}

/* A fixed component's lower bounds are in the op that selects it, which its copy does not have. */
static Value *emit_with_lower_bounds(Builder *builder, const PrivateSection *section, Value *array)
{
    if (!selected_component(section->variable.value->def) || !section->variable.boxed ||
        section->variable.resizable)
        return array;
    Value *starts[MAX_RANK];
    uint32_t rank = op_operands(section->entry, SLOT_bounds).count;
    for (uint32_t i = 0; i < rank; i++)
        starts[i] = emit_to_index(builder, bound_of(section, i, SLOT_start));
    Value *shift = build_value(builder, OP_FIR_SHIFT, (Values){starts, rank},
                               INTERN(builder->context, .kind = KIND_FIR_SHIFT, .value = rank));
    /* A declaration of the clause itself would be taken for flang's, and get the copy's bounds. */
    OpDraft view = op_draft(OP_FIR_REBOX);
    view.results = (Types){&array->type, 1};
    draft_operands(&view, SLOT_box, (Values){&array, 1});
    array = op_result(build_draft(builder, &view), 0);
    OpDraft draft = op_draft(OP_FIR_DECLARE);
    draft.results = (Types){&array->type, 1};
    draft_operands(&draft, SLOT_memref, (Values){&array, 1});
    draft_operands(&draft, SLOT_shape, (Values){&shift, 1});
    Op *declare = build_draft(builder, &draft);
    op_set_attr(declare, SLOT_uniq_name, attr_string(builder->context, STR("")));
    return op_result(declare, 0);
}

/* The same subscripts on another array. */
static Value *emit_alike(Builder *builder, const PrivateSection *section, Op *designate,
                         Value *variable)
{
    Value *array = emit_with_lower_bounds(builder, section, emit_array(builder, section, variable));
    Op *copy = build_clone(builder, designate, &(Map){.arena = section->scratch});
    use_set(&copy->operands[0], array);
    op_set_attr(copy, SLOT_component, NULL);
    op_set_operands(builder->context, copy, SLOT_component_shape, NO_VALUES);
    return op_result(copy, 0);
}

/* A clause on one element is a clause on a scalar, which needs no array for each thread. */
static bool narrow_to_element(PrivateSection *section)
{
    Op *entry = section->entry;
    uint32_t rank = op_operands(entry, SLOT_bounds).count;
    for (uint32_t i = 0; i < rank; i++)
        if (bound_of(section, i, SLOT_lowerbound) != bound_of(section, i, SLOT_upperbound))
            return false;
    VEC_FOR_EACH (designate, &section->subscripted)
        if (!is_element(*designate) ||
            (*designate)->results[0].type->type != section->variable.element)
            return false;
    return !section->whole_use && is_fortran_scalar(section->variable.element);
}

static Value *emit_element_clause(PrivateSection *section)
{
    Context *context = section->context;
    Op *entry = section->entry;
    Builder builder = builder_before(context, entry);
    uint32_t rank = op_operands(entry, SLOT_bounds).count;
    Value *array = emit_array(&builder, section, acc_entry_var(entry)), *subscripts[MAX_RANK];
    for (uint32_t i = 0; i < rank; i++)
        subscripts[i] = emit_subscript(&builder, section, i, SLOT_lowerbound);
    Type *type = fir_wrap(context, KIND_FIR_REF, section->variable.element);
    OpDraft draft = op_draft(OP_HLFIR_DESIGNATE);
    draft.results = (Types){&type, 1};
    draft_operands(&draft, SLOT_memref, (Values){&array, 1});
    draft_operands(&draft, SLOT_indices, (Values){subscripts, rank});
    Op *element = build_draft(&builder, &draft);
    op_set_attr(element, SLOT_is_triplet,
                attr_dense_array(context, context->types[TYPE_I1], (int64_t[MAX_RANK]){0}, rank));
    Op *clause = build_op(&builder, entry->info->code, VALUES(op_result(element, 0)), TYPES(type));
    op_set_attr(clause, SLOT_varType, section->variable.element);
    op_set_attr(clause, SLOT_name, op_attr(entry, SLOT_name));
    if (op_is(entry, OP_ACC_REDUCTION))
        op_set_attr(clause, SLOT_recipe, op_attr(entry, SLOT_recipe));
    return op_result(clause, 0);
}

static bool is_used_in(const Value *value, const Op *construct)
{
    FOR_EACH_USE (use, value)
        if (op_contains(construct, use->op))
            return true;
    return false;
}

/* The result of a data clause on the same variable: the construct's, or an outer one that its code
 * has been made to use. NULL if there is none. */
static Value *mapped_beside(const PrivateSection *section)
{
    const Value *variable = acc_entry_var(section->entry);
    for (const Op *op = section->construct; op; op = op_parent(op))
        FOR_EACH_OPERAND (use, op_operands(op, SLOT_data))
            if (op_has(use->value->def, TRAIT_ACC_ENTRY) &&
                acc_entry_var(use->value->def) == variable && use->value->type == variable->type &&
                (op == section->construct || is_used_in(use->value, section->construct)))
                return use->value;
    return NULL;
}

/* flang gives the clause of a constant section the section's type, and then does not use it. */
static void retype_clause(const PrivateSection *section)
{
    Value *clause = op_result(section->entry, 0);
    Type *type = acc_entry_var(section->entry)->type;
    if (clause->type != type && !op_is(section->entry, OP_ACC_REDUCTION))
        op_set_attr(section->entry, SLOT_recipe, NULL);
    clause->type = type;
}

/* Of a data clause and a private one on one variable, flang's code may name either. */
static void name_private_clause(const PrivateSection *section)
{
    if (!section->mapped)
        return;
    retype_clause(section);
    FOR_EACH_USE (use, section->mapped)
        if (use->op != section->construct && op_contains(section->construct, use->op))
            use_set(use, op_result(section->entry, 0));
}

/* The original, by a name that does not come to mean the copy. */
static Value *emit_original(const PrivateSection *section)
{
    Value *variable = acc_entry_var(section->entry);
    if (section->mapped)
        return section->mapped;
    Builder builder = builder_before(section->context, section->entry);
    return build_value(&builder, OP_FIR_CONVERT, VALUES(variable), variable->type);
}

/* `original` is NULL if the code names the original already. */
static void redirect(PrivateSection *section, Value *original)
{
    Value *clause = op_result(section->entry, 0);
    Value *element = narrow_to_element(section) ? emit_element_clause(section) : NULL;
    VEC_FOR_EACH (at, &section->subscripted) {
        Op *designate = *at;
        Builder builder = builder_before(section->context, designate);
        Value *inside = emit_is_inside(&builder, section, designate);
        Value *copy = element ? element : emit_alike(&builder, section, designate, clause);
        Value *other =
            original
                ? emit_alike(&builder, section, designate, original)
                : op_result(build_clone(&builder, designate, &(Map){.arena = section->scratch}), 0);
        value_replace_uses(op_result(designate, 0), emit_select(&builder, inside, copy, other));
        op_erase(designate);
    }
    if (!element)
        return;
    FOR_EACH_USE (use, clause)
        use_set(use, use->op == section->construct ? element
                     : original                    ? original
                                                   : acc_entry_var(section->entry));
    op_erase(section->entry);
}

static bool has_plain_bounds(const PrivateSection *section)
{
    const Type *array = section->variable.array;
    Uses bounds = op_operands(section->entry, SLOT_bounds);
    if (!array || bounds.count != array->int_count || bounds.count > MAX_RANK ||
        section->variable.optional || (!section->variable.boxed && fir_has_dynamic_shape(array)) ||
        acc_entry_var(section->entry) != section->variable.value)
        return false;
    for (uint32_t i = 0; i < bounds.count; i++)
        if (!op_is(bounds.items[i].value->def, OP_ACC_BOUNDS) ||
            !bound_of(section, i, SLOT_lowerbound) || !bound_of(section, i, SLOT_upperbound) ||
            !bound_of(section, i, SLOT_start))
            return false;
    return true;
}

/* Whether code could reach other elements of the variable: through a data clause, a clause on
 * another section, or because it is the device's already. */
static bool has_other_elements(const PrivateSection *section, const Op *root)
{
    const Value *variable = section->variable.value;
    FOR_EACH_OPERAND (use, op_all_operands(section->construct))
        if (op_has(use->value->def, TRAIT_ACC_ENTRY) && use->value->def != section->entry &&
            acc_entry_var(use->value->def) == variable)
            return true;
    return op_has(variable->def, TRAIT_ACC_ENTRY) || !variable->def ||
           op_contains(root, variable->def);
}

/* Whether subscripts with triplets may lead both into the section and out of it. */
static bool may_straddle(const PrivateSection *section, const Op *designate)
{
    const Attr *triplets = op_attr(designate, SLOT_is_triplet);
    const Use *index = op_operands(designate, SLOT_indices).items;
    for (uint32_t i = 0; i < triplets->int_count; index += triplets->ints[i++] ? 3 : 1) {
        int64_t start, first, last, from, to;
        if (triplets->ints[i] &&
            !(constant_int(bound_of(section, i, SLOT_start), &start) &&
              constant_int(bound_of(section, i, SLOT_lowerbound), &first) &&
              constant_int(bound_of(section, i, SLOT_upperbound), &last) &&
              constant_int(index[0].value, &from) && constant_int(index[1].value, &to) &&
              from <= to && (Wide)from - start >= first && (Wide)to - start <= last))
            return true;
    }
    return false;
}

static bool needs_neighbours(const PrivateSection *section)
{
    VEC_FOR_EACH (designate, &section->subscripted)
        if (may_straddle(section, *designate))
            return true;
    return section->whole_use;
}

/* The clause that says what the device has of the variable. With none that the program wrote, the
 * code has no other elements to rely on. */
static const Op *clause_behind(Value *original)
{
    for (int step = 0; original && step < MAX_STORAGE_STEPS; step++) {
        const Op *op = original->def;
        if (op && op_has(op, TRAIT_ACC_ENTRY))
            return op_is(op, OP_ACC_PRESENT) ||
                           (!op_attr_value(op, SLOT_implicit) && !op_is(op, OP_ACC_NOCREATE))
                       ? op
                       : NULL;
        original = storage_alias(original);
    }
    return NULL;
}

static bool has_sibling(const PrivateSection *section)
{
    FOR_EACH_OPERAND (use, op_all_operands(section->construct)) {
        const Op *other = use->value->def;
        if (acc_is_private_entry(other) && other != section->entry &&
            acc_entry_var(other) == acc_entry_var(section->entry))
            return true;
    }
    return false;
}

static bool is_atomic_target(const Op *designate)
{
    FOR_EACH_USE (use, &designate->results[0])
        if (op_is_acc(use->op) && !op_has(use->op, TRAIT_ACC_ENTRY))
            return true;
    return false;
}

/* All but atomics then work on the copy, which must see what the code writes by subscripts. */
static bool use_copy_alone(PrivateSection *section, Value *original, const Op *holder)
{
    if (has_sibling(section) || !is_fortran_scalar(section->variable.element))
        return !section->whole_use ||
               error_at_op(section->context, section->whole_use,
                           "device code can use this array, of which only some is private, only by "
                           "subscripts");
    uint32_t kept = 0;
    VEC_FOR_EACH (designate, &section->subscripted)
        if (is_atomic_target(*designate))
            section->subscripted.items[kept++] = *designate;
    section->subscripted.count = kept;
    section->whole_use = section->entry;
    mirror_neighbours(section->context, section->construct, section->entry, original,
                      op_operands(holder, SLOT_bounds));
    return true;
}

static bool confine(PrivateSection *section, const Op *root)
{
    Value *variable = acc_entry_var(section->entry), *clause = op_result(section->entry, 0);
    if (!op_operands(section->entry, SLOT_bounds).count ||
        !variable_of(variable, &section->variable))
        return true;
    const Op *component = selected_component(variable->def) ? variable->def : NULL;
    section->mapped = mapped_beside(section);
    if (component) {
        find_in_record(section, component);
        find_in_clauses(section, root);
    } else if (section->mapped || has_other_elements(section, root)) {
        if (has_plain_bounds(section))
            name_private_clause(section);
        find_subscripted(section, clause);
        find_subscripted(section, variable);
    }
    if (component && (section->whole_use || !has_plain_bounds(section)))
        return error_at_op(
            section->context, section->whole_use ? section->whole_use : section->entry,
            "device code can use a private section of a component only by subscripts");
    if ((!section->subscripted.count && !section->whole_use) || !has_plain_bounds(section))
        return true;
    retype_clause(section);
    Value *original = component ? NULL : emit_original(section);
    const Op *holder = original && needs_neighbours(section) ? clause_behind(original) : NULL;
    if (holder && !use_copy_alone(section, original, holder))
        return false;
    redirect(section, original);
    return true;
}

bool confine_sections(Context *context, Arena *scratch, Op *root)
{
    OpList constructs = {0};
    for (Op *op = root; op; op = op_walk_next(op, root))
        if (op_has(op, TRAIT_ACC_COMPUTE) || op_is(op, OP_ACC_LOOP))
            VEC_PUSH(scratch, &constructs, op);
    /* Inner loops go first: what is their original may be an outer clause's copy. */
    bool succeeded = true;
    while (constructs.count) {
        Op *construct = constructs.items[--constructs.count];
        for (uint32_t i = 0; i < construct->operand_count; i++) {
            Op *entry = construct->operands[i].value->def;
            if (acc_is_private_entry(entry))
                succeeded &=
                    confine(&(PrivateSection){context, scratch, construct, .entry = entry}, root);
        }
    }
    return succeeded;
}
