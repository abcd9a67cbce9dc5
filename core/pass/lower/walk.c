/* Decides what becomes of each op. */
#include "core/ir/symbol.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/overlaps.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/lower/lowering.h"
#include "core/pass/query/symbol_uses.h"
#include "core/pass/repair/repair.h"

/* With the clause gone, flang's second declaration says nothing new, and it would hide from alias
 * analysis and the debugger that this is the same variable. */
static void fold_redeclaration(Lowering *lowering, Op *declare)
{
    Op *original = strip_address_casts(declare->operands[0].value)->def;
    if (!declares_same_variable(declare, original))
        return;
    for (uint32_t i = 0; i < declare->result_count; i++)
        value_replace_uses(op_result(declare, i), op_result(original, i));
    Value *scope = op_operand(declare, SLOT_dummy_scope);
    erase_with_dead_operands(lowering->scratch, declare);
    if (scope && !scope->uses && op_is(scope->def, OP_FIR_DUMMY_SCOPE))
        op_erase(scope->def);
}

static bool is_rewritten(const Lowering *lowering, const Op *op)
{
    bool runs_code = op_is(op, OP_ACC_LOOP) || op_has(op, TRAIT_ACC_ATOMIC);
    switch (lowering->rewrite) {
    case REWRITE_FOR_DEVICE:
        return !runs_code && !op_is(op, OP_ACC_CACHE);
    case REWRITE_ORPHANS:
    case REWRITE_FOR_HOST:
        return runs_code || op_is(op, OP_ACC_CACHE) || acc_is_private_entry(op) ||
               op_is(op, OP_ACC_BOUNDS);
    case REWRITE_FOR_THREADS:
        return !op_has(op, TRAIT_ACC_ATOMIC);
    case REWRITE_NOTHING:
        return false;
    default:
        return true;
    }
}

static bool lower_op(Lowering *lowering, Op *op);

static bool lower_regions(Lowering *lowering, Op *op, bool dissolves)
{
    uint32_t levels = 1 + (op_is(op, OP_ACC_LOOP) ? op_operands(op, SLOT_lower).count : 0);
    if ((lowering->depth += levels) > 2 * MAX_NESTING)
        return error_at_op(lowering->context, op, "regions may nest at most %d deep", MAX_NESTING);
    Block *outer_frame = lowering->frame;
    uint32_t outer_visible = lowering->visible.hidden.count;
    bool has_frame = !dissolves && (op_is(op, OP_UNKNOWN) || op_has(op, TRAIT_ISOLATED) ||
                                    (op_has(op, TRAIT_ALLOCATION_SCOPE) && !op_is(op, OP_SCF_FOR)));
    visible_data_note(&lowering->visible, op);

    bool succeeded = true;
    FOR_EACH_REGION (region, op) {
        lowering->frame = has_frame ? region->first : outer_frame;
        FOR_EACH_BLOCK (block, region) {
            FOR_EACH_OP (child, block) {
                if (dissolves && !block->prev)
                    hoist_stack_slot(lowering, child);
                succeeded &= lower_op(lowering, child);
            }
        }
    }
    visible_data_restore(&lowering->visible, outer_visible);
    lowering->frame = outer_frame;
    lowering->depth -= levels;
    return succeeded;
}

static bool unwrap(Lowering *lowering, Op *op)
{
    Region *body = op_region(op, 0);
    Builder builder = builder_before(lowering->context, op);
    Value **results = NEW_ARRAY(lowering->scratch, Value *, op->result_count);
    if (body->first && body->first->args.count)
        return op_error(lowering->context, op, "cannot be unwrapped: its region has arguments");
    if (!inline_region(&builder, body, result_types_of(lowering->scratch, op), results))
        return op_error(lowering->context, op, "does not yield a value for each of its results");
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace_uses(op_result(op, i), results[i]);
    return true;
}

static bool reads_only_outside(const Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (value_block(use->value) == op->block || acc_is_private_entry(use->value->def))
            return false;
    return !op->region_count && (op_is(op, OP_FIR_LOAD) || op_has(op, TRAIT_PURE));
}

/* flang works out the bounds of an unstructured DO inside the loop, in the block that ends by
 * setting its variable. They must read the variables that the clauses are about to hide. */
static void hoist_bounds(Lowering *lowering, Op *loop)
{
    Block *start = op_region(loop, 0)->first;
    if (!op_attr(loop, SLOT_unstructured) || !op_is(start->last, OP_CF_BR) ||
        !op_is(start->last->prev, OP_FIR_STORE))
        return;
    FOR_EACH_OP (op, start) {
        if (op_is(op, OP_FIR_ALLOCA) || op_is_declare(op) || op_is(op, OP_FIR_DUMMY_SCOPE))
            continue;
        /* After openacc-legalize-data-values a bound names the clause's result. */
        const Op *entry = op_is(op, OP_FIR_LOAD) ? op->operands[0].value->def : NULL;
        if (op_is(entry, OP_ACC_REDUCTION) && acc_entry_var(entry)->type == entry->results[0].type)
            use_set(&op->operands[0], acc_entry_var(entry));
        if (reads_only_outside(op)) {
            block_insert(loop->block, loop, op);
            lower_op(lowering, op);
        } else if (!op_is(op, OP_FIR_LOAD) && !op_has(op, TRAIT_PURE)) {
            return;
        }
    }
}

