/* What host code does to data that may be on a device, outside any directive.
 *
 * A variable may die with its `enter data` still in force, and the runtime must know, or whatever
 * next gets its address would seem present. It hears of the heap from free, where the link lets it.
 *
 * An array function's result may be computed on the device. Other compilers have it computed in the
 * variable that it is assigned to, and so in that variable's device copy. flang does so only at
 * times, and then the host's copy gets nothing. Here both get the result. */
#include "core/device/call_graph.h"
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/query/library_names.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Lifetimes {
    Offload *offload;
    CallGraph *users; /* marks the functions that may use a device */
    Map shown;        /* the declarations of variables that a directive or such a function gets */
    bool enters_data;
    OpList deallocations, assignments;
} Lifetimes;

static bool is_any_call(const Op *op)
{
    return op_is_call(op) || op_is(op, OP_FIR_DISPATCH);
}

static bool calls_out_of_sight(Context *context, Op *op)
{
    const Op *callee = is_any_call(op) ? symbol_used_by(context, op) : NULL;
    return is_any_call(op) && (!callee || (!function_has_body(callee) &&
                                           !is_library_function(symbol_name(callee)->str)));
}

static bool may_use_device(const Lifetimes *lifetimes, Op *call)
{
    Context *context = lifetimes->offload->context;
    return calls_out_of_sight(context, call) ||
           (is_any_call(call) &&
            call_graph_is_marked(lifetimes->users, symbol_used_by(context, call)));
}

static bool calls_one_of(const Op *op, const char *const prefixes[])
{
    const Attr *callee = op_is(op, OP_FIR_CALL) ? op_attr(op, SLOT_callee) : NULL;
    for (; callee && op->operand_count && *prefixes; prefixes++)
        if (str_starts_with(symbol_leaf(callee)->str, str_from(*prefixes)))
            return true;
    return false;
}

/* Local variables */

static bool is_local(const Op *op)
{
    return op_is_declare(op) &&
           op_is(strip_address_casts(op->operands[0].value)->def, OP_FIR_ALLOCA);
}

static void note_shown(Lifetimes *lifetimes, Uses uses)
{
    FOR_EACH_OPERAND (use, uses) {
        Value *value = use->value;
        for (int step = 0; value && step < MAX_STORAGE_STEPS; step++) {
            if (is_local(value->def))
                map_put(&lifetimes->shown, value->def, value->def);
            value = op_is(value->def, OP_HLFIR_COPY_IN) ? value->def->operands[0].value
                    : storage_alias(value)              ? storage_alias(value)
                                                        : storage_whole(value);
        }
    }
}

/* A function's result lives on, in its caller's memory. */
static bool is_result(const Op *declare)
{
    for (uint32_t i = 0; i < declare->result_count; i++)
        FOR_EACH_USE (use, &declare->results[i])
            if (op_is(use->op, OP_FIR_LOAD) && use->op->results[0].uses &&
                op_is(use->op->results[0].uses->op, OP_FUNC_RETURN))
                return !is_fortran_scalar(use->op->results[0].type);
    return false;
}

static bool may_be_entered(const Lifetimes *lifetimes, const Op *op)
{
    return is_local(op) &&
           (map_get(&lifetimes->shown, op) ||
            op_attr_value(op, SLOT_fortran_attrs) &
                (FIR_VAR_ATTRS_TARGET | FIR_VAR_ATTRS_INTERNAL_ASSOC)) &&
           !is_result(op);
}

static void emit_forget(Context *context, Op *before, Op *declare)
{
    Builder builder = builder_before(context, before);
    Value *address = strip_address_casts(declare->operands[0].value);
    Value *size = emit_variable_size(&builder, address);
    if (size)
        emit_runtime_call(&builder, "acckiln_forget", VALUES(address, size), NULL);
}

/* flang declares those of a BLOCK just after it saves the stack, and the others first of all. */
static void forget_locals(const Lifetimes *lifetimes, Op *function, Block *block)
{
    Context *context = lifetimes->offload->context;
    OpList ends = {0};
    if (block == op_region(function, 0)->first)
        FOR_EACH_BLOCK (each, block->region)
            if (op_is(each->last, OP_FUNC_RETURN))
                VEC_PUSH(lifetimes->offload->scratch, &ends, each->last);
    FOR_EACH_OP (op, block) {
        if (op_is(op, OP_LLVM_INTR_STACKSAVE)) {
            ends.count = 0;
            FOR_EACH_USE (use, op_result(op, 0))
                VEC_PUSH(lifetimes->offload->scratch, &ends, use->op);
        } else if (op_is(op, OP_LLVM_INTR_STACKRESTORE)) {
            ends.count = 0;
        } else if (ends.count && may_be_entered(lifetimes, op)) {
            VEC_FOR_EACH (end, &ends)
                emit_forget(context, *end, op);
        }
    }
}

