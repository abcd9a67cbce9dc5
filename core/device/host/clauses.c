/* What each data clause asks of the runtime. */
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/memory/place.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"
#include "core/pass/query/used_components.h"

/* The clause that makes an implicit one `present` may not have run: its `if` may be false. */
static unsigned presence_flags(Context *context, const Op *entry)
{
    if (!op_attr_value(entry, SLOT_implicit))
        return CLAUSE_REQUIRES;
    /* Of a record that is present in parts, the rest is copied under `default(present)` too. */
    return (dict_get(entry->extra, ACC_FROM_DEFAULT) ? CLAUSE_REQUIRES : CLAUSE_ALLOCATES) |
           CLAUSE_COPIES_IN |
           (address_is_read_only(context, acc_entry_var(entry)) ? 0 : CLAUSE_COPIES_OUT);
}

static unsigned entry_flags(Context *context, const Op *entry)
{
    switch (entry->info->code) {
    case OP_ACC_COPYIN:
        return CLAUSE_ALLOCATES | CLAUSE_COPIES_IN;
    case OP_ACC_CREATE:
    case OP_ACC_DECLARE_DEVICE_RESIDENT:
        return CLAUSE_ALLOCATES;
    case OP_ACC_PRESENT:
        return presence_flags(context, entry);
    case OP_ACC_ATTACH:
        return CLAUSE_POINTER_ONLY;
    case OP_ACC_UPDATE_DEVICE:
        return CLAUSE_REQUIRES | CLAUSE_COPIES_IN;
    case OP_ACC_USE_DEVICE:
        return CLAUSE_REQUIRES | CLAUSE_TAKES_PART;
    case OP_ACC_FIRSTPRIVATE_MAP:
        return CLAUSE_TEMPORARY;
    default:
        return 0;
    }
}

static unsigned modifier_flags(const Op *op)
{
    int64_t modifiers = op_attr_value(op, SLOT_modifiers),
            cause = op_attr_value(op, SLOT_dataClause);
    bool zeroes = modifiers & ACC_MODIFIER_ZERO || cause == ACC_DATA_CLAUSE_CREATE_ZERO ||
                  cause == ACC_DATA_CLAUSE_COPYOUT_ZERO;
    return (zeroes ? CLAUSE_ZEROES : 0) |
           (modifiers & ACC_MODIFIER_ALWAYSIN ? CLAUSE_ALWAYS_IN : 0) |
           (modifiers & ACC_MODIFIER_ALWAYSOUT ? CLAUSE_ALWAYS_OUT : 0);
}

/* flang names a procedure's variable `_QFprocedureEname`, and the main program's `_QFEname`. */
static bool is_saved_local(Context *context, Value *variable)
{
    const Op *global = symbol_used_by(context, storage_root(variable)->def);
    Str name = op_is(global, OP_FIR_GLOBAL) ? symbol_name(global)->str : STR("");
    return str_starts_with(name, STR("_Q")) && str_contains(name, STR("F")) &&
           !str_contains(name, STR("FE"));
}

/* A saved variable keeps its values between calls, so its copy must too. */
static unsigned declare_flags(Context *context, const Op *entry, unsigned flags)
{
    Variable variable;
    if (!(flags & CLAUSE_ALLOCATES) || !variable_of(acc_entry_var(entry), &variable))
        return 0;
    if (variable.resizable)
        return variable.is_pointer ? 0 : CLAUSE_DECLARED;
    bool copies = flags & (CLAUSE_COPIES_IN | CLAUSE_COPIES_OUT);
    if (copies || !is_saved_local(context, variable.value))
        return 0;
    return CLAUSE_LASTS | (flags & CLAUSE_ZEROES ? 0 : CLAUSE_COPIES_IN);
}

bool is_reached(const Op *directive, const Op *entry)
{
    if (!op_is(directive, OP_ACC_DATA) && !op_is(directive, OP_ACC_DECLARE))
        return directive->region_count || directive == entry;
    FOR_EACH_USE (use, &entry->results[0])
        if (use->op != directive && !op_has(use->op, TRAIT_ACC_EXIT))
            return true;
    return false;
}

static unsigned clause_flags(Context *context, const Op *directive, const Op *entry)
{
    unsigned flags = entry_flags(context, entry) | modifier_flags(entry);
    const Op *copyout = data_exit_of(entry, OP_ACC_COPYOUT);
    if (copyout)
        flags |= CLAUSE_COPIES_OUT | modifier_flags(copyout);
    if (data_exit_of(entry, OP_ACC_UPDATE_HOST))
        flags |= CLAUSE_REQUIRES | CLAUSE_COPIES_OUT;
    if (data_exit_of(entry, OP_ACC_DETACH))
        flags |= CLAUSE_POINTER_ONLY;
    if (op_attr_value(entry, SLOT_implicit))
        flags |= CLAUSE_TAKES_PART;
    if (op_attr(directive, SLOT_ifPresent))
        flags &= ~(unsigned)CLAUSE_REQUIRES;
    if (dict_get(entry->extra, ACC_UNCHANGED))
        flags &= ~(unsigned)CLAUSE_COPIES_OUT;
    if (op_is(directive, OP_ACC_DECLARE_ENTER))
        flags |= declare_flags(context, entry, flags);
    return flags | (is_reached(directive, entry) ? CLAUSE_REACHED : 0);
}

bool list_entry(Offload *offload, Builder *builder, Value *directive, const Op *op, Op *entry)
{
    /* A construct may share a clause that has been entered around it. */
    if (!op_has(entry, TRAIT_ACC_ENTRY) || op_is(entry, OP_ACC_DEVICEPTR) ||
        op_is(entry, OP_ACC_DECLARE_LINK) ||
        (op->region_count && map_get(&offload->clauses, entry)))
        return true;
    unsigned flags = clause_flags(offload->context, op, entry);
    ClauseRecord *record =
        list_clause(offload, builder, directive, entry, host_variable(acc_entry_var(entry)),
                    op_operands(entry, SLOT_bounds), flags);
    map_put(&offload->clauses, entry, record);
    return record && emit_components(offload, builder, record, entry);
}

bool emit_clauses(Offload *offload, Builder *builder, Value *directive, Op *op)
{
    bool succeeded = true;
    FOR_EACH_OPERAND (use, op_operands(op, SLOT_data))
        succeeded &= list_entry(offload, builder, directive, op, use->value->def);
    emit_listed_clauses(offload, builder, directive);
    return succeeded;
}
