/* Fortran evaluates all of an array assignment's right side before it stores an element. A loop
 * that takes one element at a time does the same if its iterations are independent. So the loop is
 * built beside the statement and analyzed, and one of the two is erased. */
#include "core/device/schedule/analysis/dependence.h"
#include "core/device/schedule/build.h"
#include "core/device/schedule/elements.h"
#include "core/dialect/hlfir/types.h"
#include "core/ir/floats.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"

typedef struct Expansion {
    Analysis analysis;
    Op *loop;
    Builder outside, inside;
    Positions positions;
    Map copies;
    OpList inlined;
} Expansion;

/* Gives the loop a variable for each dimension of the array, the first last. */
static bool count_elements(Expansion *expansion, Value *array)
{
    Builder *builder = &expansion->outside;
    uint32_t rank = hlfir_rank(array->type);
    if (!rank || rank > MAX_RANK)
        return false;
    expansion->positions.rank = rank;
    Value *one = emit_index(builder, 1);
    while (rank--) {
        Range range = {one, emit_extent(builder, array, rank), one, true};
        if (!range.upper)
            return false;
        expansion->positions.items[rank] =
            loop_add_dimension(builder->context, expansion->loop, range, one->type);
    }
    return true;
}

static bool assign_element(Expansion *expansion, Builder *builder, Value *source, Value *target)
{
    Type *type = target->type, *element = hlfir_element_type(type);
    if (!is_fortran_scalar(element) || !is_memory_type(type) || type->value ||
        fir_is_box(type->type) || hlfir_rank(type) != expansion->positions.rank)
        return false;
    Value *value = emit_element_value(builder, source, &expansion->positions);
    if (!value || (value->type != element && element->kind != KIND_FIR_LOGICAL))
        return false;
    if (expansion->positions.rank)
        target = emit_element_of(builder, target, &expansion->positions);
    build_op(builder, OP_HLFIR_ASSIGN, VALUES(emit_convert(builder, value, element), target),
             NO_TYPES);
    return true;
}

/* A device cannot allocate the host's arrays anew, so the target has the right shape already. */
static bool expand_assignment(Expansion *expansion, Op *assign)
{
    Value *target = op_operand(assign, SLOT_lhs);
    if (op_attr(assign, SLOT_realloc))
        target = emit_load(&expansion->outside, target, target->type->type);
    return count_elements(expansion, target) &&
           assign_element(expansion, &expansion->inside, op_operand(assign, SLOT_rhs), target);
}

/* WHERE and FORALL */

/* Copies the code of an operand of a statement. Returns NULL if repeating it would cost much, or if
 * it `is_outside` the loop and uses a value from inside. */
static Value *emit_operand(Expansion *expansion, Builder *builder, const Region *region,
                           bool is_outside)
{
    const Block *block = region->first;
    if (!block || !op_is(block->last, OP_HLFIR_YIELD))
        return NULL;
    FOR_EACH_BLOCK (cleanup, op_region(block->last, 0))
        FOR_EACH_OP (op, cleanup)
            if (!op_is(op, OP_HLFIR_DESTROY) && op != cleanup->last)
                return NULL;
    for (Op *op = block->first; op != block->last; op = op->next) {
        if (!op_only_computes(op) && !op_is_load(op) &&
            (is_outside || !op_is(op, OP_HLFIR_ELEMENTAL)))
            return NULL;
        FOR_EACH_OPERAND (use, op_all_operands(op))
            if (is_outside && value_block(use->value) != block &&
                map_get(&expansion->copies, use->value))
                return NULL;
        Op *copy = build_clone(builder, op, &expansion->copies);
        if (copy->region_count)
            VEC_PUSH(expansion->analysis.arena, &expansion->inlined, copy);
    }
    Value *result = block->last->operands[0].value;
    return is_outside && value_block(result) != block && map_get(&expansion->copies, result)
               ? NULL
               : value_copy(&expansion->copies, result);
}

static bool expand_statements(Expansion *expansion, Builder builder, Op *first);