/* Function results */

/* The call that an assignment takes its array from, if that may use a device. */
static Op *assigned_call(const Lifetimes *lifetimes, const Op *assign)
{
    const Op *evaluation = op_operand(assign, SLOT_rhs)->def;
    if (!op_is(evaluation, OP_HLFIR_EVAL_IN_MEM) || evaluation->block != assign->block)
        return NULL;
    FOR_EACH_USE (use, block_arg(op_region(evaluation, 0)->first, 0)) {
        Op *call = op_is(use->op, OP_FIR_SAVE_RESULT) ? use->op->operands[0].value->def : NULL;
        if (call && call->block == use->op->block && may_use_device(lifetimes, call))
            return call;
    }
    return NULL;
}

/* The call between the evaluation and the assignment keeps flang from joining them. */
static void pass_result_on(Offload *offload, Op *assign, Op *call)
{
    Context *context = offload->context;
    Builder builder = builder_before(context, call);
    Value *result = emit_record(&builder, RESULT_WORDS);
    emit_runtime_call(&builder, "acckiln_expect_result", VALUES(result, block_arg(call->block, 0)),
                      NULL);
    builder = builder_after(context, op_parent(call));
    Value *has_come = emit_runtime_call(&builder, "acckiln_result_has_come", VALUES(result),
                                        context->types[TYPE_I64]);
    builder = builder_after(context, assign);
    Value *directive = emit_begin(offload, &builder, has_come, emit_word(&builder, QUEUE_NONE));
    list_clause(offload, &builder, directive, assign, op_operand(assign, SLOT_lhs), (Uses){0},
                CLAUSE_COPIES_IN | CLAUSE_TAKES_PART);
    emit_listed_clauses(offload, &builder, directive);
    emit_runtime_call(&builder, "acckiln_assign_result", VALUES(directive), NULL);
}

/* The walk */

static void scan_function(Lifetimes *lifetimes, Op *function)
{
    static const char *const entering[] = {"acckiln_copyin", "acckiln_create", "acc_map_data",
                                           NULL};
    static const char *const own[] = {"acckiln_", NULL};
    static const char *const freeing[] = {"_FortranAAllocatableDeallocate",
                                          "_FortranAPointerDeallocate", NULL};
    Arena *scratch = lifetimes->offload->scratch;
    FOR_EACH_NESTED_OP (op, function) {
        bool enters = op_is(op, OP_ACC_ENTER_DATA) || calls_one_of(op, entering);
        lifetimes->enters_data |= enters || op_is(op, OP_ACC_DECLARE_ENTER);
        if (enters || (may_use_device(lifetimes, op) && !calls_one_of(op, own)))
            note_shown(lifetimes, op_all_operands(op));
        else if (op_is(op, OP_FIR_FREEMEM) || calls_one_of(op, freeing))
            VEC_PUSH(scratch, &lifetimes->deallocations, op);
        else if (op_is(op, OP_HLFIR_ASSIGN) && assigned_call(lifetimes, op))
            VEC_PUSH(scratch, &lifetimes->assignments, op);
    }
    if (!call_graph_is_marked(lifetimes->users, function))
        return;
    for (Op *op = function; op; op = op_walk_next(op, function))
        FOR_EACH_REGION (region, op)
            FOR_EACH_BLOCK (block, region)
                forget_locals(lifetimes, function, block);
}

void forget_dying_variables(Offload *offload, OpList functions)
{
    Context *context = offload->context;
    Lifetimes lifetimes = {offload, call_graph_of(context, offload->scratch, offload->module),
                           .shown = {.arena = offload->scratch}};
    VEC_FOR_EACH (function, &functions)
        FOR_EACH_NESTED_OP (op, *function)
            if (op_is_acc(op) || calls_out_of_sight(context, op))
                call_graph_mark(lifetimes.users, *function);
    VEC_FOR_EACH (function, &functions)
        scan_function(&lifetimes, *function);
    VEC_FOR_EACH (assign, &lifetimes.assignments)
        pass_result_on(offload, *assign, assigned_call(&lifetimes, *assign));
    VEC_FOR_EACH (op, &lifetimes.deallocations) {
        Variable variable;
        Value *pointer = pointer_behind((*op)->operands[0].value, &variable);
        Builder builder = builder_before(context, *op);
        if (lifetimes.enters_data && pointer)
            emit_runtime_call(&builder, "acckiln_forget_allocation", VALUES(pointer), NULL);
    }
}
