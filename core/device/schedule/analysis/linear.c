#include "core/device/schedule/analysis/linear.h"

#include <stdlib.h>

#include "core/dialect/acc/acc.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/scalar.h"

enum {
    MOST_DEPTH = 64,
    MOST_FRESH_OPS = 512,
    MOST_KEY_WORDS = 48,
    MOST_SUBSTITUTIONS = 32,
};

LoopView loop_view_of(Analysis *analysis, Op *loop)
{
    Map empty = {.arena = analysis->arena};
    LoopView view = {
        .analysis = analysis, .loop = loop, .effects = effects_of(analysis, loop, false)};
    view.flow = scalar_flow_of(analysis, loop);
    view.inside = view.fresh = view.symbols = view.by_structure = view.linears = empty;
    FOR_EACH_BLOCK (block, op_region(loop, 0))
        map_put(&view.inside, block, block);
    FOR_EACH_NESTED_OP (op, loop)
        FOR_EACH_REGION (region, op)
            FOR_EACH_BLOCK (block, region)
                map_put(&view.inside, block, block);
    FOR_EACH_OPERAND (use, op_all_operands(loop))
        if (acc_is_private_entry(use->value->def))
            map_put(&view.inside, use->value, use->value);
    Op *op = loop->prev;
    for (int i = 0;
         op && i < MOST_FRESH_OPS && !op_is(op, OP_ACC_LOOP) && op_only_reads(analysis, op);
         i++, op = op->prev)
        if (op_is_load(op))
            map_put(&view.fresh, op, op);
    return view;
}

/* Symbols */

static Symbol *new_symbol(LoopView *view, Value *value, bool varies)
{
    Symbol *symbol = NEW(view->analysis->arena, Symbol);
    *symbol = (Symbol){value, view->symbol_count++, .varies = varies};
    return symbol;
}

static const Symbol *argument_symbol(LoopView *view, Value *value)
{
    Symbol *symbol = new_symbol(view, value, is_defined_inside(view, value));
    const Block *block = value_block(value);
    Op *loop = block->region->op;
    if (!symbol->varies || block->prev)
        return symbol;
    uint32_t count = op_is(loop, OP_ACC_LOOP)
                         ? block->args.count
                         : op_is(loop, OP_SCF_FOR) || op_is(loop, OP_FIR_DO_LOOP);
    for (uint32_t i = 0; i < count && i < MOST_DEPTH; i++) {
        if (block_arg(block, i) == value) {
            symbol->loop = loop;
            symbol->dimension = i;
        }
    }
    return symbol;
}

/* `root` stands for the operands, if it is given. Returns NULL if an operand varies. */
static const Symbol *shared_symbol(LoopView *view, Value *value, const void *root)
{
    const Op *op = value->def;
    uint32_t attr_count = op->info->first_region - op->info->first_attr, count = 0;
    if (3 + attr_count + op->operand_count > MOST_KEY_WORDS)
        return NULL;
    uintptr_t key[MOST_KEY_WORDS];
    key[count++] = (uintptr_t)op->info + (uintptr_t)(value - op->results);
    key[count++] = (uintptr_t)value->type;
    key[count++] = (uintptr_t)root;
    for (uint32_t i = 0; i < attr_count; i++)
        key[count++] = (uintptr_t)op_attr_array(op)[i];
    for (uint32_t i = 0; !root && i < op->operand_count; i++) {
        const Symbol *operand = symbol_of(view, op->operands[i].value);
        if (operand->varies)
            return NULL;
        key[count++] = (uintptr_t)operand;
    }
    size_t size = count * sizeof key[0];
    void **slot = map_str_slot(&view->by_structure,
                               (Str){arena_copy(view->analysis->arena, key, size), size});
    if (!*slot)
        *slot = new_symbol(view, value, false);
    return *slot;
}

static const Symbol *load_symbol(LoopView *view, Value *value)
{
    Value *stored = forwarded_value(&view->flow, value->def);
    if (stored)
        return symbol_of(view, stored);
    Place place = loaded_place(view->analysis->context, value->def);
    bool is_steady = is_defined_inside(view, value) ? !effects_may_write(&view->effects, &place)
                                                    : map_get(&view->fresh, value->def) != NULL;
    if (!is_steady || map_get(&view->inside, place.root))
        return NULL;
    bool is_whole =
        !place.count && place.origin != ORIGIN_UNKNOWN && !is_defined_inside(view, place.variable);
    return shared_symbol(view, value, is_whole ? place.root : NULL);
}

