/* Device code cannot reallocate an allocatable of the host. So the host does that before the
 * construct's clauses, for each assignment of which it can tell whether it runs and what its shape
 * is. Nothing before the assignment may use the variable, which loses its old value too early. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/device/arrays/records.h"
#include "core/device/schedule/host_values.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_OPERATIONS = 256
};

/* Whether all of the allocatable is an operand, as in `a = a + b`, so that it must conform. */
static bool has_shape_of(const Value *source, const Value *allocatable, int *budget)
{
    if (op_is(source->def, OP_FIR_LOAD))
        return are_computed_alike(source->def->operands[0].value, allocatable);
    if (!op_is(source->def, OP_HLFIR_ELEMENTAL) || --*budget < 0)
        return false;
    FOR_EACH_OP (op, op_region(source->def, 0)->first)
        if ((op_is(op, OP_HLFIR_APPLY) || op_is(op, OP_HLFIR_DESIGNATE)) &&
            takes_own_element(op, source->def) &&
            has_shape_of(op->operands[0].value, allocatable, budget))
            return true;
    return false;
}

bool may_change_shape(const Op *op)
{
    if (!op_is(op, OP_HLFIR_ASSIGN) || !op_attr(op, SLOT_realloc))
        return false;
    const Value *target = op_operand(op, SLOT_lhs), *source = op_operand(op, SLOT_rhs);
    return hlfir_rank(source->type) == hlfir_rank(target->type) &&
           !has_shape_of(source, target, &(int){MOST_OPERATIONS});
}

/* The extent of an intrinsic's result is that of an argument. */
static Value *emit_result_extent(Expander *expander, Builder *builder, Value *array,
                                 uint32_t dimension)
{
    for (int step = 0; step < MOST_OPERATIONS; step++) {
        const Op *op = array->def;
        const Value *shape = op_is(op, OP_HLFIR_ELEMENTAL) ? op_operand(op, SLOT_shape) : NULL;
        if (fir_object_type(array->type)->ints[dimension] != DYNAMIC_SIZE)
            break;
        if (shape && op_is(shape->def, OP_HLFIR_SHAPE_OF)) {
            array = shape->def->operands[0].value;
        } else if (op_is(op, OP_HLFIR_CSHIFT) || op_is(op, OP_HLFIR_EOSHIFT)) {
            array = op->operands[0].value;
        } else if (op_is(op, OP_HLFIR_TRANSPOSE)) {
            array = op->operands[0].value;
            dimension = 1 - dimension;
        } else if (op_is(op, OP_HLFIR_MATMUL)) {
            dimension = dimension || hlfir_rank(op->operands[0].value->type) == 1;
            array = op->operands[dimension].value;
        } else {
            break;
        }
    }
    return emit_extents(expander, builder, array).at[dimension];
}

/* Whether the code in the block runs, once its op does. NULL if that is not known. */
static Value *emit_entry_condition(Builder *builder, const Block *block)
{
    const Op *op = block->region->op;
    if (block != block->region->first)
        return NULL;
    if (op_is(op, OP_FIR_IF))
        return block->region == op_region(op, 0) ? op->operands[0].value
                                                 : emit_negation(builder, op->operands[0].value);
    if (!op_is(op, OP_ACC_LOOP) || op_operands(op, SLOT_lower).count != 1)
        return NULL;
    Range range = loop_range(op, 0);
    int64_t step;
    if (!constant_int(range.step, &step))
        return NULL;
    return emit_compare(builder, step > 0 ? ARITH_CMPI_PREDICATE_SLE : ARITH_CMPI_PREDICATE_SGE,
                        range.lower, range.upper);
}

/* What the host must work out, as values of the construct. */
typedef struct Resizing {
    Value *allocatable;
    Op *clause;           /* of the allocatable, or of the record that it is in */
    ValueList conditions; /* from the innermost */
    Layout layout;
    Tuple lower_bounds;
} Resizing;

static bool describe(HostView *host, Expander *expander, Op *assign, Resizing *resizing)
{
    Builder builder = builder_before(expander->context, assign);
    Value *source = emit_target(&builder, op_operand(assign, SLOT_rhs));
    Layout *layout = &resizing->layout;
    layout->element = element_type(expander->context, resizing->allocatable);
    if (layout->element->kind == KIND_FIR_CHAR) {
        bool is_kept = op_attr(assign, SLOT_keep_lhs_length_if_realloc) ||
                       fir_string_length(layout->element) != DYNAMIC_SIZE;
        layout->length =
            emit_length(&builder, is_kept ? emit_target(&builder, resizing->allocatable) : source);
    }
    bool is_known = is_plain_data(expander, layout->element) &&
                    (!layout->length || host_can_compute(host, layout->length));
    layout->extents.rank = resizing->lower_bounds.rank = hlfir_rank(source->type);
    for (uint32_t i = 0; i < layout->extents.rank && is_known; i++) {
        layout->extents.at[i] = emit_result_extent(expander, &builder, source, i);
        resizing->lower_bounds.at[i] = emit_lower_bound(&builder, source, i);
        is_known = host_can_compute(host, layout->extents.at[i]) &&
                   host_can_compute(host, resizing->lower_bounds.at[i]);
    }
    const Block *start = op_region(host->construct, 0)->first;
    for (const Block *block = assign->block; block != start && is_known;
         block = block->region->op->block) {
        Value *condition = emit_entry_condition(&builder, block);
        VEC_PUSH(expander->scratch, &resizing->conditions, condition);
        is_known = condition && host_can_compute(host, condition);
    }
    return is_known && !expander->obstacle;
}

