#include "core/device/schedule/analysis/calls.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_CALL_DEPTH = 32
};

static const Callee harmless = {0};
static const Callee pure_function = {.reads_outside = true};
static const Callee pure_subroutine = {UINT64_MAX, .reads_outside = true};
static const Callee unknown = {UINT64_MAX, .reads_outside = true, .writes_outside = true,
                               .ordered = true};

static void note_access(Callee *callee, const Map *arguments, const Access *access)
{
    const Place *place = &access->place;
    const uint64_t *bit = map_get(arguments, place->root);
    callee->ordered |= access->ordered;
    if (bit && !place_has_part(place, PART_POINTED)) {
        callee->writes |= access->writes ? *bit : 0;
        callee->atomic |= access->atomic ? *bit : 0;
        return;
    }
    bool is_own = place->origin >= ORIGIN_LOCAL && !place_has_part(place, PART_POINTED);
    if ((is_own || place->is_constant) && !access->ordered)
        return;
    callee->reads_outside = true;
    callee->writes_outside |= access->writes;
    callee->reaches_anything |= !place_has_aliases(place) || place->origin == ORIGIN_UNKNOWN;
}

static Callee read_body(Analysis *analysis, Op *function)
{
    const Block *entry = op_region(function, 0)->first;
    Map arguments = {.arena = analysis->arena};
    uint64_t *bits = NEW_ARRAY(analysis->arena, uint64_t, entry->args.count);
    Callee callee = {0};
    for (uint32_t i = 0; i < entry->args.count; i++) {
        bits[i] = callee_argument_bit(i);
        map_put(&arguments, block_arg(entry, i), &bits[i]);
        const Use *use = block_arg(entry, i)->uses;
        if (use && op_is_declare(use->op) && bits[i] != callee_argument_bit(UINT32_MAX) &&
            op_attr_value(use->op, SLOT_fortran_attrs) == FIR_VAR_ATTRS_INTENT_OUT)
            callee.defines |= bits[i];
    }
    Effects effects = effects_of(analysis, function, false);
    VEC_FOR_EACH (access, &effects.accesses)
        note_access(&callee, &arguments, access);
    return callee;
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

/* flang marks the functions of libm and of its own runtime. Those that give a number from numbers
 * compute an intrinsic; a constant string among the operands only locates an error. */
static bool is_intrinsic(Context *context, Op *call, const Op *function)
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
        if (is_memory_type(use->value->type) && !place_of(context, use->value).is_constant)
            return false;
        has_real |= use->value->type->kind == KIND_FLOAT_TYPE ||
                    use->value->type->kind == KIND_COMPLEX_TYPE;
    }
    return has_real || str_starts_with(name, STR("_FortranAMod"));
}

/* A pure subroutine can still write the target of a pointer that it is given. */
static bool passes_only_numbers(const Op *call)
{
    FOR_EACH_OPERAND (use, op_all_operands(call)) {
        Type *type = use->value->type;
        if (!is_fortran_scalar(fir_scalar_type(type)) ||
            (fir_is_reference(type) && fir_is_box(type->type)))
            return false;
    }
    return true;
}

Str called_name(const Op *call)
{
    const Attr *symbol = dict_get(call->extra, ACC_HOST_SYMBOL);
    if (!symbol || symbol->kind != KIND_SYMBOL)
        symbol = op_attr(call, symbol_use_slot(call));
    return unmangle(symbol_leaf(symbol)->str);
}

const Callee *callee_of(Analysis *analysis, Op *call)
{
    Op *function = symbol_used_by(analysis->context, call);
    if (!op_is_function(function))
        return &unknown;
    const Callee *callee = function_has_body(function) ? defined_callee(analysis, function)
                           : is_intrinsic(analysis->context, call, function) ? &harmless
                                                                             : &unknown;
    bool is_vague = callee->ordered || callee->reaches_anything;
    if (!is_vague || !(op_attr_value(call, SLOT_procedure_attrs) & FIR_PROC_ATTRS_PURE))
        return callee;
    return call->result_count          ? &pure_function
           : passes_only_numbers(call) ? &pure_subroutine
                                       : callee;
}