static bool lower_construct(Lowering *lowering, Op *op)
{
    uint32_t outer_copied = lowering->copied.count, outer_visible = lowering->visible.hidden.count;
    Builder builder = builder_before(lowering->context, op);
    Cleanups cleanups = {0};
    if (op_is(op, OP_ACC_LOOP)) {
        loop_drop_repeated_dimensions(lowering->context, lowering->scratch, op);
        hoist_bounds(lowering, op);
    }
    const ThreadHooks *threads = lowering->threads;
    if (threads && threads->enter)
        threads->enter(lowering, op);
    visible_data_note(&lowering->visible, op);
    if (op_has(op, TRAIT_ACC_COMPUTE) && lowering->rewrite == REWRITE_FALLBACK)
        privatize_implicit_scalars(lowering, &builder, op);
    bool succeeded = lower_private_clauses(lowering, &builder, op, &cleanups);
    visible_data_restore(&lowering->visible, outer_visible);
    succeeded = succeeded && lower_regions(lowering, op, true);
    while (lowering->copied.count > outer_copied)
        map_put(&lowering->copies, lowering->copied.items[--lowering->copied.count], NULL);

    bool has_control = op_operands(op, SLOT_lower).count > 0;
    succeeded = succeeded && (!has_control ? unwrap(lowering, op)
                              : threads    ? threads->replace_loop(lowering, op)
                                           : replace_loop(lowering, op));
    for (uint32_t i = cleanups.count, errors = lowering->context->error_count; succeeded && i--;) {
        cleanups.items[i].run(lowering, &builder, &cleanups.items[i]);
        succeeded = lowering->context->error_count == errors;
    }
    if (threads && threads->leave)
        threads->leave(lowering, op);
    if (succeeded)
        erase_with_dead_operands(lowering->scratch, op);
    return succeeded;
}

static bool replace_with_variable(Lowering *lowering, Op *entry)
{
    Value *variable = acc_entry_var(entry), *result = op_result(entry, 0);
    if (result->uses && result->type != variable->type)
        return op_error(lowering->context, entry,
                        "cannot be replaced by its variable, whose type differs");
    if (lowering->rewrite == REWRITE_FALLBACK)
        unbind_moving_component(lowering->context, &lowering->components, entry);
    replace_entry(lowering, entry, variable, NULL);
    erase_with_dead_operands(lowering->scratch, entry);
    return true;
}

static bool is_attached(const Op *entry)
{
    FOR_EACH_USE (use, &entry->results[0])
        if (op_has(use->op, TRAIT_ACC_COMPUTE) || op_is(use->op, OP_ACC_LOOP))
            return true;
    return false;
}

static bool lower_atomic(Lowering *lowering, Op *atomic)
{
    Op *versions[] = {guard_atomic(lowering, atomic), atomic};
    for (size_t i = !versions[0]; i < COUNT_OF(versions); i++)
        if (!lower_regions(lowering, versions[i], true) || !replace_atomic(lowering, versions[i]))
            return false;
    return true;
}

static bool lower_acc_op(Lowering *lowering, Op *op)
{
    if (op_has(op, TRAIT_ACC_COMPUTE) || op_has(op, TRAIT_ACC_DATA_REGION) ||
        op_is(op, OP_ACC_LOOP))
        return lower_construct(lowering, op);
    if (op_has(op, TRAIT_ACC_ATOMIC))
        return lower_atomic(lowering, op);
    if (op_has(op, TRAIT_ACC_ENTRY) && !(acc_is_private_entry(op) && is_attached(op)))
        return replace_with_variable(lowering, op);

    if (op_is(op, OP_ACC_SET) && lowering->rewrite == REWRITE_FALLBACK &&
        !keep_default_async(lowering, op))
        return false;
    if (op_has(op, TRAIT_ACC_EXIT) || (op_has(op, TRAIT_ACC_DIRECTIVE) && !op->result_count))
        erase_with_dead_operands(lowering->scratch, op);
    else if (op->result_count)
        VEC_PUSH(lowering->scratch, &lowering->leftovers, op);
    return true;
}

static bool lower_chosen(Lowering *lowering, Op *op)
{
    lowering->rewrite = REWRITE_FALLBACK;
    bool succeeded = lower_op(lowering, op);
    lowering->rewrite = REWRITE_NOTHING;
    return succeeded;
}

