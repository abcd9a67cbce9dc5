/* OpenACC copies a record without what its components point at. For a record that no clause names,
 * other compilers also bring the components that the construct uses, and programs rely on it. */
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"

typedef struct Search {
    Offload *offload;
    Builder *builder;
    Value *directive;
    unsigned flags; /* of the record's clause */
    Map selected;   /* a record on the host and a name, to that component */
} Search;

static void add_clause(Search *search, Value *component, const Op *origin)
{
    Variable variable;
    if (!variable_of(component, &variable) || !variable.resizable)
        return;
    /* A pointer may dangle. */
    unsigned flags = variable.is_pointer ? CLAUSE_POINTER_ONLY : search->flags;
    emit_clause(search->offload, search->builder, search->directive, origin, component, (Uses){0},
                flags | CLAUSE_COMPONENT);
}

static Value *select_on_host(Search *search, Value *record, Op *designate)
{
    Arena *scratch = search->offload->scratch;
    const void *path[] = {record, selected_component(designate)};
    Value *component = map_str_get(&search->selected, (Str){(const char *)path, sizeof path});
    if (component)
        return component;
    Map copies = {.arena = scratch};
    map_put(&copies, designate->operands[0].value, record);
    component = op_result(build_clone(search->builder, designate, &copies), 0);
    *map_str_slot(&search->selected, (Str){arena_copy(scratch, path, sizeof path), sizeof path}) =
        component;
    add_clause(search, component, designate);
    return component;
}

/* `device` is the construct's name for the record `host`. */
static void follow_uses(Search *search, const Value *device, Value *host, int steps_left)
{
    FOR_EACH_USE (use, device) {
        Op *op = use->op;
        if (!steps_left || !op->result_count || use != op->operands)
            continue;
        if (selected_component(op) && op->operand_count == 1)
            follow_uses(search, op_result(op, 0), select_on_host(search, host, op), steps_left - 1);
        else if (op_is_declare(op) || (op_has(op, TRAIT_ACC_ENTRY) && !acc_is_private_entry(op)))
            for (uint32_t i = 0; i < op->result_count; i++)
                if (op->results[i].type == host->type)
                    follow_uses(search, op_result(op, i), host, steps_left - 1);
    }
}

void emit_component_clauses(Offload *offload, Builder *builder, Value *directive, Op *construct,
                            Op *entry, unsigned flags)
{
    Value *host = host_variable(acc_entry_var(entry));
    Variable variable;
    if (!variable_of(host, &variable) || variable.resizable || variable.optional ||
        variable.stored->kind != KIND_FIR_TYPE || host->type != op_result(entry, 0)->type)
        return;
    Search search = {offload, builder, directive, flags, {.arena = offload->scratch}};
    follow_uses(&search, op_result(entry, 0), host, MAX_STORAGE_STEPS);
    /* A `kernels` construct may have become a data construct around several launches. */
    for (Op *op = op_has(construct, TRAIT_ACC_DATA_REGION) ? construct : NULL; op;
         op = op_has(op, TRAIT_ACC_COMPUTE) ? op_walk_past(op, construct)
                                            : op_walk_next(op, construct))
        if (op != entry && op_has(op, TRAIT_ACC_ENTRY) && acc_entry_var(op) == host &&
            op_result(op, 0)->type == host->type)
            follow_uses(&search, op_result(op, 0), host, MAX_STORAGE_STEPS);
}
