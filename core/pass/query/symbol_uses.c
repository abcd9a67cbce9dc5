#include "core/pass/query/symbol_uses.h"

#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/query/fortran.h"

SlotName symbol_use_slot(const Op *op)
{
    switch (op->info->code) {
    case OP_FIR_CALL:
    case OP_FUNC_CALL:
    case OP_LLVM_CALL:
        return op_attr(op, SLOT_callee) ? SLOT_callee : SLOT_NONE;
    case OP_FIR_ADDRESS_OF:
        return SLOT_symbol;
    case OP_FIR_DT_ENTRY:
        return SLOT_proc;
    case OP_FUNC_CONSTANT:
        return SLOT_value;
    case OP_LLVM_MLIR_ADDRESSOF:
        return SLOT_global_name;
    case OP_MEMREF_GET_GLOBAL:
        return SLOT_name;
    default:
        return SLOT_NONE;
    }
}

Op *symbol_used_by(Context *context, Op *op)
{
    SlotName slot = op ? symbol_use_slot(op) : SLOT_NONE;
    return slot ? symbol_resolve(context, op, op_attr(op, slot)) : NULL;
}

const Attr *explicit_declare(const Op *op)
{
    const Attr *attr = op ? dict_get(op->extra, ACC_DECLARE) : NULL;
    return attr && attr->kind == KIND_ACC_DECLARE && !attr->high ? attr : NULL;
}

/* A member of a common block is reached by an offset and a conversion. */
static bool is_only_declared(const Value *address, int steps_left)
{
    FOR_EACH_USE (use, address) {
        const Op *op = use->op;
        bool moves = op_is(op, OP_FIR_COORDINATE_OF) || op_is(op, OP_FIR_CONVERT);
        bool idle = moves ? steps_left && is_only_declared(&op->results[0], steps_left - 1)
                          : op_is_declare(op) && !op->results[0].uses &&
                                !op->results[op->result_count - 1].uses;
        if (!idle)
            return false;
    }
    return address->uses != NULL;
}

bool is_idle_address(const Op *op)
{
    return op_is(op, OP_FIR_ADDRESS_OF) && is_only_declared(&op->results[0], 3);
}