/* An ELSEWHERE ends the body of the statement before it. */
static bool expand_masked(Expansion *expansion, Builder builder, Op *op)
{
    const Block *body = op_named_region(op, SLOT_body)->first;
    const Region *mask = op_named_region(op, SLOT_mask_region);
    Op *branch = NULL;
    if (mask->first) {
        Value *entity = emit_operand(expansion, &builder, mask, false);
        Value *selected =
            entity ? emit_element_value(&builder, entity, &expansion->positions) : NULL;
        if (!selected)
            return false;
        branch = enter_if(&builder,
                          emit_convert(&builder, selected, builder.context->types[TYPE_I1]), true);
    }
    if (!expand_statements(expansion, builder, body->first))
        return false;
    if (!op_is(body->last, OP_HLFIR_ELSEWHERE) || !branch)
        return !op_is(body->last, OP_HLFIR_ELSEWHERE);
    enter_else(&builder, branch);
    return expand_masked(expansion, builder, body->last);
}

static bool expand_statement(Expansion *expansion, Builder *builder, Op *op)
{
    if (op_is(op, OP_HLFIR_WHERE) || op_is(op, OP_HLFIR_FORALL_MASK))
        return op_is(op, OP_HLFIR_WHERE) == (expansion->positions.rank > 0) &&
               expand_masked(expansion, *builder, op);
    if (!op_is(op, OP_HLFIR_REGION_ASSIGN) ||
        op_named_region(op, SLOT_user_defined_assignment)->first)
        return false;
    Value *source = emit_operand(expansion, builder, op_named_region(op, SLOT_rhs_region), false);
    Value *target = emit_operand(expansion, builder, op_named_region(op, SLOT_lhs_region), false);
    return source && target && assign_element(expansion, builder, source, target);
}

static bool expand_statements(Expansion *expansion, Builder builder, Op *first)
{
    for (Op *op = first; op->next; op = op->next)
        if (!expand_statement(expansion, &builder, op))
            return false;
    return true;
}

static bool expand_where(Expansion *expansion, Op *where)
{
    Value *mask = emit_operand(expansion, &expansion->outside, op_region(where, 0), false);
    expansion->copies = (Map){.arena = expansion->analysis.arena};
    return mask && count_elements(expansion, mask) &&
           expand_masked(expansion, expansion->inside, where);
}

static bool add_forall_range(Expansion *expansion, const Op *forall)
{
    Builder *builder = &expansion->outside;
    const Region *step = op_named_region(forall, SLOT_step_region);
    Range range = {
        emit_operand(expansion, builder, op_named_region(forall, SLOT_lb_region), true),
        emit_operand(expansion, builder, op_named_region(forall, SLOT_ub_region), true),
        step->first ? emit_operand(expansion, builder, step, true) : emit_index(builder, 1), true};
    const Block *body = op_named_region(forall, SLOT_body)->first;
    if (!range.lower || !range.upper || !range.step || body->args.count != 1)
        return false;
    Value *values[] = {range.lower, range.upper, range.step, block_arg(body, 0)};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (!is_wide_integer(values[i]->type))
            return false;
    int64_t constant;
    map_put(&expansion->copies, values[3],
            loop_add_dimension(builder->context, expansion->loop, range, values[3]->type));
    return !constant_int(range.step, &constant) || constant;
}

static bool expand_forall(Expansion *expansion, const Op *forall)
{
    Op *first = NULL;
    for (int depth = 0; forall; depth++) {
        if (depth == MAX_RANK || !add_forall_range(expansion, forall))
            return false;
        first = op_named_region(forall, SLOT_body)->first->first;
        for (; op_is(first, OP_HLFIR_FORALL_INDEX); first = first->next) {
            Value *index = value_copy(&expansion->copies, first->operands[0].value);
            Value *slot = emit_stack_slot(&expansion->inside, index->type);
            if (slot->type != first->results[0].type)
                return false;
            emit_store(&expansion->inside, index, slot);
            map_put(&expansion->copies, op_result(first, 0), slot);
        }
        forall = op_is(first, OP_HLFIR_FORALL) && !first->next->next ? first : NULL;
    }
    return expand_statements(expansion, expansion->inside, first);
}

/* Reductions */

typedef struct Intrinsic {
    OpCode code;
    int64_t combiner;
    const char *name;
} Intrinsic;