const Symbol *symbol_of(LoopView *view, Value *value)
{
    const Symbol *symbol = map_get(&view->symbols, value);
    if (symbol)
        return symbol;
    const Op *op = value->def;
    if (++view->depth < MOST_DEPTH)
        symbol = !op                    ? argument_symbol(view, value)
                 : op_is_load(op)       ? load_symbol(view, value)
                 : op_only_computes(op) ? shared_symbol(view, value, NULL)
                                        : NULL;
    view->depth--;
    if (!symbol)
        symbol = new_symbol(view, value, is_defined_inside(view, value));
    map_put(&view->symbols, value, (void *)symbol);
    return symbol;
}

/* Sums */

static void add_term(Linear *linear, Term term)
{
    uint32_t i = 0;
    while (i < linear->count &&
           (linear->terms[i].symbol != term.symbol || linear->terms[i].factor != term.factor))
        i++;
    if (i == MAX_TERMS) {
        linear->is_known = false;
        return;
    }
    if (i == linear->count)
        linear->terms[linear->count++] = (Term){term.symbol, term.factor, 0};
    int64_t *sum = &linear->terms[i].coefficient;
    linear->is_known &= !__builtin_add_overflow(*sum, term.coefficient, sum) && *sum != INT64_MIN;
    if (!*sum)
        linear->terms[i] = linear->terms[--linear->count];
}

Linear linear_add(Linear a, const Linear *b, int64_t times)
{
    int64_t constant;
    a.is_known &= b->is_known && !__builtin_mul_overflow(b->constant, times, &constant) &&
                  !__builtin_add_overflow(a.constant, constant, &a.constant) &&
                  a.constant != INT64_MIN;
    for (uint32_t i = 0; a.is_known && i < b->count; i++) {
        Term term = b->terms[i];
        a.is_known = !__builtin_mul_overflow(term.coefficient, times, &term.coefficient);
        add_term(&a, term);
    }
    return a;
}

Linear linear_multiply(const Linear *a, const Linear *b)
{
    Linear product = linear_add(linear_constant(0), a, b->constant), rest = *b;
    rest.constant = 0;
    product = linear_add(product, &rest, a->constant);
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t j = 0; j < b->count; j++) {
            const Symbol *x = a->terms[i].symbol, *y = b->terms[j].symbol;
            bool swaps = x->varies == y->varies ? y->number < x->number : y->varies;
            Term term = {swaps ? y : x, swaps ? x : y, 0};
            product.is_known &= !a->terms[i].factor && !b->terms[j].factor &&
                                !term.factor->varies &&
                                !__builtin_mul_overflow(a->terms[i].coefficient,
                                                        b->terms[j].coefficient, &term.coefficient);
            add_term(&product, term);
        }
    }
    return product;
}

/* An index, or a signless integer of so many bits. */
static bool has_bits(const Type *type, uint32_t least, uint32_t most)
{
    bool is_integer = type->kind == KIND_INDEX_TYPE ||
                      (type->kind == KIND_INTEGER_TYPE && type_signedness(type) == SIGNLESS);
    return is_integer && type_bit_width(type) >= least && type_bit_width(type) <= most;
}

static Linear computed_linear(LoopView *view, const Op *op)
{
    Linear left, right;
    switch (op->info->code) {
    case OP_ARITH_ADDI:
    case OP_ARITH_SUBI:
    case OP_ARITH_MULI:
    case OP_INDEX_ADD:
    case OP_INDEX_SUB:
    case OP_INDEX_MUL:
        left = linear_of(view, op->operands[0].value);
        right = linear_of(view, op->operands[1].value);
        if (op_is(op, OP_ARITH_MULI) || op_is(op, OP_INDEX_MUL))
            return linear_multiply(&left, &right);
        return linear_add(left, &right,
                          op_is(op, OP_ARITH_ADDI) || op_is(op, OP_INDEX_ADD) ? 1 : -1);
    case OP_ARITH_DIVSI:
        right = linear_of(view, op->operands[1].value);
        return linear_is_constant(&right) && right.constant == 1
                   ? linear_of(view, op->operands[0].value)
                   : (Linear){0};
    case OP_ARITH_EXTSI:
    case OP_ARITH_INDEX_CAST:
    case OP_FIR_CONVERT:
    case OP_FIR_NO_REASSOC:
    case OP_HLFIR_NO_REASSOC:
        return has_bits(op->operands[0].value->type, 2, UINT32_MAX)
                   ? linear_of(view, op->operands[0].value)
                   : (Linear){0};
    default:
        return (Linear){0};
    }
}

