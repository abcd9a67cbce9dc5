/* Keeps the clauses that apply to one device type, and makes them default clauses.
 *
 * By section 2.4 of OpenACC, those are the clauses that follow a `device_type` that names it, or
 * failing that `device_type(*)`, and the default clauses that these do not replace. A directive may
 * be several ops (a combined construct, its loop, its data clauses), and they choose together. */
#include "core/dialect/acc/acc.h"
#include "core/dialect/acc/clauses.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/passes.h"
#include "core/pass/query/acc_loops.h"

enum {
    OPTION_DEVICE_TYPE
};

enum {
    DEFAULT_CLAUSES = 1U << ACC_DEVICE_TYPE_NONE
};

typedef VEC(Attr *) AttrList;

/* The first clause at or after `clause` that the op can have, or NULL. */
static const DeviceClause *next_clause(const Op *op, const DeviceClause *clause)
{
    for (; clause->name; clause++) {
        /* A routine has these two only as keywords. */
        bool bare = clause->keyword == SLOT_worker || clause->keyword == SLOT_vector;
        if (op_has_clause(op, clause) || (bare && op_is(op, OP_ACC_ROUTINE)))
            return clause;
    }
    return NULL;
}

#define FOR_EACH_CLAUSE(clause, op)                                                                \
    for (const DeviceClause *(clause) = next_clause(op, device_clauses); (clause);                 \
         (clause) = next_clause(op, (clause) + 1))

static unsigned named_devices(const Op *op)
{
    unsigned named = 0;
    FOR_EACH_CLAUSE (clause, op)
        named |= clause_devices(op, clause);
    return named & ~DEFAULT_CLAUSES;
}

static bool is_level(const DeviceClause *clause)
{
    return clause->keyword == SLOT_gang || clause->keyword == SLOT_worker ||
           clause->keyword == SLOT_vector;
}

static bool is_mode(const DeviceClause *clause)
{
    return clause->keyword == SLOT_seq || clause->keyword == SLOT_independent ||
           clause->keyword == SLOT_auto_;
}

/* Whether one directive cannot have both. */
static bool excludes(const Op *op, const DeviceClause *a, const DeviceClause *b)
{
    if (strcmp(a->name, b->name) == 0 || (is_mode(a) && is_mode(b)))
        return true;
    if (is_level(a) && is_level(b))
        return op_is(op, OP_ACC_ROUTINE);
    return (is_level(a) && b->keyword == SLOT_seq) || (is_level(b) && a->keyword == SLOT_seq);
}

/* The device type whose version of the clause stays, or -1. */
static int64_t surviving_version(const Op *op, const DeviceClause *clause, int64_t device)
{
    if (clause_devices(op, clause) >> device & 1)
        return device;
    FOR_EACH_CLAUSE (other, op)
        if (clause_devices(op, other) >> device & 1 && excludes(op, clause, other))
            return -1;
    return ACC_DEVICE_TYPE_NONE;
}

static void set_list(Context *context, Op *op, SlotName slot, AttrList list)
{
    if (slot)
        op_set_attr(op, slot,
                    list.count ? attr_array(context, (Attrs){list.items, list.count}) : NULL);
}

/* Appends the item of an array attribute, if there is one. */
static void keep_item(Pass *pass, AttrList *kept, const Op *op, SlotName slot, uint32_t index)
{
    Attrs items = attr_items(op_attr(op, slot));
    if (index < items.count)
        VEC_PUSH(pass->scratch, kept, items.items[index]);
}

