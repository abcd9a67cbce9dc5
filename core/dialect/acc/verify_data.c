/* Checks of data clauses, recipes, and the directives that take data clauses. Messages keep LLVM's
 * key words, which users search for. */
#include "core/analysis/verify.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/hooks.gen.h"
#include "core/text/printer.h"

#define CLAUSE(name) (1U << ACC_DATA_CLAUSE_##name)
#define COPYIN_CLAUSES (CLAUSE(COPYIN) | CLAUSE(COPYIN_READONLY))
#define COPYOUT_CLAUSES (CLAUSE(COPYOUT) | CLAUSE(COPYOUT_ZERO))
#define CREATE_CLAUSES (CLAUSE(CREATE) | CLAUSE(CREATE_ZERO))
#define COPY_MODIFIERS (ACC_MODIFIER_ALWAYS | ACC_MODIFIER_CAPTURE)

/* One clause may become two ops: `copy` is a copyin and a copyout. */
typedef struct ClauseRule {
    uint32_t clauses; /* that the op may come from, beyond its default */
    uint32_t modifiers;
} ClauseRule;

static ClauseRule clause_rule(const Op *op)
{
    switch (op->info->code) {
    case OP_ACC_COPYIN:
        return (ClauseRule){op_attr_value(op, SLOT_implicit)
                                ? UINT32_MAX
                                : COPYIN_CLAUSES | CLAUSE(COPY) | CLAUSE(REDUCTION),
                            COPY_MODIFIERS | ACC_MODIFIER_READONLY};
    case OP_ACC_CREATE:
        return (ClauseRule){CREATE_CLAUSES | COPYOUT_CLAUSES, COPY_MODIFIERS | ACC_MODIFIER_ZERO};
    case OP_ACC_COPYOUT:
        return (ClauseRule){COPYOUT_CLAUSES | CLAUSE(COPY) | CLAUSE(REDUCTION),
                            COPY_MODIFIERS | ACC_MODIFIER_ZERO};
    case OP_ACC_DELETE:
        return (ClauseRule){CREATE_CLAUSES | COPYIN_CLAUSES | CLAUSE(PRESENT) | CLAUSE(NO_CREATE) |
                                CLAUSE(DECLARE_DEVICE_RESIDENT) | CLAUSE(DECLARE_LINK),
                            COPY_MODIFIERS | ACC_MODIFIER_ZERO | ACC_MODIFIER_READONLY};
    case OP_ACC_DETACH:
        return (ClauseRule){CLAUSE(ATTACH), 0};
    case OP_ACC_UPDATE_HOST:
        return (ClauseRule){CLAUSE(UPDATE_SELF), 0};
    case OP_ACC_CACHE:
        return (ClauseRule){CLAUSE(CACHE_READONLY), ACC_MODIFIER_READONLY};
    default:
        return (ClauseRule){0, 0};
    }
}

static const char *short_name(const Op *op)
{
    return op->info->name.data + op->info->dialect_size + 1;
}

static bool verify_intent(Context *context, Op *op)
{
    ClauseRule rule = clause_rule(op);
    int slot = slot_index(op->info, SLOT_dataClause);
    const Attr *clause = op_attr_at(op, slot);
    if (clause != slot_default(context, &op->info->slots[slot]) &&
        !(rule.clauses >> clause->value & 1))
        return error_at_op(context, op,
                           "data clause associated with %s operation must match its intent or "
                           "specify original clause this operation was decomposed from",
                           short_name(op));
    int64_t invalid = op_attr_value(op, SLOT_modifiers) & ~(int64_t)rule.modifiers;
    if (invalid && !rule.modifiers)
        return error_at_op(context, op, "no data clause modifiers are allowed");
    const EnumCase *modifier = kind_info(KIND_ACC_MODIFIER)->cases->cases;
    while (invalid && (!modifier->value || (invalid & modifier->value) != modifier->value))
        modifier++;
    return !invalid ||
           error_at_op(context, op, "invalid data clause modifiers: %s", modifier->name);
}

