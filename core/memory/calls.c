#include "core/memory/calls.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/library_names.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_CALL_DEPTH = 64 /* anything may happen beyond */
};

static const Callee unknown = {.outside = EFFECT_ANY, .pointed = EFFECT_ANY, .ordered = true};
static const Callee pure_function = {.outside = EFFECT_READ, .is_pure_function = true};
static const Callee pure_subroutine = {.outside = EFFECT_READ};
static const Callee harmless = {.is_supplied = true};
static const Callee supplied = {.ordered = true, .is_supplied = true};
static const Callee assignment = {.pointed = EFFECT_ANY, .ordered = true, .is_supplied = true};

/* Functions with a body */

typedef struct Summary {
    Analysis *analysis;
    Callee callee;
    Map arguments;      /* to their effects */
    VEC(Value *) named; /* those that the body may also reach by other names */
} Summary;

static void note_access(Summary *summary, const Access *access)
{
    Callee *callee = &summary->callee;
    const Place *place = &access->place;
    unsigned *argument = map_get(&summary->arguments, place->root);
    unsigned effect = (access->reads ? EFFECT_READ : 0) | (access->writes ? EFFECT_WRITE : 0) |
                      (access->atomic ? EFFECT_ATOMIC : 0);
    callee->ordered |= access->ordered;
    callee->reaches_anything |= place->origin == ORIGIN_UNKNOWN;
    if (place->origin != ORIGIN_UNKNOWN && place_has_part(place, PART_POINTED))
        callee->pointed |= effect;
    else if (argument && place->origin != ORIGIN_UNKNOWN)
        *argument |= effect;
    else if (place->origin < ORIGIN_LOCAL && !place->is_constant)
        callee->outside |= effect;
}

static void note_declaration(Summary *summary, Op *declare)
{
    Place place = place_of(summary->analysis->context, op_result(declare, 0));
    unsigned *argument = map_get(&summary->arguments, place.root);
    if (!argument || place.declare != declare)
        return;
    if (op_attr_value(declare, SLOT_fortran_attrs) == FIR_VAR_ATTRS_INTENT_OUT)
        *argument |= EFFECT_WRITE | EFFECT_DEFINE;
    if (place_has_aliases(&place))
        VEC_PUSH(summary->analysis->arena, &summary->named, (Value *)place.root);
}

static Callee read_body(Analysis *analysis, Op *function)
{
    const Block *entry = op_region(function, 0)->first;
    unsigned *effects = NEW_ARRAY(analysis->callees->arena, unsigned, entry->args.count + 1);
    Summary summary = {analysis,
                       .callee = {.arguments = effects, .argument_count = entry->args.count},
                       .arguments = {.arena = analysis->arena}};
    for (uint32_t i = 0; i < entry->args.count; i++)
        map_put(&summary.arguments, block_arg(entry, i), &effects[i]);
    AccessList accesses = {0};
    FOR_EACH_NESTED_OP (op, function) {
        accesses.count = 0;
        op_accesses(analysis, op, &accesses);
        VEC_FOR_EACH (access, &accesses)
            note_access(&summary, access);
        if (op_is_declare(op) && op_operand(op, SLOT_dummy_scope))
            note_declaration(&summary, op);
    }
    /* The caller's variable need not be a target for the dummy argument to be one. */
    unsigned hidden = summary.callee.outside | summary.callee.pointed;
    VEC_FOR_EACH (argument, &summary.named)
        *(unsigned *)map_get(&summary.arguments, *argument) |= hidden;
    for (uint32_t i = 0; i < entry->args.count; i++) {
        if (summary.callee.reaches_anything || is_host_link(block_arg(entry, i)->type))
            effects[i] |= summary.callee.outside;
        if (effects[i] & EFFECT_DEFINE)
            effects[i] &= ~(unsigned)EFFECT_READ;
        else if (effects[i] & EFFECT_WRITE)
            effects[i] |= EFFECT_READ;
    }
    return summary.callee;
}

static const Callee *defined_callee(Analysis *analysis, Op *function)
{
    const Callee *known = map_get(analysis->callees, function);
    if (known || analysis->call_depth == MOST_CALL_DEPTH)
        return known ? known : &unknown;
    Callee *callee = NEW(analysis->callees->arena, Callee);
    *callee = unknown; /* for calls of itself */
    map_put(analysis->callees, function, callee);
    analysis->call_depth++;
    Callee found = read_body(analysis, function);
    analysis->call_depth--;
    *callee = found;
    return callee;
}

