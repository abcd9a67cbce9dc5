#include "core/device/schedule/host_values.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/builtin/shaped.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"

enum {
    MOST_OPS = 256
};

HostView host_view_of(Scheduler *scheduler, Op *construct)
{
    return (HostView){scheduler, construct, .given = {.arena = scheduler->arena},
                      .newest = {.arena = scheduler->arena}};
}

/* An op of another dialect, such as OpenMP's, may give its region to threads with their own stacks.
 * At the start of the frame, no loop around the construct grows the stack. */
Value *emit_host_variable(const HostView *view, Type *element, bool is_fortran)
{
    Context *context = view->scheduler->context;
    const Region *frame = view->construct->block->region;
    while (!op_has(frame->op, TRAIT_ALLOCATION_SCOPE) && !op_is(frame->op, OP_UNKNOWN) &&
           op_parent(frame->op))
        frame = frame->op->block->region;
    Builder builder = builder_at_start(context, frame->first, view->construct);
    return is_fortran ? emit_stack_slot(&builder, element)
                      : build_value(&builder, OP_MEMREF_ALLOCA, NO_VALUES,
                                    scalar_memref_type(context, element));
}

static bool is_async(const Op *construct)
{
    return op_operands(construct, SLOT_async_values).count ||
           attr_items(op_attr(construct, SLOT_asyncOnly)).count;
}

void emit_wait(const HostView *view, Builder *builder)
{
    OpDraft draft = op_draft(OP_ACC_WAIT);
    draft_operands(
        &draft, SLOT_wait_values,
        values_of(view->scheduler->arena, op_operands(view->construct, SLOT_async_values)));
    if (is_async(view->construct))
        build_draft(builder, &draft);
}

bool construct_may_write(HostView *view, const Place *place)
{
    if (!view->effects) {
        Analysis analysis = lasting_analysis(view->scheduler);
        view->effects = NEW(analysis.arena, Effects);
        *view->effects = effects_of(&analysis, view->construct, false);
    }
    return effects_may_write(view->effects, place);
}

bool passes_by_value(HostView *view, Op *entry)
{
    if (!op_is(entry, OP_ACC_FIRSTPRIVATE) &&
        !(op_is(entry, OP_ACC_COPYIN) && op_attr_value(entry, SLOT_implicit)))
        return false;
    Place place = place_of(view->scheduler->context, op_result(entry, 0));
    return place_is_scalar(&place) && acc_entry_var(entry)->type == entry->results[0].type &&
           !construct_may_write(view, &place);
}

static bool is_inside(const HostView *view, const Value *value)
{
    const Op *owner = value_block(value)->region->op;
    return !map_get(&view->given, value) &&
           (owner == view->construct || op_contains(view->construct, owner));
}

/* The clause whose result the value is, or declares again; NULL if that may be absent. */
static Op *clause_behind(const HostView *view, Value *value)
{
    for (int step = 0; step < MAX_STORAGE_STEPS && op_is_declare(value->def); step++) {
        Value *declared = value->def->operands[0].value;
        if (declared->type != value->type ||
            !declares_same_variable(value->def, declaration_of(declared)))
            return NULL;
        value = declared;
    }
    Variable variable;
    if (!op_has(value->def, TRAIT_ACC_ENTRY) || is_inside(view, value) ||
        acc_entry_var(value->def)->type != value->type ||
        (variable_of(acc_entry_var(value->def), &variable) && variable.optional))
        return NULL;
    return value->def;
}

Op *clause_of_allocatable(const HostView *view, Value *address)
{
    const Type *box = fir_pointee(address->type);
    if (!box || !fir_is_box(box) || box->type->kind != KIND_FIR_HEAP)
        return NULL;
    for (int step = 0; step < MAX_STORAGE_STEPS && op_is(address->def, OP_HLFIR_DESIGNATE) &&
                       address->def->operand_count == 1;
         step++)
        address = address->def->operands[0].value;
    Op *entry = clause_behind(view, address);
    return entry && !acc_is_private_entry(entry) ? entry : NULL;
}