static bool verify_recipe_use(Context *context, Op *op)
{
    if (acc_entry_recipe(context, op) ||
        (acc_is_mappable(acc_entry_var(op)->type) && !op_is(op, OP_ACC_REDUCTION)))
        return true;
    Attr *recipe = op_attr(op, SLOT_recipe);
    if (!recipe)
        return op_error(context, op, "recipe expected for %s", short_name(op));
    return op_error(context, op, "expected symbol reference %s to point to a %s declaration",
                    attr_text(context, recipe), short_name(op));
}

bool verify_data_clause(Context *context, Op *op)
{
    /* It stands in for the entry op of any clause whose own is out of reach. */
    if (op_is(op, OP_ACC_GETDEVICEPTR))
        return true;
    if (!verify_intent(context, op))
        return false;
    const Value *var = op_operand(op, SLOT_var);
    if (!var)
        return true;
    if (acc_is_pointer_like(var->type) && op_attr(op, SLOT_varType) == var->type)
        return error_at_op(context, op, "varType must capture the element type of var");
    if (acc_is_private_entry(op))
        return verify_recipe_use(context, op);
    const Value *acc_var = op->result_count ? op_result(op, 0) : op_operand(op, SLOT_acc_var);
    return var->type == acc_var->type || op_is(op, OP_ACC_FIRSTPRIVATE_MAP) ||
           error_at_op(context, op, "input and output types must match");
}

bool verify_bounds(Context *context, Op *op)
{
    return op_operand(op, SLOT_extent) || op_operand(op, SLOT_upperbound) ||
           error_at_op(context, op, "expected extent or upperbound.");
}

static bool starts_with_args(const Region *region, uint32_t count, const Type *type, bool all_typed)
{
    const Block *entry = region->first;
    return entry->args.count >= count && block_arg(entry, 0)->type == type &&
           (!all_typed || block_arg(entry, count - 1)->type == type);
}

static bool verify_combiner(Context *context, Op *op, const Region *combiner, const Type *type)
{
    if (!starts_with_args(combiner, 2, type, true))
        return op_error(
            context, op,
            "expects combiner region with the first two arguments of the reduction type");
    FOR_EACH_BLOCK (block, combiner) {
        const Op *yield = block->last;
        if (op_is(yield, OP_ACC_YIELD) &&
            (yield->operand_count != 1 || yield->operands[0].value->type != type))
            return op_error(context, op,
                            "expects combiner region to yield a value of the reduction type");
    }
    return true;
}

bool verify_recipe(Context *context, Op *op)
{
    const Type *type = op_attr(op, SLOT_type);
    bool reduction = op_is(op, OP_ACC_REDUCTION_RECIPE);
    for (uint32_t i = 0; i < op->region_count; i++) {
        const Region *region = op_region(op, i);
        SlotName slot = op->info->slot_names[op->info->first_region + i];
        const char *name = region_slot(op->info, i)->name.data;
        if (slot == SLOT_destroy && (!region->first || reduction))
            continue;
        if (!region->first)
            return op_error(context, op, "expects non-empty %s region", name);
        if (slot == SLOT_combiner && !verify_combiner(context, op, region, type))
            return false;
        if (slot == SLOT_copy && !starts_with_args(region, 2, type, false))
            return op_error(context, op,
                            "expects copy region with two arguments of the privatization type");
        if (!starts_with_args(region, 1, type, false))
            return op_error(context, op, "expects %s region first argument of the %s type", name,
                            reduction ? "reduction" : "privatization");
    }
    return true;
}

