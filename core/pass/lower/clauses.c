/* Gives the private, firstprivate and reduction clauses of a construct their meaning on one thread.
 *
 * A recipe is followed where there is one that can be trusted. flang 22's cannot be, beyond plain
 * scalars: they lose lower bounds, read unallocated and absent variables, yield the wrong type, or
 * yield the original. So other Fortran variables get storage made from their types. */
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/section.h"
#include "core/pass/lower/lowering.h"
#include "core/pass/query/acc_loops.h"

const char *entry_name(Lowering *lowering, const Op *entry)
{
    const Attr *name = op_attr(entry, SLOT_name);
    return name ? arena_format(lowering->scratch, "'%.*s'", STR_ARGS(name->str)).data
                : "a variable";
}

static bool trusts_recipe(const Cleanup *cleanup)
{
    const Variable *variable = &cleanup->variable;
    if (op_is(cleanup->entry, OP_ACC_REDUCTION))
        return !reduction_is_defined(op_attr_value(cleanup->recipe, SLOT_reductionOperator),
                                     variable->element);
    return cleanup->recipe && !variable->boxed && !variable->array && !variable->optional;
}

/* A private scalar's first value is undefined, yet real codes list an outer loop's variable as
 * private to an inner loop and read it there. Starting from the original's costs nothing. */
static bool inherits_value(const Cleanup *cleanup)
{
    return op_is(cleanup->entry, OP_ACC_PRIVATE) && !op_attr_value(cleanup->entry, SLOT_implicit) &&
           !cleanup->variable.boxed && is_fortran_scalar(cleanup->variable.stored);
}

static bool sets_value(const Op *recipe)
{
    FOR_EACH_BLOCK (block, op_named_region(recipe, SLOT_init))
        FOR_EACH_OP (op, block)
            if (!op_is(op, OP_FIR_ALLOCA) && !op_is_declare(op) && !op_has(op, TRAIT_PURE))
                return true;
    return false;
}

/* Returns what the clause's result becomes, or NULL after an error. */
static Value *lower_fortran_clause(Lowering *lowering, Builder *builder, Cleanup *cleanup)
{
    const Variable *variable = &cleanup->variable;
    Op *entry = cleanup->entry;
    Value *original = acc_entry_var(entry), *storage;
    Uses bounds = op_operands(entry, SLOT_bounds);
    const char *obstacle = section_obstacle(variable, bounds);
    if (trusts_recipe(cleanup)) {
        storage = private_from_recipe(lowering, builder, cleanup);
        if (storage && inherits_value(cleanup) && !sets_value(cleanup->recipe))
            emit_store(builder, emit_load(builder, original, variable->element), storage);
    } else if (obstacle) {
        op_error(lowering->context, entry, "cannot make a copy of %s: %s",
                 entry_name(lowering, entry), obstacle);
        return NULL;
    } else if (op_is(entry, OP_ACC_REDUCTION) ||
               (bounds.count && op_is(original->def, OP_HLFIR_DESIGNATE))) {
        /* The body of these may name the original in ways that no substitution would find. */
        begin_snapshot(lowering, builder, cleanup);
        return original;
    } else {
        storage = emit_fortran_copy(lowering, builder, cleanup,
                                    op_is(entry, OP_ACC_FIRSTPRIVATE) || inherits_value(cleanup));
    }
    if (!storage || !variable->declare)
        return storage;
    return op_result(bind_fortran_copy(lowering, builder, variable, storage),
                     (uint32_t)(original - variable->declare->results));
}

/* flang gives the clause of a constant section the section's type, and then does not use it. */
static bool is_used_inside(const Op *entry, const Op *construct)
{
    FOR_EACH_USE (use, &entry->results[0])
        if (op_contains(construct, use->op))
            return true;
    return false;
}

static bool lower_clause(Lowering *lowering, Builder *builder, Op *construct, Op *entry,
                         Cleanups *cleanups)
{
    Value *original = acc_entry_var(entry), *replacement = original;
    Cleanup cleanup = {.entry = entry, .recipe = acc_entry_recipe(lowering->context, entry)};
    if (!variable_of(original, &cleanup.variable))
        replacement = private_from_recipe(lowering, builder, &cleanup);
    else if (!is_plain_do_variable(construct, entry))
        replacement = lower_fortran_clause(lowering, builder, &cleanup);
    if (!replacement)
        return false;
    if (replacement->type != op_result(entry, 0)->type && is_used_inside(entry, construct))
        return op_error(lowering->context, entry,
                        "has a result of another type than the copy of %s",
                        entry_name(lowering, entry));

    if (!cleanup.variable.declare)
        bind_copy(lowering, original, replacement);
    replace_entry(lowering, entry, replacement, construct);
    if (cleanup.run)
        VEC_PUSH(lowering->scratch, cleanups, cleanup);
    return true;
}

bool lower_private_clauses(Lowering *lowering, Builder *builder, Op *construct, Cleanups *cleanups)
{
    static const SlotName slots[] = {SLOT_firstprivates, SLOT_privates, SLOT_reductions};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        FOR_EACH_OPERAND (use, op_operands(construct, slots[i]))
            if (!lower_clause(lowering, builder, construct, use->value->def, cleanups))
                return false;
    return true;
}
