/* Gives the private, firstprivate and reduction clauses of a construct their meaning on one thread.
 *
 * A recipe is followed where there is one that can be trusted. flang 22's cannot be, beyond plain
 * scalars: they lose lower bounds, read unallocated and absent variables, yield the wrong type, or
 * yield the original. So other Fortran variables get storage made from their types. */
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/host_link.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/section.h"
#include "core/pass/lower/lowering.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/storage.h"

/* flang's yields a plain reference for a volatile or equivalenced variable. */
static bool yields_its_type(Lowering *lowering, const Op *recipe)
{
    Types types = yielded_types(lowering->scratch, op_named_region(recipe, SLOT_init));
    return types.count == 1 && types.items[0] == op_attr(recipe, SLOT_type);
}

static bool trusts_recipe(Lowering *lowering, const Cleanup *cleanup)
{
    const Variable *variable = &cleanup->variable;
    if (op_is(cleanup->entry, OP_ACC_REDUCTION))
        return !reduction_is_defined(op_attr_value(cleanup->recipe, SLOT_reductionOperator),
                                     variable->element);
    if (!cleanup->recipe || variable->resizable || variable->optional ||
        !yields_its_type(lowering, cleanup->recipe))
        return false;
    /* Only the recipe can copy elements whose length or type is in their descriptor. */
    if (variable->boxed)
        return (variable->polymorphic || fir_has_dynamic_size(variable->element)) &&
               !op_operands(cleanup->entry, SLOT_bounds).count;
    return !variable->array && fits_on_stack(variable);
}

static bool has_default_initialization(Context *context, Op *user, const Type *type)
{
    if (type->kind != KIND_FIR_TYPE)
        return false;
    const Op *info = symbol_find(context, op_enclosing(user, TRAIT_SYMBOL_TABLE),
                                 attr_string(context, type->str));
    return op_is(info, OP_FIR_TYPE_INFO) && !op_attr(info, SLOT_no_init);
}

/* A private scalar's first value is undefined, yet real codes list an outer loop's variable as
 * private to an inner loop and read it there. Starting from the original's costs nothing. It
 * also gives a record its default values, and its pointer components valid descriptors. */
static bool inherits_value(Context *context, const Cleanup *cleanup)
{
    const Variable *variable = &cleanup->variable;
    if (!op_is(cleanup->entry, OP_ACC_PRIVATE) || op_attr_value(cleanup->entry, SLOT_implicit))
        return false;
    /* A pointer may dangle. */
    return (!variable->boxed && is_fortran_scalar(variable->stored)) ||
           (!variable->is_pointer && !variable->polymorphic &&
            has_default_initialization(context, cleanup->entry, variable->element));
}

bool clause_reads_original(Context *context, Op *entry)
{
    Cleanup cleanup = {.entry = entry};
    return !op_is(entry, OP_ACC_PRIVATE) || (variable_of(acc_entry_var(entry), &cleanup.variable) &&
                                             inherits_value(context, &cleanup));
}

static bool sets_value(const Op *recipe)
{
    FOR_EACH_BLOCK (block, op_named_region(recipe, SLOT_init))
        FOR_EACH_OP (op, block)
            if (!op_is(op, OP_FIR_ALLOCA) && !op_is_declare(op) && !op_has(op, TRAIT_PURE))
                return true;
    return false;
}

/* Whether the body may reach the section's variable in ways that must not go to a copy: through the
 * record or declaration that it was made from, or for the elements that another clause gives it. */
static bool shares_variable(Lowering *lowering, Value *variable, const Map *named_twice)
{
    return storage_whole(variable) || op_is(variable->def, OP_FIR_IF) ||
           map_get(named_twice, variable) || visible_mapping(&lowering->visible, variable).access;
}

/* Each use of one reads its address from the pointer anew, and so would bypass a copy. */
static bool is_cray_pointee(const Variable *variable)
{
    return variable->declare &&
           op_attr_value(variable->declare, SLOT_fortran_attrs) & FIR_VAR_ATTRS_CRAY_POINTEE;
}

bool check_copyable(Lowering *lowering, const Cleanup *cleanup)
{
    const Op *entry = cleanup->entry;
    const char *obstacle =
        is_cray_pointee(&cleanup->variable)
            ? "it is a Cray pointee"
            : section_obstacle(&cleanup->variable, op_operands(entry, SLOT_bounds));
    return !obstacle || error_at_op(lowering->context, entry, "cannot make a copy of %s: %s",
                                    entry_name(lowering, entry), obstacle);
}