/* An array has the same bounds on both sides. */
static bool has_same_bounds(HostView *view, Value *box)
{
    if (!op_is_load(box->def))
        return clause_behind(view, box);
    if (view->keeps_allocations && clause_of_allocatable(view, box->def->operands[0].value))
        return true;
    Place place = loaded_place(view->scheduler->context, box->def);
    return clause_behind(view, box->def->operands[0].value) && !construct_may_write(view, &place);
}

/* The implicit `copy` of `kernels` finds the device's copy of a scalar, if there is one. */
static bool may_be_present(const HostView *view, Op *entry)
{
    Place place = place_of(view->scheduler->context, op_result(entry, 0));
    const Scalar *scalar = map_get(&view->scheduler->flow.by_root, place.root);
    return !scalar || scalar->escapes;
}

/* Or queued work may have yet to copy it back. */
static bool may_be_stale(const HostView *view, Op *entry)
{
    const Op *construct = view->construct;
    return op_is(entry, OP_ACC_COPYIN) && !view->is_estimate &&
           (may_be_present(view, entry) || is_async(construct) ||
            op_operands(construct, SLOT_wait_values).count ||
            attr_items(op_attr(construct, SLOT_waitOnly)).count);
}

/* A scalar in a clause of its own takes a launch to read, which only a reallocation is worth. */
static bool is_worth_fetching(HostView *view, Op *entry)
{
    if (!view->keeps_allocations || !entry || acc_is_private_entry(entry) ||
        !fir_is_plain_reference(entry->results[0].type))
        return false;
    Place place = place_of(view->scheduler->context, op_result(entry, 0));
    return place_is_scalar(&place) && !construct_may_write(view, &place) &&
           !passes_by_value(view, entry);
}

static bool can_load(HostView *view, Op *entry)
{
    return is_worth_fetching(view, entry) ||
           (passes_by_value(view, entry) &&
            (!may_be_stale(view, entry) || fir_is_plain_reference(entry->results[0].type)));
}

static bool can_compute(HostView *view, Value *value, int *budget)
{
    Op *op = value->def;
    if (is_address_type(value->type) || --*budget < 0)
        return false;
    if (!is_inside(view, value))
        return true;
    if (op_is_load(op))
        return can_load(view, clause_behind(view, op->operands[0].value));
    if (op_is(op, OP_FIR_BOX_DIMS))
        return has_same_bounds(view, op->operands[0].value) &&
               can_compute(view, op->operands[1].value, budget);
    /* An estimate is also made where the code would not have divided. */
    int64_t divisor;
    if (view->is_estimate && op_only_computes(op) && !op_has(op, TRAIT_PURE) &&
        op->operand_count == 2 && !(constant_int(op->operands[1].value, &divisor) && divisor > 0))
        return false;
    /* The device's math functions round differently. */
    if (!op_only_computes(op) || op_in_dialect(op, DIALECT_MATH) || !is_fortran_scalar(value->type))
        return false;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!can_compute(view, use->value, budget))
            return false;
    return true;
}

bool host_can_compute(HostView *view, Value *value)
{
    return can_compute(view, value, &(int){MOST_OPS});
}

/* Builds a construct with the queue and the waits of the view's, and moves the builder into it. */
static void enter_construct(const HostView *view, Builder *builder, OpCode code, Values clauses)
{
    Context *context = builder->context;
    Op *op = build_like(builder, code, view->construct, NO_TYPES);
    op_set_operands(context, op, SLOT_data, clauses);
    if (code == OP_ACC_SERIAL) {
        op_set_operands(context, op, SLOT_firstprivates, NO_VALUES);
        op_set_attr(op, SLOT_combined, NULL);
    }
    for (uint32_t i = clauses.count; code != OP_ACC_HOST_DATA && i--;)
        emit_data_exit(builder, clauses.items[i]->def);
    *builder = builder_at_end(context, build_block(builder, op_region(op, 0), NO_TYPES), op);
    builder->before = build_op(builder, code == OP_ACC_SERIAL ? OP_ACC_YIELD : OP_ACC_TERMINATOR,
                               NO_VALUES, NO_TYPES);
}

