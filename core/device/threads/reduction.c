/* A reduction has a copy of its variable for each member of the loop's levels. At the end the
 * copies within a gang are combined by shuffles, and the result updates the original: atomically,
 * if that turns out to be shared. */
#include "core/pass/emit/reduction.h"
#include "core/device/parts.h"
#include "core/device/threads/internal.h"
#include "core/dialect/builtin/shaped.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/scalar_recipe.h"
#include "core/pass/emit/section.h"
#include "core/pass/emit/slot.h"
#include "core/pass/query/sizes.h"
#include "core/text/printer.h"

typedef struct Reduction {
    Lowering *lowering;
    Cleanup clause; /* its `run` frees the copy */
    Type *element;
    int64_t kind; /* ACC_OPERATOR_NONE to follow the recipe */
    Value *original, *copy;
    Value *initial;     /* if it keeps changes */
    bool keeps_changes; /* see recipe_keeps_changes */
    bool failed;
} Reduction;

static Value *emit_extent(Builder *builder, Value *memref, uint32_t dimension)
{
    return build_value(builder, OP_MEMREF_DIM, VALUES(memref, emit_index(builder, dimension)),
                       builder->context->types[TYPE_INDEX]);
}

static void for_memref_elements(Builder *builder, Reduction *reduction, ElementPairStep *step)
{
    Type *word = builder->context->types[TYPE_I64];
    Value *size = emit_index(builder, storage_bytes(reduction->element, INT32_MAX)), *end = size;
    for (uint32_t i = 0; i < reduction->copy->type->int_count; i++)
        end = emit_binary(builder, OP_ARITH_MULI, emit_extent(builder, reduction->copy, i), end);
    Value *original = emit_raw_pointer(builder, reduction->original);
    Value *copy = emit_raw_pointer(builder, reduction->copy), *at = emit_index(builder, 0);

    While loop = while_begin(builder, (Values){&at, 1});
    while_test(builder, loop, emit_compare(builder, ARITH_CMPI_PREDICATE_ULT, at, end));
    Value *offset = emit_int_cast(builder, at, word, UNSIGNED);
    original = emit_byte_offset(builder, original, offset);
    step(builder, reduction, original, emit_byte_offset(builder, copy, offset));
    at = emit_binary(builder, OP_ARITH_ADDI, at, size);
    while_end(builder, loop, (Values){&at, 1});
}

static bool is_fortran(const Reduction *reduction)
{
    return fir_is_reference(reduction->original->type) || fir_is_box(reduction->original->type);
}

static bool is_memref_array(const Reduction *reduction)
{
    const Type *type = reduction->original->type;
    return type->kind == KIND_MEMREF_TYPE && (type->int_count || !shaped_has_rank(type));
}

static void for_each_element(Builder *builder, Reduction *reduction, ElementPairStep *step)
{
    if (is_fortran(reduction))
        for_element_pairs(builder, &reduction->clause.variable,
                          op_operands(reduction->clause.entry, SLOT_bounds), reduction->copy, step,
                          reduction);
    else if (is_memref_array(reduction))
        for_memref_elements(builder, reduction, step);
    else
        step(builder, reduction, reduction->original, reduction->copy);
}

/* Runs a region of a recipe for a scalar, which may be written for values or for addresses. */
static Value *run_on_values(Builder *builder, Reduction *reduction, SlotName slot, Values values)
{
    const Op *recipe = reduction->clause.recipe;
    Value *unchanged = values.items[0];
    bool by_address = op_attr(recipe, SLOT_type) != reduction->element;
    for (uint32_t i = 0; by_address && i < values.count; i++) {
        Value *slot_address =
            emit_slot_like(builder, reduction->original->type, reduction->element);
        emit_store(builder, values.items[i], slot_address);
        values.items[i] = slot_address;
    }
    Value *result = values.items[0];
    bool yields = yielded_types(reduction->lowering->scratch, op_named_region(recipe, slot)).count;
    reduction->failed =
        reduction->failed || !run_recipe_region(reduction->lowering, builder, &reduction->clause,
                                                slot, values, yields ? &result : NULL);
    if (!reduction->failed && result->type != values.items[0]->type)
        reduction->failed = !op_error(builder->context, reduction->clause.entry,
                                      "has a recipe that yields another type than it takes");
    if (reduction->failed)
        return unchanged;
    if (!by_address)
        return result;
    Value *value = emit_load(builder, result, reduction->element);
    if (slot == SLOT_init)
        destroy_copy(reduction->lowering, builder,
                     &(Cleanup){.entry = reduction->clause.entry,
                                .recipe = reduction->clause.recipe,
                                .copy = result});
    return value;
}

static Value *combine(Builder *builder, void *user, Value *left, Value *right)
{
    Reduction *reduction = user;
    if (reduction->kind)
        return emit_combine(builder, reduction->kind, left, right);
    if (!reduction->keeps_changes)
        return run_on_values(builder, reduction, SLOT_combiner, VALUES(left, right));
    return emit_select(builder, emit_differs(builder, right, reduction->initial), right, left);
}

/* The variable may have no value yet, and comparing with that would be undefined. */
static Value *emit_frozen(Builder *builder, Value *value)
{
    Value *parts[MAX_PARTS];
    for (uint32_t i = emit_split(builder, value, parts).count; i--;)
        parts[i] = build_value(builder, OP_LLVM_FREEZE, VALUES(parts[i]), parts[i]->type);
    return emit_join(builder, value->type, parts);
}

