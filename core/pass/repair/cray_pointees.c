/* flang keeps a Cray pointee in a descriptor, and gives that the pointer's value before each use.
 * In a compute construct all threads would write the descriptor, and put a host address in it. So
 * it gets the value once, before the construct, and the pointee is then like any array pointer. */
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/region.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/library_names.h"
#include "core/pass/query/symbol_uses.h"
#include "core/pass/repair/repair.h"

/* The variable outside the construct that `name` stands for, or NULL if it is the construct's own.
 * Sets `entry` to its clause, if it has one. */
static Value *outer_variable(const Op *construct, Value *name, Op **entry)
{
    if (!op_is_declare(name->def))
        return NULL;
    if (!op_contains(construct, name->def))
        return name;
    Op *clause = name->def->operands[0].value->def;
    if (!op_has(clause, TRAIT_ACC_ENTRY) || acc_is_private_entry(clause) ||
        op_contains(construct, clause))
        return NULL;
    *entry = clause;
    return acc_entry_var(clause);
}

static bool is_association(Context *context, Op *op)
{
    const Op *callee = op_is(op, OP_FIR_CALL) ? symbol_used_by(context, op) : NULL;
    if (!callee || op->operand_count != 2 ||
        !str_is(runtime_entry(symbol_name(callee)->str), "PointerAssociateScalar"))
        return false;
    const Op *pointee = strip_address_casts(op->operands[0].value)->def;
    return op_is_declare(pointee) &&
           op_attr_value(pointee, SLOT_fortran_attrs) & FIR_VAR_ATTRS_CRAY_POINTEE &&
           op_is(strip_address_casts(op->operands[1].value)->def, OP_FIR_LOAD);
}

/* The addresses that the construct does more with than read. */
static Map find_changed_pointers(Arena *scratch, Op *construct)
{
    Map changed = {.arena = scratch};
    FOR_EACH_NESTED_OP (op, construct)
        if (!op_is(op, OP_FIR_CONVERT) && !op_is(op, OP_FIR_LOAD))
            FOR_EACH_OPERAND (use, op_all_operands(op))
                map_put(&changed, strip_address_casts(use->value), op);
    return changed;
}

static void hoist(Pass *pass, Op *construct, Op *call, const Map *changed, Map *done)
{
    Op *load = strip_address_casts(call->operands[1].value)->def, *first = construct, *unused;
    Value *pointee = strip_address_casts(call->operands[0].value);
    Value *pointer = strip_address_casts(load->operands[0].value);
    Value *outer_pointee = outer_variable(construct, pointee, &first);
    Value *outer_pointer = outer_variable(construct, pointer, &unused);
    if (!outer_pointee || !outer_pointer || map_get(changed, pointer))
        return;
    if (!map_get(done, pointee)) {
        map_put(done, pointee, call);
        Builder builder = builder_before(pass->context, first);
        Value *address = emit_load(
            &builder, emit_convert(&builder, outer_pointer, load->operands[0].value->type),
            op_result(load, 0)->type);
        Map copies = {.arena = pass->scratch};
        map_put(&copies, call->operands[0].value,
                emit_convert(&builder, outer_pointee, call->operands[0].value->type));
        map_put(&copies, call->operands[1].value,
                emit_convert(&builder, address, call->operands[1].value->type));
        build_clone(&builder, call, &copies);
    }
    erase_with_dead_operands(pass->scratch, call);
}

void repair_cray_pointees(Pass *pass, Op *construct)
{
    OpList calls = {0};
    FOR_EACH_NESTED_OP (op, construct)
        if (is_association(pass->context, op))
            VEC_PUSH(pass->scratch, &calls, op);
    if (!calls.count || !op_has(construct, TRAIT_ACC_COMPUTE))
        return;
    Map changed = find_changed_pointers(pass->scratch, construct), done = {.arena = pass->scratch};
    VEC_FOR_EACH (call, &calls)
        hoist(pass, construct, *call, &changed, &done);
}
