/* A Fortran scalar with no data clause is firstprivate in a parallel or serial construct, and a DO
 * variable is private in any compute construct. flang says neither. Only a scalar that the
 * construct may change needs the copy. */
#include "core/ir/symbol.h"
#include "core/pass/lower/lowering.h"
#include "core/pass/query/acc_loops.h"

static void note_mapped(Lowering *lowering, Value *variable)
{
    if (op_has(variable->def, TRAIT_ACC_ENTRY))
        variable = acc_entry_var(variable->def);
    if (!op_is_declare(variable->def) || map_get(&lowering->mapped, variable->def))
        return;
    map_put(&lowering->mapped, variable->def, variable->def);
    VEC_PUSH(lowering->scratch, &lowering->mapped_list, variable->def);
}

void note_mapped_variables(Lowering *lowering, const Op *op)
{
    if (op_has(op, TRAIT_ACC_DATA_REGION) || op_is(op, OP_ACC_DECLARE_ENTER))
        FOR_EACH_OPERAND (use, op_operands(op, SLOT_data))
            note_mapped(lowering, use->value);
}

static bool may_write(const Use *use)
{
    const Op *op = use->op;
    if (op_is(op, OP_FIR_LOAD) || op_is(op, OP_ACC_FIRSTPRIVATE) || op_is(op, OP_ACC_REDUCTION))
        return false;
    if (op_is(op, OP_HLFIR_ASSIGN))
        return use_slot(use) == SLOT_lhs;
    return !op_is(op, OP_ACC_PRIVATE);
}

static bool is_declared(Context *context, Op *declare)
{
    Op *address = strip_address_casts(declare->operands[0].value)->def;
    const Op *global = op_is(address, OP_FIR_ADDRESS_OF)
                           ? symbol_resolve(context, address, op_attr(address, SLOT_symbol))
                           : NULL;
    return dict_get(declare->extra, ACC_DECLARE) ||
           (global && dict_get(global->extra, ACC_DECLARE));
}

typedef struct Scan {
    Lowering *lowering;
    Builder *builder;
    Op *construct;
    Map settled;  /* declarations that have a clause or a copy, or need none */
    Map reducing; /* a declaration, to the latest loop that reduces it */
} Scan;

static void privatize(Scan *scan, Value *value, const Op *writer)
{
    Lowering *lowering = scan->lowering;
    Cleanup cleanup = {0};
    Variable *variable = &cleanup.variable;
    if (!op_is_declare(value->def) || value->type->kind != KIND_FIR_REF ||
        !is_fortran_scalar(value->type->type))
        return;
    /* What only a reduction changes is shared, so that its result gets out. */
    const Op *reducer = map_get(&scan->reducing, value->def);
    if (map_get(&scan->settled, value->def) || (reducer && op_contains(reducer, writer)))
        return;
    map_put(&scan->settled, value->def, value->def);

    if (current_copy(lowering, value) != value || op_contains(scan->construct, value->def) ||
        map_get(&lowering->mapped, value->def) || is_declared(lowering->context, value->def) ||
        !variable_of(value, variable))
        return;
    bind_fortran_copy(lowering, scan->builder, variable,
                      emit_fortran_copy(lowering, scan->builder, &cleanup, true));
}

static void scan_loop(Scan *scan, Op *loop)
{
    FOR_EACH_OPERAND (use, op_operands(loop, SLOT_reductions)) {
        Op *declare = acc_entry_var(use->value->def)->def;
        if (declare && !op_contains(map_get(&scan->reducing, declare), loop))
            map_put(&scan->reducing, declare, loop);
    }
    FOR_EACH_OPERAND (use, op_operands(loop, SLOT_privates))
        if (is_plain_do_variable(loop, use->value->def))
            privatize(scan, acc_entry_var(use->value->def), loop);
}

void privatize_implicit_scalars(Lowering *lowering, Builder *builder, Op *construct)
{
    Scan scan = {
        lowering, builder, construct, {.arena = lowering->scratch}, {.arena = lowering->scratch}};
    FOR_EACH_OPERAND (use, op_all_operands(construct)) {
        Value *variable =
            op_has(use->value->def, TRAIT_ACC_ENTRY) ? acc_entry_var(use->value->def) : use->value;
        if (variable->def)
            map_put(&scan.settled, variable->def, variable->def);
    }
    FOR_EACH_NESTED_OP (op, construct) {
        if (op_is(op, OP_ACC_LOOP))
            scan_loop(&scan, op);
        for (uint32_t i = 0; i < op->operand_count && !op_is(construct, OP_ACC_KERNELS); i++)
            if (op_is_declare(op->operands[i].value->def) && may_write(&op->operands[i]))
                privatize(&scan, op->operands[i].value, op);
    }
}
