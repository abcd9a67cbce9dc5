#include "core/pass/query/visible_data.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/builtin/shaped.h"
#include "core/ir/symbol.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

VisibleData visible_data_empty(Context *context, Arena *arena)
{
    Map empty = {.arena = arena};
    return (VisibleData){context, empty, empty, empty, empty, {0}};
}

static const void *pair_key(Map *pairs, const void *storage, const Attr *name, bool added)
{
    const void *pair[] = {storage, name};
    void *key = map_str_get(pairs, (Str){(const char *)pair, sizeof pair});
    if (!key && added) {
        key = arena_copy(pairs->arena, pair, sizeof pair);
        *map_str_slot(pairs, (Str){key, sizeof pair}) = key;
    }
    return key;
}

/* One pointer for all values that name the same variable, global or component of one. A component
 * that no clause has named gives NULL, unless it is to be `added`. */
static const void *storage_key(VisibleData *visible, Value *value, bool added, int depth)
{
    Value *root = storage_root(value);
    Attr *component = selected_component(root->def);
    if (!component || depth == MAX_STORAGE_STEPS) {
        const Op *global = symbol_used_by(visible->context, root->def);
        return op_is_global(global) ? (const void *)global : root;
    }
    return pair_key(&visible->components,
                    storage_key(visible, storage_whole(root), added, depth + 1), component, added);
}

static void set_clause(VisibleData *visible, const void *storage, const Op *holder, Value *value)
{
    void **slot = map_slot(&visible->clauses, storage);
    VisibleClause *clause = NEW(visible->clauses.arena, VisibleClause);
    *clause = (VisibleClause){value, holder, storage, *slot};
    VEC_PUSH(visible->clauses.arena, &visible->hidden, *slot = clause);
}

static const VisibleClause *clause_on(const VisibleData *visible, const void *storage)
{
    const VisibleClause *clause = storage ? map_get(&visible->clauses, storage) : NULL;
    return clause && clause->value ? clause : NULL;
}

/* Of the variable that the value is in, or that leads there. */
static const void *variable_key(VisibleData *visible, Value *value)
{
    for (int step = 0; step < MAX_STORAGE_STEPS && storage_outer(value); step++)
        value = storage_outer(value);
    return storage_key(visible, value, false, 0);
}

static void note_parts(VisibleData *visible, const Op *holder, Value *clause)
{
    Value *value = clause;
    for (int step = 0; step < MAX_STORAGE_STEPS && value; step++, value = storage_outer(value)) {
        const Attr *name =
            op_is(value->def, OP_HLFIR_DESIGNATE) ? op_attr(value->def, SLOT_component) : NULL;
        if (!name)
            continue;
        const void *variable = variable_key(visible, value);
        set_clause(visible, pair_key(&visible->parts, variable, name, true), holder, clause);
        set_clause(visible, pair_key(&visible->parts, variable, NULL, true), holder, clause);
    }
}

void visible_data_note(VisibleData *visible, const Op *op)
{
    if (op_is(op, OP_ACC_DECLARE_EXIT)) {
        /* Elsewhere it is on a path that leaves the procedure. */
        const Value *token = op_operand(op, SLOT_token);
        if (token && op_is(token->def, OP_ACC_DECLARE_ENTER) && token->def->block == op->block)
            FOR_EACH_OPERAND (use, op_operands(token->def, SLOT_data))
                set_clause(visible, storage_key(visible, use->value, true, 0), op, NULL);
    } else if (op_has(op, TRAIT_ACC_COMPUTE) || op_has(op, TRAIT_ACC_DATA_REGION) ||
               op_is(op, OP_ACC_DECLARE_ENTER)) {
        FOR_EACH_OPERAND (use, op_operands(op, SLOT_data)) {
            if (op_is(use->value->def, OP_ACC_USE_DEVICE))
                continue;
            set_clause(visible, storage_key(visible, use->value, true, 0), op, use->value);
            note_parts(visible, op, use->value);
        }
    }
}

void visible_data_restore(VisibleData *visible, uint32_t count)
{
    while (visible->hidden.count > count) {
        const VisibleClause *clause = visible->hidden.items[--visible->hidden.count];
        map_put(&visible->clauses, clause->storage, clause->outer);
    }
}

void visible_data_walk(VisibleData *visible, Op *op, void (*visit)(void *user, Op *op), void *user)
{
    uint32_t outer = visible->hidden.count;
    visible_data_note(visible, op);
    visit(user, op);
    for (uint32_t i = 0; i < op->region_count && !op_has(op, TRAIT_ACC_COMPUTE); i++)
        FOR_EACH_BLOCK (block, op_region(op, i))
            FOR_EACH_OP (child, block)
                visible_data_walk(visible, child, visit, user);
    if (op->region_count)
        visible_data_restore(visible, outer);
}

