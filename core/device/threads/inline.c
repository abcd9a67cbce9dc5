/* The host cannot size the automatic arrays of a routine, but can those of a kernel. So where each
 * lane calls a sequential routine that has some, or a gang or worker such a vector routine, the
 * routine's code takes the call's place. */
#include "core/device/threads/internal.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/region.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_INLINED_OPS = 20000, /* in one kernel */
    MOST_INLINED_DEPTH = 4,
};

typedef struct Inliner {
    Context *context;
    Arena *scratch;
    CallGraph *graph; /* in which those are marked that have automatic arrays */
    /* The names of the globals that the kernel's parameters lead to and that it may change. Inlined
     * code would seem to name another variable. */
    Map aliased;
    bool may_alias_any;
    int64_t room;
} Inliner;

static bool is_automatic_array(const Op *op)
{
    return op_is(op, OP_FIR_ALLOCA) && op->operand_count && op_attr(op, SLOT_uniq_name);
}

static bool is_called_plainly(const Op *call, const Op *callee)
{
    const Block *entry = op_region(callee, 0)->first;
    if (call->operand_count != entry->args.count || call->result_count > 1 ||
        (call->result_count && !is_fortran_scalar(call->results[0].type)))
        return false;
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (call->operands[i].value->type != block_arg(entry, i)->type)
            return false;
    return true;
}

/* Anywhere else a sequential routine is one step for the first thread, and its code would be many.
 */
static bool has_callers_level(const Op *call, const Op *callee)
{
    const Op *around = call;
    while (around && !is_vector_loop(around))
        around = op_parent(around);
    return declared_levels(callee) == (around ? 0 : ON_VECTOR);
}

static bool can_inline(Inliner *inliner, const Op *call, Op *callee)
{
    if (!op_is(call, OP_FIR_CALL) || !op_is(callee, OP_FUNC_FUNC) || !function_has_body(callee) ||
        !call_graph_is_marked(inliner->graph, callee) || !has_callers_level(call, callee) ||
        !is_called_plainly(call, callee))
        return false;
    FOR_EACH_NESTED_OP (op, callee) {
        const Op *symbol = symbol_used_by(inliner->context, op);
        if (--inliner->room < 0 || symbol == callee ||
            (op_is(op, OP_ACC_LOOP) && loop_levels(op) & ~declared_levels(callee)) ||
            (op_is(op, OP_FUNC_RETURN) &&
             (op->operand_count != call->result_count ||
              (op->operand_count && op->operands[0].value->type != call->results[0].type))) ||
            (op_is_global(symbol) && !op_attr(symbol, SLOT_constant) &&
             (inliner->may_alias_any || map_get(&inliner->aliased, symbol_name(symbol)))))
            return false;
    }
    return true;
}

static void inline_calls(Inliner *inliner, Op *root, int depth);

static void inline_call(Inliner *inliner, Op *call, const Op *callee, int depth)
{
    Context *context = inliner->context;
    Map copies = {.arena = inliner->scratch};
    for (uint32_t i = 0; i < call->operand_count; i++)
        map_put(&copies, block_arg(op_region(callee, 0)->first, i), call->operands[i].value);
    Builder builder = builder_before(context, call);
    Op *holder = build_op(&builder, OP_SCF_EXECUTE_REGION, NO_VALUES, NO_TYPES);
    region_clone(context, op_region(holder, 0), op_region(callee, 0), &copies);
    FOR_EACH_BLOCK (block, op_region(holder, 0)) {
        Op *exit = block->last;
        if (!op_is(exit, OP_FUNC_RETURN))
            continue;
        Builder end = builder_before(context, exit);
        build_op(&end, OP_ACC_YIELD, values_of(inliner->scratch, op_all_operands(exit)), NO_TYPES);
        op_erase(exit);
    }
    inline_calls(inliner, holder, depth + 1);
    Value *result = NULL;
    if (inline_region(&builder, op_region(holder, 0), result_types_of(inliner->scratch, call),
                      &result)) {
        if (result)
            value_replace_uses(op_result(call, 0), result);
        op_erase(call);
    }
    op_erase(holder);
}

static void inline_calls(Inliner *inliner, Op *root, int depth)
{
    OpList calls = {0};
    for (Op *op = op_walk_next(root, root); op && depth < MOST_INLINED_DEPTH;) {
        if (op_is_call(op))
            VEC_PUSH(inliner->scratch, &calls, op);
        /* The regions of HLFIR hold one expression. */
        bool is_open = op_is(op, OP_ACC_PARALLEL) || op_is(op, OP_ACC_LOOP) ||
                       op_is(op, OP_FIR_DO_LOOP) || op_is(op, OP_FIR_IF) || op_is(op, OP_SCF_IF) ||
                       op_is(op, OP_SCF_EXECUTE_REGION);
        op = is_open ? op_walk_next(op, root) : op_walk_past(op, root);
    }
    VEC_FOR_EACH (call, &calls) {
        Op *callee = symbol_used_by(inliner->context, *call);
        if (can_inline(inliner, *call, callee))
            inline_call(inliner, *call, callee, depth);
    }
}

/* A parameter that is a dummy argument or a pointer's target can only be a global that is a target
 * too, which the kernel's declarations allow for. */
static void find_aliased(Inliner *inliner, const Op *kernel, const Op *launch)
{
    Parameters parameters = parameters_read(inliner->scratch, kernel);
    Uses arguments = op_is(launch, OP_ACCKILN_LAUNCH) ? op_operands(launch, SLOT_args) : (Uses){0};
    inliner->aliased = (Map){.arena = inliner->scratch};
    inliner->may_alias_any = false;
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (parameters.items[i].type->kind != KIND_LLVM_PTR || parameters.items[i].is_distinct)
            continue;
        Value *variable = i < arguments.count ? mapped_variable(arguments.items[i].value) : NULL;
        Place place = variable ? data_place(inliner->context, variable) : (Place){0};
        Op *global =
            place.origin == ORIGIN_GLOBAL ? storage_global(inliner->context, place.variable) : NULL;
        if (global)
            map_put(&inliner->aliased, symbol_name(global), global);
        else if (place.origin != ORIGIN_DUMMY && place.origin != ORIGIN_LOCAL)
            inliner->may_alias_any = true;
    }
}

void inline_automatic_arrays(Context *context, Arena *scratch, Op *module, const Map *launches)
{
    Inliner inliner = {context, scratch, .graph = NULL};
    FOR_EACH_OP (function, op_region(module, 0)->first)
        FOR_EACH_NESTED_OP (op, function) {
            if (!is_automatic_array(op) || is_kernel(function))
                continue;
            if (!inliner.graph)
                inliner.graph = call_graph_of(context, scratch, module);
            call_graph_mark(inliner.graph, function);
        }
    FOR_EACH_OP (function, op_region(module, 0)->first) {
        if (!inliner.graph || !is_kernel(function) ||
            !call_graph_is_marked(inliner.graph, function))
            continue;
        inliner.room = MOST_INLINED_OPS;
        find_aliased(&inliner, function, map_get(launches, symbol_name(function)));
        inline_calls(&inliner, function, 0);
    }
}