static Value *emit_clause(const HostView *view, Builder *builder, OpCode code, Value *variable,
                          const Op *named)
{
    const Attr *name = op_attr(named, SLOT_name);
    ImplicitClause clause = {.code = code,
                             .cause = code == OP_ACC_COPYIN ? ACC_DATA_CLAUSE_COPY : 0,
                             .variable = variable,
                             .name = name ? name->str : STR("")};
    return op_result(emit_data_entry(builder, &clause, view->construct), 0);
}

static Value *emit_address(Builder *builder, Value *variable, Type *word)
{
    return emit_convert(
        builder, fir_is_box(variable->type) ? emit_box_address(builder, variable) : variable, word);
}

Value *emit_is_on_device(const HostView *view, Builder *builder, Op *entry)
{
    Context *context = view->scheduler->context;
    Type *word = context->types[TYPE_I64];
    Value *variable = acc_entry_var(entry);
    Value *host = emit_address(builder, variable, word);
    Value *device = emit_clause(view, builder, OP_ACC_USE_DEVICE, variable, entry);
    Value *is_present = emit_host_variable(view, context->types[TYPE_I1], true);
    Builder inside = *builder;
    enter_construct(view, &inside, OP_ACC_HOST_DATA, VALUES(device));
    op_set_attr(inside.block->region->op, SLOT_ifPresent, attr_unit(context));
    device = emit_address(&inside, device, word);
    emit_store(&inside, emit_compare(&inside, ARITH_CMPI_PREDICATE_NE, device, host), is_present);
    return emit_load(builder, is_present, is_present->type->type);
}

/* Returns a variable of the host with the value that the construct finds in the clause's. Only if
 * the device has a copy does that take a launch, and a wait. */
static Value *emit_newest(const HostView *view, Op *entry)
{
    Context *context = view->scheduler->context;
    Value *variable = acc_entry_var(entry);
    Type *type = variable->type->type;
    Value *newest = emit_host_variable(view, type, true);
    Builder builder = builder_before(context, view->construct);
    /* This clause waits for a queued copy to the host. */
    enter_construct(view, &builder, OP_ACC_DATA,
                    VALUES(emit_clause(view, &builder, OP_ACC_NOCREATE, variable, entry)));
    emit_store(&builder, emit_load(&builder, variable, type), newest);
    if (!may_be_present(view, entry))
        return newest;

    Guard present = guard_begin(&builder, emit_is_on_device(view, &builder, entry), NO_VALUES);
    Value *source = emit_clause(view, &builder, OP_ACC_PRESENT, variable, entry);
    Value *target = emit_clause(view, &builder, OP_ACC_COPYIN, newest, entry);
    Builder inside = builder;
    enter_construct(view, &inside, OP_ACC_SERIAL, VALUES(source, target));
    emit_store(&inside, emit_load(&inside, source, type), target);
    emit_wait(view, &builder);
    guard_end(&builder, present, NO_VALUES);
    return newest;
}

static Value *host_version(HostView *view, Op *entry)
{
    if (!is_worth_fetching(view, entry) &&
        (!passes_by_value(view, entry) || !may_be_stale(view, entry)))
        return acc_entry_var(entry);
    if (!map_get(&view->newest, entry))
        map_put(&view->newest, entry, emit_newest(view, entry));
    return map_get(&view->newest, entry);
}

static void copy_to_host(HostView *view, Builder *builder, Map *copies, Value *value)
{
    Op *entry = is_address_type(value->type) ? clause_behind(view, value) : NULL;
    if (entry)
        map_put(copies, value, host_version(view, entry));
    if (map_get(copies, value) || !is_inside(view, value))
        return;
    FOR_EACH_OPERAND (use, op_all_operands(value->def))
        copy_to_host(view, builder, copies, use->value);
    build_clone(builder, value->def, copies);
}

Value *emit_on_host(HostView *view, Builder *builder, Value *value)
{
    Map copies = {.arena = view->scheduler->arena};
    copy_to_host(view, builder, &copies, value);
    return value_copy(&copies, value);
}