static void keep_values(Pass *pass, Op *op, const DeviceClause *clause, int64_t device)
{
    Context *context = pass->context;
    Values operands = values_of(pass->scratch, op_operands(op, clause->values));
    Attrs groups = clause_groups(op, clause);
    ValueList values = {0};
    AttrList items = {0}, devices = {0}, group_marks = {0}, value_marks = {0};
    VEC(int64_t) sizes = {0};
    for (uint32_t group = 0, at = 0, size; group < groups.count; group++, at += size) {
        size = clause_group_size(op, clause, group);
        if (groups.items[group]->value != device || !size)
            continue;
        VEC_PUSH(pass->scratch, &devices, device_type_attr(context, ACC_DEVICE_TYPE_NONE));
        VEC_PUSH(pass->scratch, &sizes, size);
        keep_item(pass, &group_marks, op, clause->group_marks, group);
        for (uint32_t i = at; i < at + size; i++) {
            if (operands.count)
                VEC_PUSH(pass->scratch, &values, operands.items[i]);
            keep_item(pass, &items, op, clause->values, i);
            keep_item(pass, &value_marks, op, clause->value_marks, i);
        }
    }
    set_list(context, op, clause->devices, devices);
    set_list(context, op, clause->group_marks, group_marks);
    set_list(context, op, clause->value_marks, value_marks);
    if (clause->segments)
        op_set_attr(op, clause->segments,
                    sizes.count ? attr_dense_array(context, context->types[TYPE_I32], sizes.items,
                                                   sizes.count)
                                : NULL);
    if (op_attr(op, clause->values))
        set_list(context, op, clause->values, items);
    if (operands.count)
        op_set_operands(context, op, clause->values, (Values){values.items, values.count});
    for (uint32_t i = 0; i < operands.count; i++)
        erase_if_dead(pass->scratch, operands.items[i]);
}

/* Supplies what an op must have, if the clause that gave it has gone. */
static void complete(Context *context, Op *op)
{
    if (op_is(op, OP_ACC_LOOP) && !op_attr(op, SLOT_seq) && !op_attr(op, SLOT_independent) &&
        !op_attr(op, SLOT_auto_)) {
        const Op *construct = op_enclosing(op, TRAIT_ACC_COMPUTE);
        bool independent = !construct || op_is(construct, OP_ACC_PARALLEL);
        op_set_attr(op, independent ? SLOT_independent : SLOT_auto_, default_device_only(context));
    }
    if (op_is(op, OP_ACC_DATA) && !op->operand_count && !op_attr(op, SLOT_defaultAttr)) {
        Builder builder = builder_before(context, op);
        op_set_operands(context, op, SLOT_if_cond,
                        VALUES(emit_int(&builder, context->types[TYPE_I1], 1)));
    }
}

/* Makes the last induction variable that of a loop inside, like a DO with no directive. */
static void nest_last_dimension(Pass *pass, Op *loop)
{
    static const SlotName control[] = {SLOT_lower, SLOT_upper, SLOT_steps};
    Context *context = pass->context;
    Block *body = op_region(loop, 0)->first;
    uint32_t last = body->args.count - 1;
    Op *store = loop_variable_store(loop, last);
    block_split_before(context, store ? store : body->first);
    Builder builder = builder_at_end(context, body, loop);
    Op *inner = build_op(&builder, OP_ACC_LOOP, NO_VALUES, NO_TYPES);
    build_op(&builder, OP_ACC_YIELD, NO_VALUES, NO_TYPES);
    Region *region = op_region(inner, 0);
    while (body->next)
        region_insert(region, region->last, body->next);

    Value *variable = body->args.items[--body->args.count];
    value_replace_uses(variable, block_add_arg(context, region->first, variable->type, loop));
    for (size_t i = 0; i < COUNT_OF(control); i++) {
        Values values = values_of(pass->scratch, op_operands(loop, control[i]));
        op_set_operands(context, loop, control[i], (Values){values.items, last});
        op_set_operands(context, inner, control[i], (Values){values.items + last, 1});
    }
    const Attr *inclusive = op_attr(loop, SLOT_inclusiveUpperbound);
    if (inclusive) {
        op_set_attr(loop, SLOT_inclusiveUpperbound,
                    attr_dense_array(context, inclusive->type, inclusive->ints, last));
        op_set_attr(inner, SLOT_inclusiveUpperbound,
                    attr_dense_array(context, inclusive->type, inclusive->ints + last, 1));
    }
    const Op *construct = op_enclosing(loop, TRAIT_ACC_COMPUTE);
    op_set_attr(inner, construct && !op_is(construct, OP_ACC_SERIAL) ? SLOT_auto_ : SLOT_seq,
                default_device_only(context));
}

/* flang gives a loop the induction variables of a `collapse` or `tile` whatever its device type. */
static bool has_nest_for_some_device(const Op *op)
{
    return op_is(op, OP_ACC_LOOP) && !op->result_count &&
           (clause_devices(op, device_clause_of(SLOT_collapse)) |
            clause_devices(op, device_clause_of(SLOT_tile_values))) &
               ~DEFAULT_CLAUSES;
}

