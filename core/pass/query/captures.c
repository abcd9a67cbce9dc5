#include "core/pass/query/captures.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/listed_effects.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Scan {
    Arena *arena;
    Captures captures;
    Map inside; /* the regions entered so far, among them that of any value made inside */
    uint32_t open_loops;
} Scan;

Capture *capture_find(const Captures *captures, Value *value)
{
    return map_get(&captures->by_variable, whole_declared(value));
}

static Capture *capture_of(Scan *scan, Value *value)
{
    if (!is_address_type(value->type) || map_get(&scan->inside, value_block(value)->region))
        return NULL;
    void **slot = map_slot(&scan->captures.by_variable, whole_declared(value));
    if (!*slot) {
        Capture *capture = *slot = NEW(scan->arena, Capture);
        capture->variable = whole_declared(value);
        VEC_PUSH(scan->arena, &scan->captures.list, capture);
    }
    return *slot;
}

/* flang assigns with hlfir.assign. It stores a sum and branches to step a DO that is not
 * structured. */
static bool steps_unstructured_do(const Use *use)
{
    const Op *op = use->op;
    return op_is(op, OP_FIR_STORE) && op_is(use->value->def, OP_HLFIR_DECLARE) &&
           op_is(op->operands[0].value->def, OP_ARITH_ADDI) && op_is(op->next, OP_CF_BR);
}

/* For a loop's private clause flang reads the variable's bounds, or selects the component, inside
 * the construct. */
static bool only_describes(Capture *capture, const Use *use, int steps_left)
{
    const Op *op = use->op;
    capture->is_model |= op_is(op, OP_ACC_PRIVATE);
    if (op_is(op, OP_ACC_PRIVATE) || op_is(op, OP_FIR_BOX_DIMS) || op_is(op, OP_FIR_IS_PRESENT))
        return true;
    bool leads_on =
        selected_component(op) || (op_is(op, OP_FIR_LOAD) && fir_is_box(op->results[0].type));
    if (!leads_on || !steps_left)
        return false;
    FOR_EACH_USE (further, &op->results[0])
        if (!only_describes(capture, further, steps_left - 1))
            return false;
    return true;
}

static void scan_use(Scan *scan, Use *use)
{
    /* A declaration names its common block only for alias analysis. */
    bool is_hint = op_is_declare(use->op) && use_slot(use) == SLOT_storage;
    Capture *capture = is_hint ? NULL : capture_of(scan, use->value);
    if (!capture)
        return;
    VEC_PUSH(scan->arena, &capture->uses, use);
    capture->privatized |= acc_is_private_entry(use->op);
    if (!capture->open_privates)
        capture->needs_data |= !only_describes(capture, use, MAX_STORAGE_STEPS);
    if (capture->open_privates || op_is(use->op, OP_ACC_PRIVATE))
        return;
    capture->accessed = true;
    capture->reduced |= op_is(use->op, OP_ACC_REDUCTION);
    capture->is_result |= op_is(use->op, OP_ACC_REDUCTION) && !scan->open_loops;
    bool is_only_read = listed_effect(use) == EFFECT_READ || acc_is_private_entry(use->op);
    capture->written |= !is_only_read && !capture->open_reductions && !capture->is_result;
    capture->do_variable |= steps_unstructured_do(use);
}

/* In a loop, a variable that it has a clause for stands for the clause's copy. */
static void scan_loop(Scan *scan, const Op *loop, int change)
{
    scan->open_loops += change;
    FOR_EACH_OPERAND (use, op_all_operands(loop)) {
        const Op *entry = use->value->def;
        Capture *capture = acc_is_private_entry(entry)
                               ? capture_find(&scan->captures, acc_entry_var(entry))
                               : NULL;
        if (!capture)
            continue;
        if (op_is(entry, OP_ACC_REDUCTION))
            capture->open_reductions += change;
        else if (!is_plain_do_variable(loop, entry))
            capture->open_privates += change;
        else if (!capture->open_privates)
            capture->do_variable = capture->written = true;
    }
}

static void scan_regions(Scan *scan, Op *parent)
{
    if (op_is(parent, OP_ACC_LOOP))
        scan_loop(scan, parent, 1);
    FOR_EACH_REGION (region, parent) {
        map_put(&scan->inside, region, region);
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (op, block) {
                FOR_EACH_OPERAND (use, op_all_operands(op))
                    scan_use(scan, use);
                if (op->region_count)
                    scan_regions(scan, op);
            }
    }
    if (op_is(parent, OP_ACC_LOOP))
        scan_loop(scan, parent, -1);
}

Captures captures_of(Arena *arena, Op *construct)
{
    Scan scan = {arena, {.by_variable = {.arena = arena}}, .inside = {.arena = arena}};
    scan_regions(&scan, construct);
    FOR_EACH_OPERAND (use, op_all_operands(construct)) {
        const Op *entry = use->value->def;
        Capture *capture = capture_find(
            &scan.captures, op_has(entry, TRAIT_ACC_ENTRY) ? acc_entry_var(entry) : use->value);
        if (capture && !capture->clause)
            capture->clause = use->value;
        if (capture)
            capture->privatized |= acc_is_private_entry(entry);
    }
    return scan.captures;
}

bool is_scalar_variable(const Value *value)
{
    if (!is_scalar_address(value->type))
        return false;
    const Op *op = value->def;
    return !op || op_is_declare(op) || op_is(op, OP_FIR_ALLOCA) || op_is(op, OP_FIR_ADDRESS_OF) ||
           op_is(op, OP_MEMREF_ALLOCA) || op_is(op, OP_MEMREF_ALLOC) ||
           op_is(op, OP_MEMREF_GET_GLOBAL);
}

bool is_unshared_scalar(VisibleData *visible, const Op *construct, const Capture *capture)
{
    return !capture->clause && (capture->do_variable || !op_is(construct, OP_ACC_KERNELS)) &&
           is_scalar_variable(capture->variable) &&
           !visible_mapping(visible, capture->variable).access;
}
