/* Adds the clauses that programs leave out of parallel loops, and that every compiler supplies.
 *
 * A private scalar of the code around a loop, if the loop assigns it, is nearly always a temporary:
 * each thread gets its own. Where code may read it later, as it does a flag, a value that some
 * thread assigned is kept. And a loop that changes what is being reduced around it reduces it too.
 */
#include "core/device/parts.h"
#include "core/device/threads/internal.h"
#include "core/pass/emit/recast.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/captures.h"
#include "core/pass/query/storage.h"

/* Storage that a clause or a stack slot gives. */
typedef struct Owned {
    Op *reduction;       /* the clause, if it is one */
    uint32_t depth;      /* how many parallel loops were open where it was made */
    uint32_t last_read;  /* the time of the latest read that no open loop had written before */
    struct Owned *hides; /* the outer reduction of the same variable */
    bool is_scalar;
} Owned;

/* What one loop does with storage from around it. */
typedef struct Note {
    Owned *owned;
    VEC(Use *) uses; /* of values from outside the loop */
    bool written, atomic;
    bool read_back; /* after the loop itself wrote it */
} Note;

typedef struct Loop {
    Op *op;
    struct Loop *outer;
    uint32_t depth, start;
    bool has_threads, repeats;
    Map by_owned;
    VEC(Note *) notes;
} Loop;

typedef struct Scan {
    Threads *threads;
    Accesses accesses;
    Map owned;   /* by the value of a clause or slot */
    Map reduced; /* a variable, to its innermost open reduction */
    Map depths;  /* a region, to the innermost parallel loop around it */
    Loop *open;
    VEC(Loop *) loops;
    uint32_t time, repeating;
} Scan;

/* Follows a value to what it is a name, an element or a section of. Where confine_sections chooses
 * between a copy and its original, the copy comes first. */
static Value *whole_variable(const Scan *scan, Value *value)
{
    for (int step = 0; step < MAX_STORAGE_STEPS; step++) {
        const Op *op = value->def;
        const Owned *owned = map_get(&scan->owned, value);
        bool is_component = op_is(op, OP_HLFIR_DESIGNATE) && op_attr(op, SLOT_component);
        Value *next = acc_is_private_entry(op)
                          ? (owned && !owned->reduction ? NULL : acc_entry_var(op))
                      : op_is(op, OP_ARITH_SELECT) ? op->operands[1].value
                      : is_component               ? NULL
                                                   : storage_outer(value);
        if (!next)
            break;
        value = next;
    }
    return value;
}

static Owned *owned_by(const Scan *scan, Value *value)
{
    Value *whole = whole_variable(scan, value);
    Owned *reduction = map_get(&scan->reduced, whole);
    return reduction ? reduction : map_get(&scan->owned, whole);
}

static Owned *add_owned(Scan *scan, Value *value)
{
    Owned *owned = NEW(scan->threads->scratch, Owned);
    const Type *type = value->type;
    owned->depth = scan->open ? scan->open->depth : 0;
    owned->is_scalar = (type->kind == KIND_FIR_REF ||
                        (type->kind == KIND_MEMREF_TYPE && !type->int_count && !type->value)) &&
                       is_fortran_scalar(type->type) && has_parts(type->type);
    map_put(&scan->owned, value, owned);
    return owned;
}

static Note *note_of(Scan *scan, Loop *loop, Owned *owned)
{
    void **slot = map_slot(&loop->by_owned, owned);
    if (!*slot) {
        Note *note = *slot = NEW(scan->threads->scratch, Note);
        note->owned = owned;
        VEC_PUSH(scan->threads->scratch, &loop->notes, note);
    }
    return *slot;
}

static void scan_use(Scan *scan, Use *use)
{
    Owned *owned = is_address_type(use->value->type) ? owned_by(scan, use->value) : NULL;
    if (!owned || !(owned->reduction || owned->is_scalar))
        return;
    unsigned access = use_access(&scan->accesses, use);
    const Loop *home = map_get(&scan->depths, value_block(use->value)->region);
    bool is_covered = !(access & (ACCESS_READ | ACCESS_ATOMIC));
    for (Loop *loop = scan->open; loop && loop->depth > owned->depth; loop = loop->outer) {
        Note *note = note_of(scan, loop, owned);
        if (!home || home->depth < loop->depth)
            VEC_PUSH(scan->threads->scratch, &note->uses, use);
        if (!is_covered && note->written && loop->has_threads)
            is_covered = note->read_back = true;
        bool reduces = op_is(use->op, OP_ACC_REDUCTION);
        note->written |= access & (owned->reduction ? ACCESS_CHANGES : ACCESS_WRITE);
        note->atomic |= access & ACCESS_ATOMIC && !reduces;
    }
    if (!is_covered)
        owned->last_read = scan->time;
}

