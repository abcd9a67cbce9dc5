/* Makes again, inside each compute construct, the values from outside that a kernel cannot take as
 * arguments or has no need to: constants, shapes and bounds, the addresses of globals that the
 * device has, and views of those. An original that has no other use goes. */
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/region.h"
#include "core/pass/passes.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Sinker {
    Context *context;
    Arena *scratch;
    Map named; /* an op, to the latest outermost construct or loop with a clause for its result */
    Map fixed; /* ops that no construct can make again */
    OpList pending, originals;

    /* Of the current construct. */
    Op *construct;
    Builder builder;
    Map copies, visited;
} Sinker;

/* Whether the result is the first operand, or a part of it, seen another way. */
static bool is_view(const Op *op)
{
    switch (op->info->code) {
    case OP_FIR_CONVERT:
        /* An address that the host has made a number stays the host's. */
        return acc_is_pointer_like(op->results[0].type) ||
               !acc_is_pointer_like(op->operands[0].value->type);
    case OP_FIR_DECLARE:
    case OP_HLFIR_DECLARE:
    case OP_HLFIR_DESIGNATE:
    case OP_FIR_COORDINATE_OF:
    case OP_FIR_ARRAY_COOR:
    case OP_MEMREF_CAST:
    case OP_MEMREF_REINTERPRET_CAST:
    case OP_MEMREF_SUBVIEW:
    case OP_MEMREF_VIEW:
    case OP_MEMREF_EXPAND_SHAPE:
    case OP_MEMREF_COLLAPSE_SHAPE:
    case OP_MEMREF_MEMORY_SPACE_CAST:
        return true;
    default:
        return false;
    }
}

static bool is_on_device(Context *context, Op *address)
{
    const Op *global = symbol_used_by(context, address);
    return global && (op_attr(global, SLOT_constant) || explicit_declare(global) ||
                      dict_get(global->extra, ACC_ROUTINE_INFO));
}

static bool is_source(Context *context, Op *op)
{
    switch (op->info->code) {
    case OP_ACC_BOUNDS:
    case OP_FIR_SHAPE:
    case OP_FIR_SHAPE_SHIFT:
    case OP_FIR_SHIFT:
    case OP_FIR_SLICE:
    case OP_FIR_FIELD_INDEX:
        return true;
    case OP_FIR_ADDRESS_OF:
    case OP_MEMREF_GET_GLOBAL:
    case OP_LLVM_MLIR_ADDRESSOF:
        return is_on_device(context, op);
    default:
        return op_has(op, TRAIT_CONSTANT);
    }
}

/* A clause stands for one value, and would not apply to a copy of it. */
static bool is_named_around(const Sinker *sinker, const Op *op, const Op *construct)
{
    const Op *namer = map_get(&sinker->named, op);
    return namer && (namer == construct || op_contains(namer, construct));
}

static void note_clauses(Sinker *sinker, Op *construct)
{
    FOR_EACH_OPERAND (use, op_all_operands(construct)) {
        const Op *entry = use->value->def;
        const Op *variable = op_has(entry, TRAIT_ACC_ENTRY) ? acc_entry_var(entry)->def : NULL;
        if (variable && !is_named_around(sinker, variable, construct))
            map_put(&sinker->named, variable, construct);
    }
}

static bool can_make_again(Sinker *sinker, Op *op)
{
    /* Views count as fixed while they are followed, which also ends a ring in unreachable code. */
    Op *source = op;
    for (; source && is_view(source) && !map_get(&sinker->fixed, source) &&
           !map_get(&sinker->copies, op_result(source, 0));
         source = source->operands[0].value->def)
        map_put(&sinker->fixed, source, source);
    if (!source ||
        !(map_get(&sinker->copies, op_result(source, 0)) || is_source(sinker->context, source)))
        return false;
    bool named = is_named_around(sinker, source, sinker->construct);
    for (; op != source; op = op->operands[0].value->def) {
        map_put(&sinker->fixed, op, NULL);
        named |= is_named_around(sinker, op, sinker->construct);
    }
    return !named;
}

/* Queues the value's op, the first time that it is seen, if the construct is to have a copy. */
static bool queue(Sinker *sinker, const Value *value)
{
    Op *op = value->def;
    if (!op || map_get(&sinker->visited, op) || op_contains(sinker->construct, op))
        return false;
    map_put(&sinker->visited, op, op);
    if (!can_make_again(sinker, op))
        return false;
    VEC_PUSH(sinker->scratch, &sinker->pending, op);
    return true;
}

/* Copies the queued ops, each after those of its operands that can be made again. */
static void copy_pending(Sinker *sinker)
{
    while (sinker->pending.count) {
        Op *op = sinker->pending.items[sinker->pending.count - 1];
        uint32_t ready = 0;
        while (ready < op->operand_count && !queue(sinker, op->operands[ready].value))
            ready++;
        if (ready < op->operand_count)
            continue;
        sinker->pending.count--;
        build_clone(&sinker->builder, op, &sinker->copies);
        VEC_PUSH(sinker->scratch, &sinker->originals, op);
    }
}

static void sink_into(Sinker *sinker, Op *construct)
{
    sinker->construct = construct;
    sinker->builder = builder_at_start(sinker->context, op_region(construct, 0)->first, construct);
    sinker->copies = sinker->visited = (Map){.arena = sinker->scratch};
    FOR_EACH_NESTED_OP (op, construct) {
        FOR_EACH_OPERAND (use, op_all_operands(op)) {
            if (queue(sinker, use->value))
                copy_pending(sinker);
            Value *copy = map_get(&sinker->copies, use->value);
            if (copy)
                use_set(use, copy);
        }
    }
    while (sinker->originals.count) {
        Op *original = sinker->originals.items[--sinker->originals.count];
        if (op_is_unused(original))
            op_erase(original);
    }
}

static bool run(Pass *pass, Op *function)
{
    Map empty = {.arena = pass->scratch};
    Sinker sinker = {
        .context = pass->context, .scratch = pass->scratch, .named = empty, .fixed = empty};
    FOR_EACH_NESTED_OP (op, function) {
        bool compute = op_has(op, TRAIT_ACC_COMPUTE);
        if (compute || op_is(op, OP_ACC_LOOP))
            note_clauses(&sinker, op);
        if (compute && op_region(op, 0)->first)
            sink_into(&sinker, op);
    }
    return true;
}

const PassInfo offload_livein_value_canonicalization = {
    .name = "offload-livein-value-canonicalization",
    .summary = "Move or copy constants, shapes and device addresses into compute constructs",
    .scope = PASS_ON_FUNCTION,
    .run = run,
};