static OpCode access_by_clause(int64_t clause)
{
    switch (clause) {
    case ACC_DATA_CLAUSE_DEVICEPTR:
        return OP_ACC_DEVICEPTR;
    case ACC_DATA_CLAUSE_NO_CREATE:
        return OP_ACC_NOCREATE;
    /* These do not make the data present. */
    case ACC_DATA_CLAUSE_ATTACH:
    case ACC_DATA_CLAUSE_DECLARE_LINK:
        return OP_ACC_COPYIN;
    default:
        return OP_ACC_PRESENT;
    }
}

static bool is_opaque(const Attr *attr, Str text)
{
    return attr && attr->kind == KIND_OPAQUE && str_contains(attr->str, text);
}

/* By host_data, CUDA Fortran or the gpu dialect. */
static bool is_in_device_memory(const Value *value)
{
    return op_is(value->def, OP_ACC_USE_DEVICE) ||
           (value->def && is_opaque(op_attr(value->def, SLOT_data_attr), STR("<device>"))) ||
           (value->type->kind == KIND_MEMREF_TYPE &&
            is_opaque(memref_space(value->type), STR("gpu.address_space")));
}

/* In an internal procedure, the host's declaration of a variable that it has by association. */
static const Op *host_declaration(VisibleData *visible, Op *declare)
{
    if (!op_is_declare(declare))
        return NULL;
    Op *function = op_enclosing(declare, TRAIT_ISOLATED);
    Attr *symbol = function ? dict_get(function->extra, FIR_HOST_SYMBOL) : NULL;
    if (symbol && symbol->kind == KIND_SYMBOL && !map_get(&visible->of_hosts, symbol)) {
        map_put(&visible->of_hosts, symbol, symbol);
        const Op *host = symbol_resolve(visible->context, function, symbol);
        if (op_is_function(host) && op_region(host, 0)->first)
            FOR_EACH_OP (op, op_region(host, 0)->first)
                if (op_is_declare(op) && op->extra)
                    map_put(&visible->of_hosts, op_attr(op, SLOT_uniq_name), op);
    }
    return map_get(&visible->of_hosts, op_attr(declare, SLOT_uniq_name));
}

static OpCode access_by_attribute(VisibleData *visible, Value *value)
{
    if (is_in_device_memory(value))
        return OP_ACC_DEVICEPTR;
    const Attr *declare = explicit_declare(value->def);
    if (!declare)
        declare = explicit_declare(symbol_used_by(visible->context, value->def));
    if (!declare)
        declare = explicit_declare(host_declaration(visible, value->def));
    return declare ? access_by_clause(declare->value) : OP_UNKNOWN;
}

static VisibleMapping exact_mapping(VisibleData *visible, Value *value)
{
    const void *key = visible->hidden.count ? storage_key(visible, value, false, 0) : NULL;
    const VisibleClause *clause = clause_on(visible, key);
    Op *entry = clause ? clause->value->def : NULL;
    if (op_has(entry, TRAIT_ACC_ENTRY))
        return (VisibleMapping){access_by_clause(op_attr_value(entry, SLOT_dataClause)), entry,
                                clause};
    OpCode access = clause ? OP_ACC_PRESENT : OP_UNKNOWN;
    for (int step = 0; step < MAX_STORAGE_STEPS && value && !access; step++) {
        access = access_by_attribute(visible, value);
        value = storage_alias(value);
    }
    return (VisibleMapping){access, NULL, NULL};
}

VisibleMapping visible_mapping(VisibleData *visible, Value *value)
{
    VisibleMapping mapping = exact_mapping(visible, value);
    for (int step = 0; step < MAX_STORAGE_STEPS && value && !mapping.access; step++) {
        const Value *root = storage_root(value);
        value = storage_whole(root);
        /* A clause on an allocatable maps its data, but one on a record that holds it does not. */
        Value *outer = value ? value : storage_holder(root);
        mapping.access = outer ? exact_mapping(visible, outer).access : OP_UNKNOWN;
    }
    return mapping;
}

bool visible_names_part(VisibleData *visible, Value *variable, const Attr *name)
{
    return visible->parts.count &&
           clause_on(visible,
                     pair_key(&visible->parts, variable_key(visible, variable), name, false));
}

bool visible_holds_component(VisibleData *visible, Value *record, const Attr *name)
{
    const VisibleClause *clause =
        clause_on(visible, pair_key(&visible->components, storage_key(visible, record, false, 0),
                                    name, false));
    const Op *entry = clause ? clause->value->def : NULL;
    return op_has(entry, TRAIT_ACC_ENTRY) && !op_operands(entry, SLOT_bounds).count &&
           access_by_clause(op_attr_value(entry, SLOT_dataClause)) == OP_ACC_PRESENT &&
           !op_operand(clause->holder, SLOT_if_cond);
}
