/* Threads take some microseconds to start and to stop, so the runtime is told how much there is for
 * them to do. The unit is about one operation on an element. What cannot be counted is plenty,
 * but for a loop of branches, such as a search or an iteration to convergence, which gets a guess.
 */
#include "core/device/cores/cores.h"
#include "core/device/estimate.h"
#include "core/dialect/hlfir/types.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

enum {
    PLENTY = 1 << 30,
    GUESSED_TRIPS = 512,
    SLOW_OP = 8,
    MATH_FUNCTION = 32,
    MOST_CALL_DEPTH = 8,
};

typedef struct Meter {
    Cores *cores;
    Estimate *estimate; /* NULL in a callee */
    int depth;
} Meter;

typedef struct Work {
    int64_t fixed;
    Value *varying; /* or NULL */
} Work;

static Work work_inside(const Meter *meter, Op *parent);

static int64_t work_of_call(const Meter *meter, Op *call)
{
    Pass *pass = meter->cores->pass;
    Op *callee = symbol_used_by(pass->context, call);
    if (!callee || !function_has_body(callee) || meter->depth == MOST_CALL_DEPTH)
        return PLENTY;
    int64_t *known = map_get(&meter->cores->costs, callee);
    if (!known) {
        map_put(&meter->cores->costs, callee, known = NEW(pass->scratch, int64_t));
        *known = PLENTY;
        *known = work_inside(&(Meter){meter->cores, NULL, meter->depth + 1}, callee).fixed;
    }
    return *known;
}

static bool works_on_arrays(const Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (op_in_dialect(op, DIALECT_HLFIR) && hlfir_is_array(use->value->type))
            return !op_is_declare(op);
    return false;
}

static bool loops_by_branches(const Op *loop)
{
    return op_attr(loop, SLOT_unstructured) && !op_operands(loop, SLOT_lower).count;
}

/* Scalars end up in registers, so their loads and stores are free. */
static int64_t work_of_op(const Meter *meter, Op *op)
{
    if (op_is(op, OP_HLFIR_DESIGNATE) || op_is(op, OP_MEMREF_LOAD) || op_is(op, OP_MEMREF_STORE))
        return 1;
    if (op_is_call(op))
        return work_of_call(meter, op);
    if ((op_has(op, TRAIT_LOOP) && !loops_by_branches(op)) || op_is(op, OP_FIR_DISPATCH) ||
        works_on_arrays(op))
        return PLENTY;
    if (op_in_dialect(op, DIALECT_MATH))
        return op_is(op, OP_MATH_ABSF) ? 1 : op_is(op, OP_MATH_SQRT) ? SLOW_OP : MATH_FUNCTION;
    if (op_is(op, OP_ARITH_DIVF) || op_has(op, TRAIT_ACC_ATOMIC))
        return SLOW_OP;
    return op_in_dialect(op, DIALECT_ARITH) && !op_has(op, TRAIT_CONSTANT);
}

static Value *emit_capped(Builder *builder, Value *number)
{
    return emit_binary(builder, OP_ARITH_MINUI, number, emit_word(builder, PLENTY));
}

static Value *emit_total(Builder *builder, Work work)
{
    if (!work.varying || work.fixed == PLENTY)
        return emit_word(builder, work.fixed);
    return emit_capped(builder, emit_offset(builder, work.varying, work.fixed));
}

static void add_op(const Meter *meter, Work *work, Op *op)
{
    Work inside = work_inside(meter, op);
    Value *trips = meter->estimate && op_is(op, OP_ACC_LOOP) && op_operands(op, SLOT_lower).count
                       ? estimate_trips(meter->estimate, op)
                       : NULL;
    if (trips) {
        Builder *builder = meter->estimate->builder;
        inside.fixed += inside.fixed < PLENTY;
        inside = (Work){
            0, emit_capped(builder, emit_binary(builder, OP_ARITH_MULI, emit_capped(builder, trips),
                                                emit_total(builder, inside)))};
    } else {
        inside.fixed += work_of_op(meter, op);
    }
    work->fixed = work->fixed + inside.fixed < PLENTY ? work->fixed + inside.fixed : PLENTY;
    if (inside.varying && work->varying)
        inside.varying =
            emit_binary(meter->estimate->builder, OP_ARITH_ADDI, work->varying, inside.varying);
    work->varying = inside.varying ? inside.varying : work->varying;
}

static bool jumps_back(const Op *terminator)
{
    for (uint32_t i = 0; terminator && i < terminator->successor_count; i++)
        if (op_successors(terminator)[i]->index <= terminator->block->index)
            return true;
    return false;
}

static Work work_inside(const Meter *meter, Op *parent)
{
    Work work = {0};
    bool repeats = false;
    FOR_EACH_REGION (region, parent) {
        region_number_blocks(region);
        FOR_EACH_BLOCK (block, region) {
            FOR_EACH_OP (op, block)
                add_op(meter, &work, op);
            repeats |= jumps_back(block->last);
        }
    }
    if (repeats)
        work.fixed = work.varying || work.fixed >= PLENTY / GUESSED_TRIPS
                         ? PLENTY
                         : work.fixed * GUESSED_TRIPS;
    return work;
}

Value *emit_work(Cores *cores, Builder *builder, Op *construct)
{
    Arena *scratch = cores->pass->scratch;
    Analysis analysis = analysis_in(builder->context, scratch);
    Effects effects = effects_of(&analysis, construct, true);
    Estimate estimate = {builder, &effects, construct, .copies = {.arena = scratch}};
    return emit_total(builder, work_inside(&(Meter){cores, &estimate, 0}, construct));
}