Linear linear_of(LoopView *view, Value *value)
{
    Linear *linear = map_get(&view->linears, value);
    int64_t constant;
    if (linear)
        return *linear;
    if (constant_int(value, &constant) && constant != INT64_MIN)
        return linear_constant(constant);
    linear = NEW(view->analysis->arena, Linear);
    if (++view->depth < MOST_DEPTH / 2 && value->def) {
        Value *stored = forwarded_value(&view->flow, value->def);
        /* Narrower integers do wrap in real programs. */
        if (stored || has_bits(value->type, 32, 64))
            *linear = stored ? linear_of(view, stored) : computed_linear(view, value->def);
    }
    view->depth--;
    if (!linear->is_known)
        *linear = (Linear){true, 1, 0, {{symbol_of(view, value), NULL, 1}}};
    map_put(&view->linears, value, linear);
    return *linear;
}

bool linear_varies(const Linear *linear)
{
    for (uint32_t i = 0; i < linear->count; i++)
        if (linear->terms[i].symbol->varies)
            return true;
    return !linear->is_known;
}

Linear linear_extract(Linear *linear, const Symbol *symbol)
{
    Linear multiplier = {.is_known = linear->is_known};
    for (uint32_t i = linear->count; i--;) {
        Term term = linear->terms[i];
        if (term.symbol != symbol)
            continue;
        linear->terms[i] = linear->terms[--linear->count];
        if (term.factor)
            add_term(&multiplier, (Term){term.factor, NULL, term.coefficient});
        else
            multiplier.constant = term.coefficient;
    }
    return multiplier;
}

/* Ranges */

static Range variable_range(const Symbol *variable)
{
    const Op *loop = variable->loop;
    if (op_is(loop, OP_ACC_LOOP))
        return loop_range(loop, variable->dimension);
    return (Range){loop->operands[0].value, loop->operands[1].value, loop->operands[2].value,
                   op_is(loop, OP_FIR_DO_LOOP)};
}

int64_t variable_step(LoopView *view, const Symbol *variable)
{
    Linear step = linear_of(view, variable_range(variable).step);
    return linear_is_constant(&step) ? step.constant : 0;
}

static Linear variable_extreme(LoopView *view, const Symbol *variable, bool greatest)
{
    Range range = variable_range(variable);
    int64_t step = variable_step(view, variable);
    if (!step)
        return (Linear){0};
    if (greatest != (step > 0))
        return linear_of(view, range.lower);
    Linear one = linear_constant(!range.inclusive);
    /* flang gives a section the extent max(n, 0), which is n in a loop that makes a trip. */
    const Op *clamp = range.upper->def;
    const Op *test = op_is(clamp, OP_ARITH_SELECT) ? clamp->operands[0].value->def : NULL;
    int64_t floor, first;
    if (op_is(test, OP_ARITH_CMPI) &&
        op_attr_value(test, SLOT_predicate) == ARITH_CMPI_PREDICATE_SGT &&
        test->operands[0].value == clamp->operands[1].value &&
        test->operands[1].value == clamp->operands[2].value && step > 0 &&
        constant_int(clamp->operands[2].value, &floor) && constant_int(range.lower, &first) &&
        floor < first)
        range.upper = clamp->operands[1].value;
    return linear_add(linear_of(view, range.upper), &one, step > 0 ? -1 : 1);
}

uint32_t trips_up_to(LoopView *view, uint32_t limit)
{
    uint32_t trips = 1;
    VEC_FOR_EACH (argument, &op_region(view->loop, 0)->first->args) {
        const Symbol *variable = symbol_of(view, *argument);
        if (!variable->loop)
            return limit;
        Linear least = variable_extreme(view, variable, false);
        Linear width = linear_add(variable_extreme(view, variable, true), &least, -1);
        if (!linear_is_constant(&width))
            return limit;
        int64_t steps = width.constant / llabs(variable_step(view, variable));
        if (steps >= limit || (trips *= width.constant < 0 ? 0 : (uint32_t)steps + 1) >= limit)
            return limit;
    }
    return trips;
}

/* An inner loop's bounds may name an outer loop's variable, so the innermost goes first. */
static const Symbol *innermost_variable(const Linear *linear)
{
    const Symbol *found = NULL;
    for (uint32_t i = 0; i < linear->count; i++) {
        const Symbol *symbol = linear->terms[i].symbol;
        if (symbol->loop && (!found || op_contains(found->loop, symbol->loop)))
            found = symbol;
    }
    return found;
}

Linear linear_extreme(LoopView *view, Linear linear, bool greatest)
{
    for (int i = 0; i < MOST_SUBSTITUTIONS && linear.is_known; i++) {
        const Symbol *variable = innermost_variable(&linear);
        if (!variable)
            break;
        Linear multiplier = linear_extract(&linear, variable);
        Linear bound = variable_extreme(view, variable, greatest == (multiplier.constant > 0));
        bound.is_known &= linear_is_constant(&multiplier);
        linear = linear_add(linear, &bound, multiplier.constant);
    }
    linear.is_known = !linear_varies(&linear);
    return linear;
}