/* Undoes acc-specialize-routines: the host has only the function that the source named. */
static void call_host_version(Context *context, Op *op)
{
    Attr *symbol = dict_get(op->extra, ACC_HOST_SYMBOL);
    if (!symbol || symbol->kind != KIND_SYMBOL)
        return;
    const Op *host = symbol_resolve(context, op, symbol), *device = symbol_used_by(context, op);
    if (op_is_function(host) && device && host->info == device->info &&
        op_attr(host, SLOT_function_type) == op_attr(device, SLOT_function_type)) {
        op_set_attr(op, symbol_use_slot(op), symbol);
        op->extra = dict_set(context, op->extra, ACC_HOST_SYMBOL, NULL);
    }
}

/* With no runtime there is no device, so the host versions run. */
static void forget_device(Lowering *lowering, Op *op)
{
    Builder builder = builder_before(lowering->context, op);
    if (op->result_count)
        value_replace_uses(op_result(op, 0), emit_int(&builder, op->results[0].type, false));
    erase_with_dead_operands(lowering->scratch, op);
}

static bool lower_op(Lowering *lowering, Op *op)
{
    if (lowering->rewrite == REWRITE_NOTHING && map_get(lowering->chosen, op))
        return lower_chosen(lowering, op);
    if (op_has(op, TRAIT_ACC_DIRECTIVE))
        visible_data_note(&lowering->visible, op);
    if (op->extra && lowering->rewrite == REWRITE_FALLBACK)
        call_host_version(lowering->context, op);
    for (uint32_t i = 0; lowering->copied.count && i < op->operand_count; i++) {
        Value *copy = current_copy(lowering, op->operands[i].value);
        if (copy != op->operands[i].value)
            use_set(&op->operands[i], copy);
    }
    if (op_is_declare(op) && map_get(&lowering->redeclared, op)) {
        fold_redeclaration(lowering, op);
        return true;
    }
    if (op_in_dialect(op, DIALECT_ACCKILN) && lowering->rewrite == REWRITE_FALLBACK)
        forget_device(lowering, op);
    if (op_is_acc(op) && is_rewritten(lowering, op))
        return lower_acc_op(lowering, op);
    if (op_has(op, TRAIT_ACC_COMPUTE) && lowering->rewrite != REWRITE_NOTHING)
        return true;
    if (op->region_count && !lower_regions(lowering, op, false))
        return false;
    if (op_has(op, TRAIT_HLFIR_STATEMENT) && lowering->rewrite == REWRITE_FALLBACK &&
        !op_enclosing(op, TRAIT_HLFIR_STATEMENT))
        show_overlaps(&lowering->components.analysis, op);
    if (lowering->rewrite == REWRITE_FALLBACK && op_is(op, OP_CF_ASSERT))
        replace_assertion(lowering, op);
    else if (lowering->rewrite == REWRITE_FALLBACK)
        repair_rearrangement(lowering->context, op);
    return true;
}

/* Users come after what they use, so they go first. */
static bool remove_leftovers(Lowering *lowering)
{
    bool succeeded = true;
    while (lowering->leftovers.count) {
        Op *op = lowering->leftovers.items[--lowering->leftovers.count];
        if (!op->block || is_attached(op))
            continue;
        if (op_has(op, TRAIT_ACC_ENTRY))
            succeeded &= replace_with_variable(lowering, op);
        else if (!op_result(op, 0)->uses)
            erase_with_dead_operands(lowering->scratch, op);
        else if (op_operand(op, SLOT_bounds))
            fold_bounds_query(lowering, op);
    }
    return succeeded;
}

static bool rewrite_inside(Pass *pass, Op *root, AccRewrite rewrite, const Map *chosen,
                           ThreadHooks *threads)
{
    Map empty = {.arena = pass->scratch};
    Lowering lowering = {
        .context = pass->context,
        .scratch = pass->scratch,
        .rewrite = rewrite,
        .chosen = chosen,
        .threads = threads,
        .frame = op_region(root, 0)->first,
        .copies = empty,
        .redeclared = empty,
        .has_threads = empty,
        .components = {pass->scratch, .analysis = analysis_in(pass->context, pass->scratch)},
        .visible = visible_data_empty(pass->context, pass->scratch)};
    return lower_regions(&lowering, root, false) && remove_leftovers(&lowering);
}

bool acc_rewrite_inside(Pass *pass, Op *root, AccRewrite rewrite)
{
    return rewrite_inside(pass, root, rewrite, &(Map){0}, NULL);
}

bool acc_fall_back_chosen(Pass *pass, Op *root, const Map *chosen)
{
    return rewrite_inside(pass, root, REWRITE_NOTHING, chosen, NULL);
}

bool acc_rewrite_for_threads(Pass *pass, Op *function, ThreadHooks *hooks)
{
    return rewrite_inside(pass, function, REWRITE_FOR_THREADS, &(Map){0}, hooks);
}

bool acc_fall_back_in_threads(Pass *pass, Op *root, const Map *chosen, ThreadHooks *hooks)
{
    return rewrite_inside(pass, root, chosen ? REWRITE_NOTHING : REWRITE_FALLBACK, chosen, hooks);
}
