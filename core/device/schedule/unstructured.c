/* If its body has branches, flang writes a DO with a counter of the trips that are left:
 *
 *   start:  counter = trips; variable = first; go to test
 *   test:   if (counter > 0) go to body, or else to done
 *   body:   ... go to next
 *   next:   ... counter = counter - 1; variable = variable + step; go to test
 *   done:   yield
 *
 * `start` is then left with only the setting of the variable, and takes in `body`. There the next
 * DO of a collapsed nest begins in the same way. */
#include "core/device/schedule/build.h"
#include "core/device/schedule/scheduler.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/cfg.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/library_names.h"

enum {
    MOST_BOUND_OPS = 256
};

typedef struct Do {
    Op *loop;
    Block *start, *test, *body, *done;
    Op *set_counter, *set_variable, *count_down, *advance;
    Value *step;
    Op *first_op; /* of `start`, after those that belong to outer DO loops */
} Do;

static bool is_load_of(const Value *value, const Value *address)
{
    return op_is(value->def, OP_FIR_LOAD) && value->def->operands[0].value == address;
}

static bool is_number(const Value *value, int64_t expected)
{
    int64_t number;
    return constant_int(value, &number) && number == expected;
}

/* The second operand, if the op is `address = address CODE something`. */
static Value *change_made(const Op *store, OpCode code, const Value *address)
{
    const Op *op = op_is(store, OP_FIR_STORE) && store->operands[1].value == address
                       ? store->operands[0].value->def
                       : NULL;
    return op_is(op, code) && is_load_of(op->operands[0].value, address) ? op->operands[1].value
                                                                         : NULL;
}

/* The one store to a slot that is otherwise only loaded, or stored by `other`. */
static Op *first_store(const Value *slot, const Op *other)
{
    Op *found = NULL;
    FOR_EACH_USE (use, slot) {
        if (use->op == other || op_is(use->op, OP_FIR_LOAD))
            continue;
        if (found || !op_is(use->op, OP_FIR_STORE) || use == use->op->operands)
            return NULL;
        found = use->op;
    }
    return op_is(slot->def, OP_FIR_ALLOCA) ? found : NULL;
}

/* flang leaves the loop after a STOP, but no thread gets that far. */
static bool stops_program(const Block *block)
{
    const Attr *callee = block->last->prev ? op_attr(block->last->prev, SLOT_callee) : NULL;
    return callee && entry_stops(runtime_entry(symbol_leaf(callee)->str));
}

static bool find_blocks(Arena *arena, Do *nest, Block **next)
{
    Cfg cfg = cfg_of(arena, op_region(nest->loop, 0));
    const Op *jump = nest->start->last;
    if (!op_is(jump, OP_CF_BR) || jump->operand_count)
        return false;
    nest->test = block_successor(nest->start, 0);
    Edges entries = cfg_predecessors(&cfg, nest->test->index);
    if (!op_is(nest->test->last, OP_CF_COND_BR) || nest->test->last->operand_count != 1 ||
        entries.count != 2)
        return false;
    *next = cfg.blocks[entries.items[1]];
    nest->body = block_successor(nest->test, 0);
    nest->done = block_successor(nest->test, 1);
    FOR_EACH_BLOCK (block, op_region(nest->loop, 0))
        if (op_is(block->last, OP_ACC_YIELD) != (block == nest->done) && !stops_program(block))
            return false;
    return op_is((*next)->last, OP_CF_BR) && nest->done->first == nest->done->last &&
           cfg_predecessors(&cfg, nest->body->index).count == 1 &&
           cfg_predecessors(&cfg, nest->done->index).count == 1;
}

/* The counter that the test reads, or NULL. */
static Value *tested_counter(const Block *test)
{
    const Op *compare = test->last->operands[0].value->def;
    FOR_EACH_OP (op, test)
        for (uint32_t i = 0; i < op->result_count; i++)
            if (!op->results[i].uses || op->results[i].uses->next ||
                op->results[i].uses->op->block != test)
                return NULL;
    if (!op_is(compare, OP_ARITH_CMPI) || !op_is(test->first, OP_FIR_LOAD) ||
        test->first->next->next != compare || compare->next != test->last ||
        op_attr_value(compare, SLOT_predicate) != ARITH_CMPI_PREDICATE_SGT ||
        compare->operands[0].value->def != test->first || !is_number(compare->operands[1].value, 0))
        return NULL;
    return test->first->operands[0].value;
}

static bool recognize(Arena *arena, Do *nest)
{
    Block *next;
    Value *counter = find_blocks(arena, nest, &next) ? tested_counter(nest->test) : NULL;
    nest->set_variable = nest->start->last->prev;
    if (!counter || !op_is(nest->set_variable, OP_FIR_STORE))
        return false;
    nest->advance = next->last->prev;
    nest->step = change_made(nest->advance, OP_ARITH_ADDI, nest->set_variable->operands[1].value);
    if (!nest->step || nest->step->type->kind != KIND_INTEGER_TYPE ||
        type_bit_width(nest->step->type) < 8)
        return false;
    for (nest->count_down = nest->advance->prev;
         nest->count_down && !op_is(nest->count_down, OP_FIR_STORE);)
        nest->count_down = nest->count_down->prev;
    const Value *decrement = change_made(nest->count_down, OP_ARITH_SUBI, counter);
    nest->set_counter = first_store(counter, nest->count_down);
    if (op_is(nest->step->def, OP_FIR_LOAD)) {
        const Op *set_step = first_store(nest->step->def->operands[0].value, NULL);
        nest->step =
            set_step && set_step->block == nest->start ? set_step->operands[0].value : NULL;
    }
    return decrement && is_number(decrement, 1) && nest->set_counter && nest->step &&
           nest->set_counter->block == nest->start && decrement->type->kind == KIND_INTEGER_TYPE &&
           type_bit_width(decrement->type) >= 8 && type_bit_width(decrement->type) <= 64;
}

