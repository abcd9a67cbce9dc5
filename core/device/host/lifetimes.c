/* Programs often let a variable die with its `enter data` still in force. Whatever next gets its
 * address would then seem present, with the dead variable's values. So in a file that enters data,
 * the runtime is told of deallocations, and of returns that end such local variables. */
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/query/storage.h"

typedef struct Lifetimes {
    Offload *offload;
    bool enters_data;
    Map seen;
    OpList locals; /* declarations, in the order of their functions */
    OpList deallocations;
} Lifetimes;

static bool calls_one_of(const Op *op, const char *const prefixes[])
{
    const Attr *callee = op_is(op, OP_FIR_CALL) ? op_attr(op, SLOT_callee) : NULL;
    for (; callee && op->operand_count && *prefixes; prefixes++)
        if (str_starts_with(symbol_leaf(callee)->str, str_from(*prefixes)))
            return true;
    return false;
}

static void note_entered(Lifetimes *lifetimes, const Op *function, Value *value)
{
    lifetimes->enters_data = true;
    for (int step = 0; value && step < MAX_STORAGE_STEPS; step++) {
        Op *declare = value->def;
        if (op_is_declare(declare) && op_is(declare->operands[0].value->def, OP_FIR_ALLOCA)) {
            /* The others may not be in sight at every return. */
            if (declare->block == op_region(function, 0)->first &&
                !map_get(&lifetimes->seen, declare))
                VEC_PUSH(lifetimes->offload->scratch, &lifetimes->locals, declare);
            map_put(&lifetimes->seen, declare, declare);
            return;
        }
        value = storage_alias(value) ? storage_alias(value) : storage_whole(value);
    }
}

static void emit_forget(Offload *offload, Op *before, Value *variable)
{
    Builder builder = builder_before(offload->context, before);
    Value *directive =
        emit_begin(offload, &builder, emit_word(&builder, false), emit_word(&builder, QUEUE_NONE));
    if (emit_clause(offload, &builder, directive, before, variable, (Uses){0}, 0))
        emit_runtime_call(&builder, "acckiln_forget", VALUES(directive), NULL);
}

static void scan_function(Lifetimes *lifetimes, Op *function)
{
    static const char *const entering[] = {"acckiln_copyin", "acckiln_create", "acc_map_data",
                                           NULL};
    static const char *const freeing[] = {"_FortranAAllocatableDeallocate",
                                          "_FortranAPointerDeallocate", NULL};
    lifetimes->locals.count = 0;
    FOR_EACH_NESTED_OP (op, function) {
        if (op_is(op, OP_ACC_ENTER_DATA))
            FOR_EACH_OPERAND (use, op_operands(op, SLOT_data))
                note_entered(lifetimes, function, use->value);
        else if (calls_one_of(op, entering))
            note_entered(lifetimes, function, op->operands[0].value);
        else if (op_is(op, OP_FIR_FREEMEM) || calls_one_of(op, freeing))
            VEC_PUSH(lifetimes->offload->scratch, &lifetimes->deallocations, op);
    }
    if (str_is(symbol_name(function)->str, "_QQmain"))
        return;
    VEC_FOR_EACH (local, &lifetimes->locals) {
        Variable variable;
        if (!variable_of(op_result(*local, 0), &variable) || variable.resizable)
            continue;
        FOR_EACH_BLOCK (block, op_region(function, 0))
            if (op_is(block->last, OP_FUNC_RETURN))
                emit_forget(lifetimes->offload, block->last, variable.value);
    }
}

void forget_dying_variables(Offload *offload, OpList functions)
{
    Lifetimes lifetimes = {offload, .seen = {.arena = offload->scratch}};
    VEC_FOR_EACH (function, &functions)
        scan_function(&lifetimes, *function);
    VEC_FOR_EACH (op, &lifetimes.deallocations) {
        Variable variable;
        Value *pointer = pointer_behind((*op)->operands[0].value, &variable);
        if (lifetimes.enters_data && pointer)
            emit_forget(offload, *op, pointer);
    }
}