static void start_element(Builder *builder, void *user, Value *original, Value *copy)
{
    Reduction *reduction = user;
    Value *value = emit_load(builder, original, reduction->element), *start;
    if (reduction->kind)
        start = emit_identity(builder, reduction->kind, value);
    else if (!reduction->keeps_changes)
        start = run_on_values(builder, reduction, SLOT_init, VALUES(value));
    else
        start = reduction->initial = emit_frozen(builder, value);
    emit_store(builder, start, copy);
    if (!value->uses)
        op_erase(value->def);
}

static void emit_update(Builder *builder, Reduction *reduction, Value *address, Value *total)
{
    Op *update = build_op(builder, OP_ACC_ATOMIC_UPDATE, VALUES(address), NO_TYPES);
    Block *body = build_block(builder, op_region(update, 0), TYPES(total->type));
    Builder inside = builder_at_end(builder->context, body, update);
    build_op(&inside, OP_ACC_YIELD, VALUES(combine(&inside, reduction, block_arg(body, 0), total)),
             NO_TYPES);
}

static void end_element(Builder *builder, void *user, Value *original, Value *copy)
{
    Reduction *reduction = user;
    const Threads *threads = threads_of(reduction->lowering);
    const Frame *frame = threads->frame;
    /* The first value of an optional was read under another test of its presence. */
    if (reduction->keeps_changes && reduction->clause.variable.optional)
        reduction->initial = emit_frozen(builder, emit_load(builder, original, reduction->element));
    Value *total = emit_reduce(threads, builder, frame->outer->scope->group, frame->scope->group,
                               emit_load(builder, copy, reduction->element), combine, reduction);
    if (reduction->keeps_changes)
        emit_store(builder, total, original);
    else if (reduction->kind == ACC_OPERATOR_ADD && total->type->kind == KIND_COMPLEX_TYPE)
        emit_halved_sum(builder, original, total, OP_ARITH_ADDF, (Op *[2]){0});
    else
        emit_update(builder, reduction, original, total);
}

static void end_reduction(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    Threads *threads = threads_of(lowering);
    Reduction *reduction = cleanup->state;
    Op *last_own = builder->before->prev;
    for_each_element(builder, reduction, end_element);
    /* The threads around the loop combine its copies. */
    Scope *outer = threads->frame->outer->scope;
    for (Op *op = last_own->next; outer != threads->frame->scope && op != builder->before;
         op = op->next)
        map_put(&threads->scopes, op, outer);
    if (reduction->clause.run)
        reduction->clause.run(lowering, builder, &reduction->clause);
}

static void free_memref(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    (void)lowering;
    build_op(builder, OP_MEMREF_DEALLOC, VALUES(cleanup->copy), NO_TYPES);
}

static Value *emit_memref_copy(Builder *builder, Reduction *reduction)
{
    Type *type = reduction->original->type;
    Value *sizes[MAX_RANK];
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->int_count; i++)
        if (type->ints[i] == DYNAMIC_SIZE)
            sizes[count++] = emit_extent(builder, reduction->original, i);
    bool on_stack = storage_bytes(type, MOST_STACK_BYTES) <= MOST_STACK_BYTES;
    reduction->clause.run = on_stack ? NULL : free_memref;
    return reduction->clause.copy =
               build_value(builder, on_stack ? OP_MEMREF_ALLOCA : OP_MEMREF_ALLOC,
                           (Values){sizes, count}, type);
}

/* Sets the element's type and the operator, or reports why it cannot. */
static bool plan(Reduction *reduction)
{
    Context *context = reduction->lowering->context;
    const Cleanup *clause = &reduction->clause;
    Type *type = reduction->original->type;
    bool fortran = is_fortran(reduction);
    bool is_array =
        fortran ? clause->variable.array || clause->variable.boxed : is_memref_array(reduction);
    reduction->element = fortran                          ? clause->variable.element
                         : type->kind == KIND_MEMREF_TYPE ? type->type
                                                          : op_attr(clause->entry, SLOT_varType);
    int64_t kind = op_attr_value(clause->recipe, SLOT_reductionOperator);
    reduction->keeps_changes = recipe_keeps_changes(clause->recipe);
    if ((fortran || is_array) && reduction_is_defined(kind, reduction->element))
        reduction->kind = kind;
    if (!is_fortran_scalar(reduction->element) || !has_parts(reduction->element) ||
        !has_parts(type) || (is_array && !reduction->kind) ||
        (type->kind == KIND_MEMREF_TYPE && memref_layout(type)))
        return error_at_op(context, clause->entry, "device code cannot reduce %s, of type '%s'",
                           entry_name(reduction->lowering, clause->entry),
                           attr_text(context, type));
    return !fortran || check_copyable(reduction->lowering, clause);
}

Value *begin_reduction(Lowering *lowering, Builder *builder, Cleanup *cleanup)
{
    Threads *threads = threads_of(lowering);
    Reduction *reduction = NEW(lowering->scratch, Reduction);
    *reduction = (Reduction){lowering, *cleanup, .original = acc_entry_var(cleanup->entry)};
    if (!plan(reduction))
        return NULL;

    Value *result;
    if (is_fortran(reduction)) {
        Value *storage = emit_fortran_copy(lowering, builder, &reduction->clause, false);
        result = adopt_copy(lowering, builder, &reduction->clause, storage);
        reduction->copy = cleanup->variable.declare ? op_result(result->def, 0) : result;
    } else {
        result = reduction->copy =
            is_memref_array(reduction)
                ? emit_memref_copy(builder, reduction)
                : emit_slot_like(builder, reduction->original->type, reduction->element);
    }
    for_each_element(builder, reduction, start_element);
    if (threads->kernel && !reduction->keeps_changes &&
        !(threads->frame->outer->taken & threads->levels & ON_ANY_GANG))
        threads->kernel->combines = true;
    cleanup->state = reduction;
    cleanup->run = end_reduction;
    return reduction->failed ? NULL : result;
}
