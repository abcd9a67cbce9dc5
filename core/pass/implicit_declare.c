/* Makes the globals that device code names exist on the device. A compute construct takes the
 * address of a variable outside instead, where acc-implicit-data maps it. Constants, and whatever
 * routines and recipes name, are marked as if in `declare copyin`. */
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/passes.h"
#include "core/pass/query/device_code.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Declarer {
    Pass *pass;
    Op *module;
    OpList pending; /* code and initializers whose globals are yet to be marked */
    Map records;    /* whose type descriptors have been */
} Declarer;

/* The device cannot have its own copy of a constant that another file defines. No clause could map
 * what an LLVM pointer points at. */
static bool is_better_mapped(const Op *global)
{
    return op_is_global(global) && !op_is(global, OP_LLVM_MLIR_GLOBAL) &&
           !explicit_declare(global) && !op_attr(global, SLOT_data_attr) &&
           !(op_attr(global, SLOT_constant) && global_has_value(global));
}

static void hoist_addresses(Pass *pass, Op *construct)
{
    Map hoisted = {.arena = pass->scratch};
    for (Op *op = op_walk_next(construct, construct), *next; op; op = next) {
        next =
            op_has(op, TRAIT_ISOLATED) ? op_walk_past(op, construct) : op_walk_next(op, construct);
        const Op *global = op->operand_count ? NULL : symbol_used_by(pass->context, op);
        if (!is_better_mapped(global) || !op_has(op, TRAIT_PURE))
            continue;
        /* With two addresses, a scalar would get two private copies. */
        Value *address = op_result(op, 0), *earlier = map_get(&hoisted, global);
        if (earlier && earlier->type == address->type) {
            value_replace_uses(address, earlier);
            op_erase(op);
        } else {
            block_insert(construct->block, construct, op);
            map_put(&hoisted, global, address);
        }
    }
}

static void declare(Declarer *declarer, Op *global)
{
    Context *context = declarer->pass->context;
    if (!op_is_global(global) || dict_get(global->extra, ACC_DECLARE) ||
        op_attr(global, SLOT_data_attr))
        return;
    global->extra =
        dict_set(context, global->extra, ACC_DECLARE,
                 INTERN(context, .kind = KIND_ACC_DECLARE, .value = ACC_DATA_CLAUSE_COPYIN,
                        .high = !op_attr(global, SLOT_constant)));
    VEC_PUSH(declarer->pass->scratch, &declarer->pending, global);
}

/* flang describes the type `_QMmTnameK4` in the global `_QMmE.dt.name.4`. */
static Attr *type_descriptor_name(Pass *pass, Str record)
{
    size_t after = record.size;
    while (after && record.data[after - 1] != 'T')
        after--;
    if (!after)
        return NULL;
    char *name = arena_copy(pass->scratch, record.data, record.size);
    for (size_t i = after; i < record.size; i++)
        if (name[i] == 'K' || name[i] == 'N')
            name[i] = name[i] == 'K' ? '.' : '-';
    return attr_string(pass->context, arena_format(pass->scratch, "%.*sE.dt.%.*s", (int)after - 1,
                                                   name, (int)(record.size - after), name + after));
}

/* flang makes these ops point at the descriptor of their derived type. */
static void declare_type_descriptor(Declarer *declarer, const Op *op)
{
    Type *type = op_is(op, OP_FIR_EMBOX) || op_is(op, OP_FIR_REBOX) ? op->results[0].type
                 : op_is(op, OP_FIR_TYPE_DESC) || op_is(op, OP_FIR_ALLOCA)
                     ? op_attr(op, SLOT_in_type)
                     : NULL;
    type = type ? fir_scalar_type(type) : NULL;
    if (!type || type->kind != KIND_FIR_TYPE || map_get(&declarer->records, type))
        return;
    map_put(&declarer->records, type, type);
    Attr *name = type_descriptor_name(declarer->pass, type->str);
    if (name)
        declare(declarer, symbol_find(declarer->pass->context, declarer->module, name));
}

static void declare_used(Declarer *declarer, Op *code)
{
    FOR_EACH_NESTED_OP (op, code) {
        Op *global = symbol_used_by(declarer->pass->context, op);
        if (op_is_global(global) && !is_idle_address(op))
            declare(declarer, global);
        declare_type_descriptor(declarer, op);
    }
}

static bool run(Pass *pass, Op *module)
{
    Routines routines = routines_of(pass->context, pass->scratch, module, ACC_DEVICE_TYPE_NONE);
    DeviceCode code = device_code_of(&routines, pass->scratch, module);
    Declarer declarer = {pass, module, code.bodies, {.arena = pass->scratch}};
    VEC_FOR_EACH (construct, &code.constructs) {
        hoist_addresses(pass, *construct);
        VEC_PUSH(pass->scratch, &declarer.pending, *construct);
    }
    FOR_EACH_OP (op, op_region(module, 0)->first)
        if (op_is_global(op) && dict_get(op->extra, ACC_DECLARE))
            VEC_PUSH(pass->scratch, &declarer.pending, op);
    while (declarer.pending.count)
        declare_used(&declarer, declarer.pending.items[--declarer.pending.count]);
    return true;
}

const PassInfo acc_implicit_declare = {
    .name = "acc-implicit-declare",
    .summary = "Declare on the device the globals that device code uses, or have them mapped",
    .scope = PASS_ON_MODULE,
    .run = run,
};