static bool verify_private_list(Context *context, Op *op, SlotName slot, OpCode entry)
{
    const char *name = op_infos[entry].name.data + strlen("acc.");
    Uses uses = op_operands(op, slot);
    FOR_EACH_OPERAND (use, uses) {
        if (!op_is(use->value->def, entry))
            return op_error(context, op, "expected %s as defining op", name);
        use->value->scratch = use;
    }
    FOR_EACH_OPERAND (use, uses)
        if (use->value->scratch != use)
            return op_error(context, op, "%s operand appears more than once", name);
    return true;
}

bool verify_private_clauses(Context *context, Op *op)
{
    return verify_private_list(context, op, SLOT_privates, OP_ACC_PRIVATE) &&
           verify_private_list(context, op, SLOT_firstprivates, OP_ACC_FIRSTPRIVATE) &&
           verify_private_list(context, op, SLOT_reductions, OP_ACC_REDUCTION);
}

/* Which entry ops a directive takes, and what it says when it has none or a wrong one. */
typedef struct DataRule {
    const char *if_empty, *if_wrong;
    OpCode entries[8];
} DataRule;

static const DataRule *data_rule(const Op *op)
{
    static const char entry_only[] = "expect data entry operation as defining op";
    static const char entry_or_exit[] =
        "expect data entry/exit operation or acc.getdeviceptr as defining op";
    static const DataRule
        construct = {NULL,
                     entry_or_exit,
                     {OP_ACC_COPYIN, OP_ACC_CREATE, OP_ACC_PRESENT, OP_ACC_NOCREATE, OP_ACC_ATTACH,
                      OP_ACC_DEVICEPTR, OP_ACC_GETDEVICEPTR}},
        host_data = {"at least one operand must appear on the host_data operation",
                     entry_only,
                     {OP_ACC_USE_DEVICE}},
        enter = {"at least one operand must be present in dataOperands on the enter data operation",
                 entry_only,
                 {OP_ACC_COPYIN, OP_ACC_CREATE, OP_ACC_ATTACH}},
        leave = {"at least one operand must be present in dataOperands on the exit data operation",
                 NULL,
                 {0}},
        update = {"at least one value must be present in dataOperands",
                  entry_or_exit,
                  {OP_ACC_UPDATE_DEVICE, OP_ACC_GETDEVICEPTR}},
        declare = {"at least one operand must appear on the declare operation",
                   "expect valid declare data entry operation or acc.getdeviceptr as defining op",
                   {OP_ACC_COPYIN, OP_ACC_CREATE, OP_ACC_PRESENT, OP_ACC_DEVICEPTR,
                    OP_ACC_GETDEVICEPTR, OP_ACC_DECLARE_DEVICE_RESIDENT, OP_ACC_DECLARE_LINK}};
    switch (op->info->code) {
    case OP_ACC_HOST_DATA:
        return &host_data;
    case OP_ACC_ENTER_DATA:
        return &enter;
    case OP_ACC_EXIT_DATA:
        return &leave;
    case OP_ACC_UPDATE:
        return &update;
    case OP_ACC_DECLARE:
    case OP_ACC_DECLARE_ENTER:
    case OP_ACC_DECLARE_EXIT:
        return &declare;
    default:
        return &construct;
    }
}

bool verify_data_operands(Context *context, Op *op)
{
    if (op_is(op, OP_ACC_DATA) && !op->operand_count && !op_attr(op, SLOT_defaultAttr))
        return error_at_op(
            context, op,
            "at least one operand or the default attribute must appear on the data operation");
    const DataRule *rule = data_rule(op);
    Uses data = op_operands(op, SLOT_data);
    if (!data.count && rule->if_empty && !op_operand(op, SLOT_token))
        return error_at_op(context, op, "%s", rule->if_empty);
    FOR_EACH_OPERAND (use, data) {
        const OpCode *entry = rule->entries;
        while (*entry && !op_is(use->value->def, *entry))
            entry++;
        if (!*entry && rule->if_wrong)
            return error_at_op(context, op, "%s", rule->if_wrong);
    }
    return true;
}