static void emit_resizing(HostView *host, Expander *expander, Resizing *resizing)
{
    Builder builder = builder_before(expander->context, host->construct);
    VEC(Guard) guards = {0};
    Value *always = emit_int(&builder, common_type(&builder, TYPE_I1), true);
    VEC_PUSH(expander->scratch, &guards, guard_begin(&builder, always, NO_VALUES));
    for (uint32_t i = resizing->conditions.count; i--;) {
        Value *condition = emit_on_host(host, &builder, resizing->conditions.items[i]);
        VEC_PUSH(expander->scratch, &guards, guard_begin(&builder, condition, NO_VALUES));
    }
    Layout *layout = &resizing->layout;
    layout->length = layout->length ? emit_on_host(host, &builder, layout->length) : NULL;
    for (uint32_t i = 0; i < layout->extents.rank; i++) {
        layout->extents.at[i] = emit_on_host(host, &builder, layout->extents.at[i]);
        resizing->lower_bounds.at[i] = emit_on_host(host, &builder, resizing->lower_bounds.at[i]);
    }
    Value *allocatable = emit_on_host(host, &builder, resizing->allocatable);
    Value *misfits = emit_misfit(expander, &builder, allocatable, layout);
    VEC_PUSH(expander->scratch, &guards, guard_begin(&builder, misfits, NO_VALUES));
    /* The device's copy of a record may have a component that device code allocated. */
    if (allocatable != acc_entry_var(resizing->clause)) {
        Value *is_absent =
            emit_negation(&builder, emit_is_on_device(host, &builder, resizing->clause));
        VEC_PUSH(expander->scratch, &guards, guard_begin(&builder, is_absent, NO_VALUES));
    }
    build_op(&builder, OP_ACC_WAIT, NO_VALUES, NO_TYPES); /* for work on the old memory */
    emit_resize(&builder, allocatable, layout, resizing->lower_bounds.at);
    while (guards.count)
        guard_end(&builder, guards.items[--guards.count], NO_VALUES);
    /* The scalars that it reads have been fetched just before the construct. */
    block_insert(host->construct->block, host->construct, guards.items[0].op);
}

/* What the clause finds present would be so no longer, unless `declare` follows it. */
static bool must_stay_mapped(const HostView *host, Op *clause)
{
    Context *context = host->scheduler->context;
    const Op *declare = place_of(context, acc_entry_var(clause)).declare;
    Op *address = declare ? declare->operands[0].value->def : NULL;
    return op_is(clause, OP_ACC_PRESENT) && !explicit_declare(declare) &&
           !explicit_declare(symbol_used_by(context, address));
}

static bool reallocate_before(HostView *host, Op *assign)
{
    Scheduler *scheduler = host->scheduler;
    Resizing resizing = {.allocatable = op_operand(assign, SLOT_lhs)};
    const Type *stored = fir_pointee(resizing.allocatable->type);
    resizing.clause = clause_of_allocatable(host, resizing.allocatable);
    if (!resizing.clause || must_stay_mapped(host, resizing.clause) ||
        resizing.clause->block != host->construct->block ||
        op_operands(resizing.clause, SLOT_bounds).count || stored->kind != KIND_FIR_BOX)
        return false;
    Expander expander =
        expander_for(begin_analysis(scheduler), scheduler->module, scheduler->module);
    const Op *previous = assign->prev;
    bool is_known = describe(host, &expander, assign, &resizing);
    if (is_known)
        emit_resizing(host, &expander, &resizing);
    while (assign->prev != previous)
        op_erase(assign->prev);
    return is_known;
}

void reallocate_on_host(Scheduler *scheduler, Op *construct)
{
    HostView host = host_view_of(scheduler, construct);
    host.keeps_allocations = true;
    Analysis analysis = lasting_analysis(scheduler);
    Op *first = construct->block->first, *last = construct->prev;
    PlaceSet used = {.by_root = {.arena = scheduler->arena}};
    FOR_EACH_NESTED_OP (op, construct) {
        AccessList accesses = {0};
        op_accesses(&analysis, op, &accesses);
        Value *target = may_change_shape(op) ? op_operand(op, SLOT_lhs) : NULL;
        VEC_FOR_EACH (access, &accesses)
            if (!target || access->address != target)
                place_set_add(&used, &access->place);
        if (!target)
            continue;
        Place *place = NEW(scheduler->arena, Place);
        *place = place_of(scheduler->context, target);
        if (place_set_overlaps(&used, place) || !reallocate_before(&host, op))
            place_set_add(&used, place);
    }
    /* The clauses go after it all. */
    for (Op *op = last ? first : NULL, *next; op; op = next) {
        next = op == last ? NULL : op->next;
        block_insert(construct->block, construct, op);
    }
}