static void open_clauses(Scan *scan, const Op *construct)
{
    FOR_EACH_OPERAND (use, op_all_operands(construct)) {
        Op *entry = use->value->def;
        if (!acc_is_private_entry(entry) || is_plain_do_variable(construct, entry))
            continue;
        Owned *owned = add_owned(scan, use->value);
        if (op_is(entry, OP_ACC_REDUCTION)) {
            owned->reduction = entry;
            void **innermost = map_slot(&scan->reduced, whole_variable(scan, use->value));
            owned->hides = *innermost;
            *innermost = owned;
        }
    }
}

static void close_clauses(Scan *scan, const Op *construct)
{
    Uses reductions = op_operands(construct, SLOT_reductions);
    for (uint32_t i = reductions.count; i--;) {
        const Owned *owned = map_get(&scan->owned, reductions.items[i].value);
        if (owned)
            map_put(&scan->reduced, whole_variable(scan, reductions.items[i].value), owned->hides);
    }
}

static void open_loop(Scan *scan, Op *op, Levels levels)
{
    Arena *scratch = scan->threads->scratch;
    Loop *loop = NEW(scratch, Loop);
    *loop = (Loop){op,
                   scan->open,
                   .depth = scan->open ? scan->open->depth + 1 : 1,
                   .start = scan->time,
                   .has_threads = levels & (ON_WORKER | ON_VECTOR),
                   .repeats = scan->repeating > 0,
                   .by_owned = {.arena = scratch}};
    VEC_PUSH(scratch, &scan->loops, loop);
    scan->open = loop;
}

static void scan_regions(Scan *scan, Op *parent)
{
    bool is_loop = op_is(parent, OP_ACC_LOOP) && op_operands(parent, SLOT_lower).count;
    Levels levels = is_loop ? loop_levels(parent) & scan->threads->levels : 0;
    if (levels)
        open_loop(scan, parent, levels);
    if (op_is_acc(parent))
        open_clauses(scan, parent);
    FOR_EACH_REGION (region, parent) {
        uint32_t repeats = op_has(parent, TRAIT_LOOP) || region->first != region->last;
        map_put(&scan->depths, region, scan->open);
        scan->repeating += repeats;
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (op, block) {
                scan->time++;
                if (op_is(op, OP_FIR_ALLOCA) || op_is(op, OP_MEMREF_ALLOCA))
                    add_owned(scan, op_result(op, 0));
                for (uint32_t i = 0; !op_is(op, OP_ACC_LOOP) && i < op->operand_count; i++)
                    scan_use(scan, &op->operands[i]);
                if (op->region_count)
                    scan_regions(scan, op);
            }
        scan->repeating -= repeats;
    }
    if (op_is_acc(parent))
        close_clauses(scan, parent);
    if (levels)
        scan->open = scan->open->outer;
}

static bool is_read_later(const Loop *loop, const Owned *owned)
{
    for (const Loop *outer = loop->outer; outer; outer = outer->outer) {
        const Note *note = map_get(&outer->by_owned, owned);
        if (note && note->read_back)
            return true;
    }
    return owned->last_read > (loop->repeats ? 0 : loop->start);
}

static Op *build_scalar_clause(Scan *scan, Builder *builder, const Loop *loop, const Note *note)
{
    Value *variable = whole_declared(note->uses.items[0]->value);
    Op *entry = build_op(builder, OP_ACC_REDUCTION, VALUES(variable), TYPES(variable->type));
    op_set_attr(entry, SLOT_varType, variable->type->type);
    if (!is_read_later(loop, note->owned))
        map_put(&scan->threads->unread, entry, entry);
    /* The loop may have several names for the variable. */
    VEC_FOR_EACH (use, &note->uses)
        if ((*use)->value->type == variable->type)
            use_set(*use, op_result(entry, 0));
    return entry;
}

static void add_clauses(Scan *scan, const Loop *loop)
{
    Threads *threads = scan->threads;
    Builder builder = builder_before(threads->context, loop->op);
    ValueList clauses = {0};
    FOR_EACH_OPERAND (use, op_operands(loop->op, SLOT_reductions))
        VEC_PUSH(threads->scratch, &clauses, use->value);
    uint32_t given = clauses.count;
    VEC_FOR_EACH (at, &loop->notes) {
        const Note *note = *at;
        Op *model = note->owned->reduction;
        if (!note->written || note->atomic || !loop->has_threads)
            continue;
        Op *entry =
            model ? build_like(&builder, OP_ACC_REDUCTION, model, TYPES(model->results[0].type))
                  : build_scalar_clause(scan, &builder, loop, note);
        VEC_PUSH(threads->scratch, &clauses, op_result(entry, 0));
    }
    if (clauses.count > given)
        op_set_operands(threads->context, loop->op, SLOT_reductions,
                        (Values){clauses.items, clauses.count});
}

void add_implied_clauses(Threads *threads)
{
    Map empty = {.arena = threads->scratch};
    Scan scan = {threads,
                 {threads->context, .known = empty},
                 .owned = empty,
                 .reduced = empty,
                 .depths = empty};
    scan_regions(&scan, threads->function);
    /* Inner loops go last, so that their clauses name the copies of the outer ones. */
    VEC_FOR_EACH (loop, &scan.loops)
        add_clauses(&scan, *loop);
}