static void keep_associated_dimensions(Pass *pass, Op *loop)
{
    Attrs collapse = attr_items(op_attr(loop, SLOT_collapse));
    int64_t collapsed = collapse.count ? collapse.items[0]->value : 1;
    uint32_t tiled = op_operands(loop, SLOT_tile_values).count;
    for (uint32_t count = op_operands(loop, SLOT_lower).count;
         count > 1 && count > collapsed && count > tiled; count--)
        nest_last_dimension(pass, loop);
}

/* `named` are the device types that the op's whole directive names. */
static bool resolve(Pass *pass, Op *op, unsigned named)
{
    /* Only the clauses tell how flang has written the nest. */
    bool has_nest = has_nest_for_some_device(op);
    if (has_nest && !loop_check_control(pass->context, op))
        return false;
    if (has_nest)
        loop_drop_repeated_dimensions(pass->context, pass->scratch, op);

    int64_t device = pass->options[OPTION_DEVICE_TYPE];
    /* Appendix A of OpenACC calls the host's cores `host`. */
    if (device == ACC_DEVICE_TYPE_MULTICORE && !(named >> device & 1))
        device = ACC_DEVICE_TYPE_HOST;
    if (!((named | DEFAULT_CLAUSES) >> device & 1))
        device = ACC_DEVICE_TYPE_STAR;

    VEC(int64_t) versions = {0};
    FOR_EACH_CLAUSE (clause, op)
        VEC_PUSH(pass->scratch, &versions, surviving_version(op, clause, device));
    uint32_t next = 0;
    FOR_EACH_CLAUSE (clause, op) {
        int64_t version = versions.items[next++];
        if (clause->values && op_has_clause(op, clause))
            keep_values(pass, op, clause, version);
        bool bare = version >= 0 && device_set(op_attr(op, clause->keyword)) >> version & 1;
        if (clause->keyword)
            op_set_attr(op, clause->keyword, bare ? default_device_only(pass->context) : NULL);
    }
    complete(pass->context, op);
    if (has_nest)
        keep_associated_dimensions(pass, op);
    return true;
}

/* The op that stands for the directive which `op` is part of. */
static Op *directive_of(const Map *owners, Op *op)
{
    if (op_is(op, OP_ACC_LOOP) && op_attr(op, SLOT_combined)) {
        Op *construct = op_enclosing(op, TRAIT_ACC_COMPUTE);
        return construct && op_attr(construct, SLOT_combined) ? construct : op;
    }
    Op *entry = op_has(op, TRAIT_ACC_EXIT) ? op_operand(op, SLOT_acc_var)->def : op;
    Op *owner = entry ? map_get(owners, entry) : NULL;
    return owner ? owner : op;
}

static bool run(Pass *pass, Op *module)
{
    OpList ops = {0};
    Map owners = {.arena = pass->scratch}, named = {.arena = pass->scratch};
    FOR_EACH_NESTED_OP (op, module) {
        if (!op_is_acc(op) || op_is(op, OP_UNKNOWN) || !named_devices(op))
            continue;
        VEC_PUSH(pass->scratch, &ops, op);
        FOR_EACH_OPERAND (use, op_all_operands(op))
            if (op_has(use->value->def, TRAIT_ACC_ENTRY) && !op_has(op, TRAIT_ACC_ENTRY) &&
                !op_has(op, TRAIT_ACC_EXIT))
                map_put(&owners, use->value->def, directive_of(&owners, op));
    }
    VEC_FOR_EACH (op, &ops) {
        void **set = map_slot(&named, directive_of(&owners, *op));
        if (!*set)
            *set = NEW(pass->scratch, unsigned);
        *(unsigned *)*set |= named_devices(*op);
    }
    bool succeeded = true;
    VEC_FOR_EACH (op, &ops)
        succeeded &= resolve(pass, *op, *(unsigned *)map_get(&named, directive_of(&owners, *op)));
    return succeeded;
}

const PassInfo acc_resolve_device_type = {
    .name = "acc-resolve-device-type",
    .summary = "Keep the clauses that apply to one device type, as default clauses",
    .scope = PASS_ON_MODULE,
    .run = run,
    .options = {{"device-type",
                 "The device type to compile for; none keeps only the default clauses",
                 device_type_names, ACC_DEVICE_TYPE_NVIDIA}},
};
