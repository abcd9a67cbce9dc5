#include "core/device/schedule/host_values.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"

enum {
    MOST_OPS = 256
};

HostView host_view_of(Scheduler *scheduler, Op *construct)
{
    return (HostView){scheduler, construct, .given = {.arena = scheduler->arena}};
}

bool construct_may_write(HostView *view, const Place *place)
{
    if (!view->effects) {
        Analysis analysis = lasting_analysis(view->scheduler);
        view->effects = NEW(analysis.arena, Effects);
        *view->effects = effects_of(&analysis, view->construct, false);
    }
    return effects_may_write(view->effects, place);
}

bool passes_by_value(HostView *view, Op *entry)
{
    if (!op_is(entry, OP_ACC_FIRSTPRIVATE) &&
        !(op_is(entry, OP_ACC_COPYIN) && op_attr_value(entry, SLOT_implicit)))
        return false;
    Place place = place_of(view->scheduler->context, op_result(entry, 0));
    return place_is_scalar(&place) && acc_entry_var(entry)->type == entry->results[0].type &&
           !construct_may_write(view, &place);
}

static bool is_inside(const HostView *view, const Value *value)
{
    const Op *owner = value_block(value)->region->op;
    return !map_get(&view->given, value) &&
           (owner == view->construct || op_contains(view->construct, owner));
}

/* The clause whose result the value is, or declares again; NULL if that may be absent. */
static Op *clause_behind(const HostView *view, Value *value)
{
    for (int step = 0; step < MAX_STORAGE_STEPS && op_is_declare(value->def); step++) {
        Value *declared = value->def->operands[0].value;
        if (declared->type != value->type ||
            !declares_same_variable(value->def, declaration_of(declared)))
            return NULL;
        value = declared;
    }
    Variable variable;
    if (!op_has(value->def, TRAIT_ACC_ENTRY) || is_inside(view, value) ||
        acc_entry_var(value->def)->type != value->type ||
        (variable_of(acc_entry_var(value->def), &variable) && variable.optional))
        return NULL;
    return value->def;
}

/* An array has the same bounds on both sides. */
static bool has_same_bounds(HostView *view, Value *box)
{
    if (!op_is_load(box->def))
        return clause_behind(view, box);
    Place place = loaded_place(view->scheduler->context, box->def);
    return clause_behind(view, box->def->operands[0].value) && !construct_may_write(view, &place);
}

static bool can_compute(HostView *view, Value *value, int *budget)
{
    Op *op = value->def;
    if (is_memory_type(value->type) || --*budget < 0)
        return false;
    if (!is_inside(view, value))
        return true;
    if (op_is_load(op))
        return passes_by_value(view, clause_behind(view, op->operands[0].value));
    if (op_is(op, OP_FIR_BOX_DIMS))
        return has_same_bounds(view, op->operands[0].value) &&
               can_compute(view, op->operands[1].value, budget);
    /* The device's math functions round differently. */
    if (!op_only_computes(op) || op_in_dialect(op, DIALECT_MATH) || !is_fortran_scalar(value->type))
        return false;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!can_compute(view, use->value, budget))
            return false;
    return true;
}

bool host_can_compute(HostView *view, Value *value)
{
    return can_compute(view, value, &(int){MOST_OPS});
}

static void copy_to_host(HostView *view, Builder *builder, Map *copies, Value *value)
{
    const Op *entry = is_memory_type(value->type) ? clause_behind(view, value) : NULL;
    if (entry)
        map_put(copies, value, acc_entry_var(entry));
    if (map_get(copies, value) || !is_inside(view, value))
        return;
    FOR_EACH_OPERAND (use, op_all_operands(value->def))
        copy_to_host(view, builder, copies, use->value);
    build_clone(builder, value->def, copies);
}

Value *emit_on_host(HostView *view, Builder *builder, Value *value)
{
    Map copies = {.arena = view->scheduler->arena};
    copy_to_host(view, builder, &copies, value);
    return value_copy(&copies, value);
}