static const Intrinsic *reducing_intrinsic(const Op *op)
{
    static const Intrinsic intrinsics[] = {
        {OP_HLFIR_SUM, ACC_OPERATOR_ADD, "SUM"},
        {OP_HLFIR_PRODUCT, ACC_OPERATOR_MUL, "PRODUCT"},
        {OP_HLFIR_MAXVAL, ACC_OPERATOR_MAX, "MAXVAL"},
        {OP_HLFIR_MINVAL, ACC_OPERATOR_MIN, "MINVAL"},
        {OP_HLFIR_COUNT, ACC_OPERATOR_ADD, "COUNT"},
        {OP_HLFIR_ANY, ACC_OPERATOR_LOR, "ANY"},
        {OP_HLFIR_ALL, ACC_OPERATOR_LAND, "ALL"},
        {OP_HLFIR_DOT_PRODUCT, ACC_OPERATOR_ADD, "DOT_PRODUCT"},
    };
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (op_is(op, intrinsics[i].code) && !op_operand(op, SLOT_dim) &&
            reduction_is_defined(intrinsics[i].combiner, op->results[0].type))
            return &intrinsics[i];
    return NULL;
}

/* Returns NULL if the types differ in a way that is not handled. */
static Value *emit_term(Expansion *expansion, Builder *builder, Op *op)
{
    Type *type = op->results[0].type, *truth = builder->context->types[TYPE_I1];
    Value *mask = op_operand(op, SLOT_array) ? op_operand(op, SLOT_mask) : NULL;
    if (mask && !(mask = emit_element_value(builder, mask, &expansion->positions)))
        return NULL;
    if (mask)
        enter_if(builder, emit_convert(builder, mask, truth), true);
    Value *term = emit_element_value(builder, op->operands[0].value, &expansion->positions);
    if (term && op_is(op, OP_HLFIR_COUNT))
        return emit_int_cast(builder, emit_convert(builder, term, truth), type, UNSIGNED);
    if (!term || term->type != type || !op_is(op, OP_HLFIR_DOT_PRODUCT))
        return term && term->type == type ? term : NULL;
    Value *factor = emit_element_value(builder, op->operands[1].value, &expansion->positions);
    return factor && factor->type == type && type->kind != KIND_COMPLEX_TYPE
               ? emit_combine(builder, ACC_OPERATOR_MUL, term, factor)
               : NULL;
}

/* The extreme of no reals is `huge`, and that of some may be infinite. */
static Value *emit_real_start(Expansion *expansion, Type *type, int64_t combiner)
{
    Builder *builder = &expansion->outside;
    Value *zero = emit_constant(builder, attr_float(builder->context, type, 0));
    Value *none = emit_identity(builder, combiner, zero);
    Value *start = emit_constant(
        builder, attr_float(builder->context, type,
                            combiner == ACC_OPERATOR_MAX ? -__builtin_inf() : __builtin_inf()));
    FOR_EACH_OPERAND (use, op_operands(expansion->loop, SLOT_upper))
        start = emit_select(
            builder,
            emit_compare(builder, ARITH_CMPI_PREDICATE_SGT, use->value, emit_index(builder, 0)),
            start, none);
    return start;
}

/* Leaves the total in a new variable, which is returned; or returns NULL. */
static Value *expand_reduction(Expansion *expansion, Op *op, int64_t combiner)
{
    Builder *outside = &expansion->outside, inside = expansion->inside;
    Type *type = op->results[0].type;
    bool is_real_extreme = type->kind == KIND_FLOAT_TYPE &&
                           (combiner == ACC_OPERATOR_MAX || combiner == ACC_OPERATOR_MIN);
    Value *term =
        count_elements(expansion, op->operands[0].value) ? emit_term(expansion, &inside, op) : NULL;
    if (!term || (is_real_extreme && op_operand(op, SLOT_mask)))
        return NULL;
    Value *total = emit_stack_slot(outside, type);
    emit_store(&inside, emit_combine(&inside, combiner, emit_load(&inside, total, type), term),
               total);
    if (!inline_expressions(&expansion->analysis, expansion->loop, &expansion->inlined))
        return NULL;
    Value *any = build_value(outside, OP_FIR_ZERO_BITS, NO_VALUES, type);
    emit_store(outside,
               is_real_extreme ? emit_real_start(expansion, type, combiner)
                               : emit_identity(outside, combiner, any),
               total);
    op_erase(any->def);
    return total;
}