/* flang works the bounds out inside the loop, where they name its clauses' copies. */
static Value *emit_outside(Builder *builder, const Do *nest, Map *copies, Value *value, int *budget)
{
    Op *op = value->def;
    if (map_get(copies, value) ||
        !(op ? op_contains(nest->loop, op) : value_block(value)->region->op == nest->loop))
        return value_copy(copies, value) == (Value *)nest ? NULL : value_copy(copies, value);
    bool is_early = op && (op->block == nest->start || op_has(op, TRAIT_CONSTANT));
    if (!is_early || --*budget < 0 || !(op_only_computes(op) || op_is_load(op)))
        return NULL;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!emit_outside(builder, nest, copies, use->value, budget))
            return NULL;
    build_clone(builder, op, copies);
    return value_copy(copies, value);
}

/* Whether the bounds can be had before the DO loops around this one have started. */
static bool starts_plainly(const Do *nest)
{
    for (const Op *op = nest->first_op; op != nest->set_variable; op = op->next) {
        bool sets_slot =
            op_is(op, OP_FIR_STORE) && op_is(op->operands[1].value->def, OP_FIR_ALLOCA);
        if (!sets_slot && !op_only_computes(op) && !op_is_load(op) && !op_is(op, OP_FIR_ALLOCA))
            return false;
    }
    return true;
}

static void erase_block(Arena *arena, Block *block)
{
    while (block->last)
        op_erase(block->last);
    Region discarded = {0};
    region_insert(&discarded, NULL, block);
    block->region = NEW(arena, Region);
}

static void rewire(Scheduler *scheduler, Do *nest)
{
    Arena *arena = scheduler->arena;
    Op *jump = nest->advance->next;
    Builder builder = builder_before(scheduler->context, jump);
    build_op(&builder, OP_ACC_YIELD, NO_VALUES, NO_TYPES);
    op_erase(jump);
    op_erase(nest->start->last);
    erase_block(arena, nest->test);
    erase_block(arena, nest->done);
    erase_with_dead_operands(arena, nest->advance);
    erase_with_dead_operands(arena, nest->count_down);
    erase_with_dead_operands(arena, nest->set_counter);
    nest->first_op = nest->body->first;
    while (nest->body->first)
        block_insert(nest->start, NULL, nest->body->first);
    erase_block(arena, nest->body);
}

static bool restore_dimension(Scheduler *scheduler, Do *nest, Map *copies)
{
    Context *context = scheduler->context;
    if (!recognize(scheduler->arena, nest) || !starts_plainly(nest))
        return false;
    Builder builder = builder_before(context, nest->loop);
    Value *given[] = {nest->set_counter->operands[0].value, nest->set_variable->operands[0].value,
                      nest->step};
    int budget = MOST_BOUND_OPS;
    for (size_t i = 0; i < COUNT_OF(given); i++)
        if (!(given[i] = emit_outside(&builder, nest, copies, given[i], &budget)))
            return false;
    Type *type = given[0]->type;
    Range trips = {emit_int(&builder, type, 0), given[0], emit_int(&builder, type, 1), false};
    Value *trip = loop_add_dimension(context, nest->loop, trips, type);

    builder = builder_before(context, nest->set_variable);
    Value *first = nest->set_variable->operands[0].value,
          *variable = nest->set_variable->operands[1].value;
    use_set(&nest->set_variable->operands[0],
            emit_value_after(&builder, (Range){given[1], .step = given[2]}, trip, first->type));
    rewire(scheduler, nest);
    erase_if_dead(scheduler->arena, first);
    /* A later bound that reads it has no value outside. */
    map_put(copies, variable, nest);

    Place place = place_of(context, variable);
    LoopNote *note = loop_note(scheduler, nest->loop);
    note->dimensions.items[note->dimensions.count - 1].name =
        place_name(context, scheduler->arena, &place);
    if (place.origin == ORIGIN_COPY)
        map_put(copies, place.root, nest);
    return true;
}

void restore_loop_control(Scheduler *scheduler, Op *loop, int64_t count)
{
    Block *start = op_region(loop, 0)->first;
    Do nest = {loop, start, .first_op = start->first};
    Map copies = {.arena = scheduler->arena};
    FOR_EACH_OPERAND (use, op_all_operands(loop))
        if (acc_is_private_entry(use->value->def))
            map_put(&copies, use->value,
                    acc_entry_var(use->value->def)->type == use->value->type
                        ? (void *)acc_entry_var(use->value->def)
                        : &nest);
    while (count-- > 0 && !loop->result_count && restore_dimension(scheduler, &nest, &copies))
        op_set_attr(loop, SLOT_unstructured, NULL);
}