/* Functions without */

bool is_supplied_function(const Op *function)
{
    Str name = symbol_name(function)->str;
    return !function_has_body(function) &&
           (is_library_function(name) || str_starts_with(name, STR("acckiln_")));
}

bool calls_supplied_function(Context *context, Op *op)
{
    const Op *callee = op_is_call(op) ? symbol_used_by(context, op) : NULL;
    return callee && is_supplied_function(callee);
}

bool calls_intrinsic(const Op *op)
{
    const Attr *callee = op_attr(op, SLOT_callee);
    return callee && entry_only_computes(runtime_entry(symbol_leaf(callee)->str));
}

/* flang marks the functions of libm and of its own runtime. Those that give a number from numbers
 * compute an intrinsic; a constant string among the operands only locates an error. */
static bool is_harmless(Context *context, Op *call, const Op *function)
{
    Str name = symbol_name(function)->str;
    if (str_starts_with(name, STR("llvm.stack")) || str_is(name, "_FortranAReportFatalUserError"))
        return true;
    if (!dict_get(function->extra, STR("fir.runtime")) ||
        dict_get(function->extra, STR("fir.io")) || call->result_count != 1 ||
        !is_fortran_scalar(call->results[0].type))
        return false;
    bool has_real = false;
    FOR_EACH_OPERAND (use, op_all_operands(call)) {
        if (is_address_type(use->value->type) && !place_of(context, use->value).is_constant)
            return false;
        has_real |= use->value->type->kind == KIND_FLOAT_TYPE ||
                    use->value->type->kind == KIND_COMPLEX_TYPE;
    }
    return has_real || str_starts_with(name, STR("_FortranAMod"));
}

static const Callee *declared_callee(Context *context, Op *call, const Op *function)
{
    if (is_harmless(context, call, function))
        return &harmless;
    if (!is_supplied_function(function) || dict_get(function->extra, STR("fir.io")))
        return &unknown;
    return str_contains(symbol_name(function)->str, STR("Assign")) ? &assignment : &supplied;
}

/* An intrinsic function returns its result, or takes the address of a descriptor for it. */
static unsigned supplied_effect(const Callee *callee, const Use *use)
{
    const Type *type = use->value->type;
    if (callee == &harmless)
        return 0;
    bool is_input = fir_is_box(type) || (type->kind == KIND_FIR_REF && !fir_is_box_address(type));
    return is_input && calls_intrinsic(use->op) &&
                   (use->op->result_count || use != use->op->operands)
               ? EFFECT_READ
               : EFFECT_ANY;
}

/* Calls */

/* A pure subroutine can still write the target of a pointer that it is given. */
static bool passes_pointers(const Op *call)
{
    FOR_EACH_OPERAND (use, op_all_operands(call))
        if (may_hold_pointer(use->value->type))
            return true;
    return false;
}

const Callee *callee_of(Analysis *analysis, Op *call)
{
    Op *function = symbol_used_by(analysis->context, call);
    const Callee *callee = !op_is_function(function) ? &unknown
                           : function_has_body(function)
                               ? defined_callee(analysis, function)
                               : declared_callee(analysis->context, call, function);
    bool is_vague = (callee->ordered || callee->reaches_anything) && !callee->is_supplied;
    if (!is_vague || !(op_attr_value(call, SLOT_procedure_attrs) & FIR_PROC_ATTRS_PURE))
        return callee;
    return call->result_count ? &pure_function : passes_pointers(call) ? callee : &pure_subroutine;
}

unsigned argument_effect(Analysis *analysis, const Callee *callee, const Use *use)
{
    uint32_t index = (uint32_t)(use - use->op->operands);
    if (callee->is_supplied)
        return supplied_effect(callee, use);
    if (callee->is_pure_function) {
        /* It may change the temporaries that hold its result and its VALUE arguments. */
        Place place = place_of(analysis->context, use->value);
        return place.origin == ORIGIN_LOCAL && !place.declare ? EFFECT_ANY : EFFECT_READ;
    }
    return index < callee->argument_count ? callee->arguments[index] : EFFECT_ANY;
}

Str called_name(const Op *call)
{
    const Attr *symbol = dict_get(call->extra, ACC_HOST_SYMBOL);
    if (!symbol || symbol->kind != KIND_SYMBOL)
        symbol = op_attr(call, symbol_use_slot(call));
    return unmangle(symbol_leaf(symbol)->str);
}