/* Statements */

static bool always(const Access *write, void *user)
{
    (void)write, (void)user;
    return true;
}

/* Returns why the loop cannot stand for the statement, or NULL. */
static const char *expand_elementwise(Scheduler *scheduler, Expansion *expansion, Op *op)
{
    bool is_built = op_is(op, OP_HLFIR_ASSIGN)  ? expand_assignment(expansion, op)
                    : op_is(op, OP_HLFIR_WHERE) ? expand_where(expansion, op)
                                                : expand_forall(expansion, op);
    OpList copied = expansion->inlined;
    expansion->inlined = (OpList){0};
    if (!is_built ||
        !inline_expressions(&expansion->analysis, expansion->loop, &expansion->inlined))
        return "it is not a plain operation on elements";
    while (copied.count)
        erase_unused_expressions(expansion->analysis.arena,
                                 (OpList){&copied.items[--copied.count], 1, 1});
    LoopView view = loop_view_of(&expansion->analysis, expansion->loop);
    const Access *write = find_dependence(&view, always, NULL).write;
    return !write ? NULL
                  : arena_format(scheduler->arena, "it may read what it writes to %s",
                                 place_name(scheduler->context, scheduler->arena, &write->place))
                        .data;
}

static void expand(Scheduler *scheduler, Op *op, const char *statement, bool reports)
{
    Context *context = scheduler->context;
    const Intrinsic *intrinsic = reducing_intrinsic(op);
    const Op *previous = op->prev;
    Builder builder = builder_before(context, op);
    Op *loop = build_empty_loop(&builder, intrinsic ? SLOT_auto_ : SLOT_independent);
    Expansion expansion = {begin_analysis(scheduler), loop, builder_before(context, loop),
                           builder_before(context, op_region(loop, 0)->first->last),
                           .copies = {.arena = scheduler->brief}};
    Value *total = intrinsic ? expand_reduction(&expansion, op, intrinsic->combiner) : NULL;
    const char *obstacle = !intrinsic ? expand_elementwise(scheduler, &expansion, op)
                           : total    ? NULL
                                      : "it is not a plain operation on elements";
    if (obstacle) {
        while (op->prev != previous)
            op_erase(op->prev);
        if (reports)
            remark(scheduler, op, "%s: seq, because %s", statement, obstacle);
        return;
    }
    if (total)
        value_replace_uses(op_result(op, 0), emit_load(&builder, total, op->results[0].type));
    op_erase(op);
    erase_unused_expressions(scheduler->brief, expansion.inlined);
    loop_note(scheduler, loop)->statement = statement;
}

/* Returns NULL for an op that is not to be expanded. */
static const char *statement_name(const Op *op, bool in_kernels)
{
    if (op_is(op, OP_HLFIR_ASSIGN))
        return hlfir_is_array(op_operand(op, SLOT_lhs)->type) ? "array assignment" : NULL;
    if (op_is(op, OP_HLFIR_WHERE) || op_is(op, OP_HLFIR_FORALL))
        return op_is(op, OP_HLFIR_WHERE) ? "WHERE" : "FORALL";
    return in_kernels && reducing_intrinsic(op) ? reducing_intrinsic(op)->name : NULL;
}

void expand_array_syntax(Scheduler *scheduler, Op *root)
{
    bool in_kernels = op_is(root, OP_ACC_KERNELS);
    OpList found = {0};
    for (Op *op = op_walk_next(root, root); op;) {
        if (statement_name(op, in_kernels))
            VEC_PUSH(scheduler->arena, &found, op);
        bool is_closed = op_in_dialect(op, DIALECT_HLFIR) || op_has(op, TRAIT_ACC_ATOMIC) ||
                         (op_is(op, OP_ACC_LOOP) &&
                          (loop_levels(op) & ON_VECTOR || !op_operands(op, SLOT_lower).count));
        op = is_closed ? op_walk_past(op, root) : op_walk_next(op, root);
    }
    /* From the last, so that no new loop comes between a statement and its expressions. */
    while (found.count) {
        Op *op = found.items[--found.count];
        expand(scheduler, op, statement_name(op, in_kernels), in_kernels);
    }
}