Value *adopt_copy(Lowering *lowering, Builder *builder, const Cleanup *cleanup, Value *storage)
{
    const Variable *variable = &cleanup->variable;
    if (!storage || !variable->declare)
        return storage;
    return op_result(bind_fortran_copy(lowering, builder, variable, storage),
                     (uint32_t)(acc_entry_var(cleanup->entry) - variable->declare->results));
}

/* Returns what the clause's result becomes, or NULL after an error. */
static Value *lower_fortran_clause(Lowering *lowering, Builder *builder, Op *construct,
                                   Cleanup *cleanup, const Map *named_twice)
{
    const Variable *variable = &cleanup->variable;
    Op *entry = cleanup->entry;
    Value *original = acc_entry_var(entry), *storage;
    bool is_section = op_operands(entry, SLOT_bounds).count;
    bool inherits = inherits_value(lowering->context, cleanup);
    if (!is_cray_pointee(variable) && trusts_recipe(lowering, cleanup)) {
        storage = private_from_recipe(lowering, builder, cleanup);
        if (storage && inherits && !sets_value(cleanup->recipe))
            emit_copy(builder, original, storage);
    } else if (!check_copyable(lowering, cleanup)) {
        return NULL;
    } else if (op_is(entry, OP_ACC_REDUCTION)) {
        begin_snapshot(lowering, builder, cleanup);
        return original;
    } else if (is_section && !lowering->threads &&
               shares_variable(lowering, original, named_twice)) {
        return address_is_read_only(lowering->context, variable->value)
                   ? original
                   : share_around_section(lowering, builder, construct, cleanup);
    } else {
        storage = emit_fortran_copy(lowering, builder, cleanup,
                                    op_is(entry, OP_ACC_FIRSTPRIVATE) || inherits);
    }
    return adopt_copy(lowering, builder, cleanup, storage);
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
                         const Map *named_twice, Cleanups *cleanups)
{
    Value *original = acc_entry_var(entry), *replacement = original;
    Cleanup cleanup = {.entry = entry, .recipe = acc_entry_recipe(lowering->context, entry)};
    bool is_fortran = variable_of(original, &cleanup.variable);
    if (lowering->threads && op_is(entry, OP_ACC_REDUCTION))
        replacement = lowering->threads->reduce(lowering, builder, &cleanup);
    else if (!is_fortran)
        replacement = private_from_recipe(lowering, builder, &cleanup);
    else if (!is_plain_do_variable(construct, entry))
        replacement = lower_fortran_clause(lowering, builder, construct, &cleanup, named_twice);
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
    Map named = {.arena = lowering->scratch}, named_twice = named;
    FOR_EACH_OPERAND (use, op_all_operands(construct)) {
        Op *entry = use->value->def;
        if (!acc_is_private_entry(entry) || !op_operands(entry, SLOT_bounds).count)
            continue;
        Value *variable = acc_entry_var(entry);
        map_put(map_get(&named, variable) ? &named_twice : &named, variable, entry);
    }
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        FOR_EACH_OPERAND (use, op_operands(construct, slots[i]))
            if (!lower_clause(lowering, builder, construct, use->value->def, &named_twice,
                              cleanups))
                return false;
    return true;
}

/* A Fortran scalar with no data clause is firstprivate in a parallel or serial construct, and a DO
 * variable is private in any compute construct. flang says neither. Only a scalar that the
 * construct may change needs the copy; what only a reduction changes is shared, so that its result
 * gets out. */
void privatize_implicit_scalars(Lowering *lowering, Builder *builder, Op *construct)
{
    Captures captures =
        captures_with_host_variables(&lowering->visible, lowering->scratch, construct, false);
    VEC_FOR_EACH (capture, &captures.list) {
        Cleanup cleanup = {0};
        Value *value = (*capture)->variable;
        if (!(*capture)->written || !op_is_declare(value->def) ||
            current_copy(lowering, value) != value ||
            !is_unshared_scalar(&lowering->visible, construct, *capture) ||
            !variable_of(value, &cleanup.variable))
            continue;
        warn_if_sum_is_lost(lowering->context, lowering->scratch, &lowering->sums, construct,
                            *capture);
        bind_fortran_copy(lowering, builder, &cleanup.variable,
                          emit_fortran_copy(lowering, builder, &cleanup, true));
    }
}
