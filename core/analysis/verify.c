/* One walk does it all. For each region being walked, a Level holds the block that the walk is in,
 * and each op is marked when the walk leaves it, so the question whether a definition dominates a
 * use needs no search. */
#include "core/analysis/verify.h"

#include "core/analysis/dominance.h"
#include "core/ir/cfg.h"
#include "core/ir/shape.h"
#include "core/ir/symbol.h"
#include "core/text/printer.h"

/* The marks that runs leave on ops. Those after the first take turns, so that what an earlier run
 * has marked does not seem to be behind the walk. */
enum {
    RUN_ON_PARSED = 1, /* the parser has checked each op's shape */
    RUN_EVEN = VERIFIED_BY_LIKENESS,
    RUN_ODD,
};

typedef struct Level {
    const Region *region;
    const Block *block;
    const DomTree *tree;  /* NULL for a single block */
    uint32_t isolated_at; /* the depth of the innermost region that sees nothing outside */
    bool any_order;       /* a graph region, or dead code */
    bool dead, holds_symbols;
} Level;

typedef struct Verifier {
    Context *context;
    Arena *scratch;
    uint32_t run;
    uint32_t depth;
    Level levels[MAX_NESTING + 2];
} Verifier;

bool verify_types(Context *context, const Op *op, const char *what, Uses values, Types types)
{
    if (values.count != types.count)
        return op_error(context, op, "has %u %s, but expected %u", values.count, what, types.count);
    for (uint32_t i = 0; i < values.count; i++)
        if (values.items[i].value->type != types.items[i])
            return op_error(context, op, "type mismatch in %s: #%u is '%s', but expected '%s'",
                            what, i, attr_text(context, values.items[i].value->type),
                            attr_text(context, types.items[i]));
    return true;
}

bool verify_successor_operands(Context *context, const Op *op, uint32_t successor, Uses operands)
{
    const Block *target = op_successors(op)[successor];
    if (operands.count != target->args.count)
        return error_at_op(context, op,
                           "branch has %u operands for successor #%u, but target block has %u",
                           operands.count, successor, target->args.count);
    for (uint32_t i = 0; i < operands.count; i++)
        if (operands.items[i].value->type != block_arg(target, i)->type)
            return error_at_op(context, op, "type mismatch for bb argument #%u of successor #%u", i,
                               successor);
    return true;
}

bool verify_segment_sizes(Context *context, const Op *op, const Attr *sizes, uint32_t groups,
                          uint32_t total)
{
    int64_t rest = total;
    for (uint32_t i = 0; i < sizes->int_count && rest >= 0; i++)
        rest = sizes->ints[i] < 0 ? -1 : rest - sizes->ints[i];
    return (sizes->int_count == groups && !rest) ||
           op_error(context, op, "expects segment sizes that deal %u operands to %u groups", total,
                    groups);
}

static bool verify_use(Verifier *verifier, const Op *op, uint32_t index)
{
    const Value *value = op->operands[index].value;
    const Block *block = value_block(value);
    const Level *here = &verifier->levels[verifier->depth];
    const Level *level =
        block && block->depth <= verifier->depth ? &verifier->levels[block->depth] : NULL;

    if (level && level->region == block->region) {
        if (block->depth < here->isolated_at)
            return op_error(verifier->context, op, "using value defined outside the region");
        if (level->any_order || here->dead)
            return true;
        if (block == level->block ? !value->def || value->def->verified == verifier->run
                                  : dom_tree_dominates(level->tree, block, level->block))
            return true;
    }
    return error_at_op(verifier->context, op, "operand #%u does not dominate this use", index);
}

static bool verify_slot_types(Context *context, Op *op)
{
    const OpInfo *info = op->info;
    const uint32_t *ends = op_operand_ends(op);
    for (uint32_t slot = 0, i = 0; i < op->operand_count; i++) {
        while (i == ends[slot])
            slot++;
        const Constraint *constraint = info->slots[slot].constraint;
        Type *type = op->operands[i].value->type;
        if (!constraint_accepts_type(context, constraint, type))
            return op_error(context, op, "operand #%u must be %s, but got '%s'", i,
                            constraint->summary, attr_text(context, type));
    }
    for (int slot = info->first_result; slot < info->first_attr; slot++) {
        const Constraint *constraint = info->slots[slot].constraint;
        Results results = op_results_at(op, slot);
        for (Value *result = results.items; result != results.items + results.count; result++)
            if (!constraint_accepts_type(context, constraint, result->type))
                return op_error(context, op, "result #%u must be %s, but got '%s'",
                                (unsigned)(result - op->results), constraint->summary,
                                attr_text(context, result->type));
    }
    return true;
}

/* The type of an item of an operand or result slot, or an attribute; NULL past the last. */
static Type *slot_type(Op *op, int slot, uint32_t index)
{
    if (slot < op->info->first_result) {
        Uses uses = op_operands_at(op, slot);
        return index < uses.count ? uses.items[index].value->type : NULL;
    }
    if (slot >= op->info->first_attr)
        return index ? NULL : op_attr_at(op, slot);
    Results results = op_results_at(op, slot);
    return index < results.count ? results.items[index].type : NULL;
}

static bool verify_rule(Context *context, Op *op, const TypeRule *rule)
{
    const Slot *slots = op->info->slots;
    int source = rule->source;
    Type *expected = NULL, *type;
    if (rule->derive) {
        if (!(type = slot_type(op, source, 0)))
            return true;
        if (!(expected = rule->derive(context, type)))
            return op_error(context, op, "'%.*s' cannot be '%s'", STR_ARGS(slots[source].name),
                            attr_text(context, type));
    }
    for (SlotSet rest = rule->derive ? slot_bit(rule->target) : rule->same; rest;
         rest &= rest - 1) {
        int slot = __builtin_ctzll(rest);
        for (uint32_t i = 0; (type = slot_type(op, slot, i)); i++) {
            if (!expected) {
                expected = type;
                source = slot;
            } else if (type != expected) {
                return op_error(context, op, "'%.*s' must be '%s' to match '%.*s', but got '%s'",
                                STR_ARGS(slots[slot].name), attr_text(context, expected),
                                STR_ARGS(slots[source].name), attr_text(context, type));
            }
        }
    }
    return true;
}

static bool verify_parent(Context *context, const Op *op)
{
    const OpCode *parents = op->info->parents;
    for (const OpCode *parent = parents; *parent; parent++)
        if (op_is(op_parent(op), *parent))
            return true;
    Str names = op_infos[*parents].name;
    for (const OpCode *parent = parents + 1; *parent; parent++)
        names = arena_format(&context->arena, "%s, %s", names.data, op_infos[*parent].name.data);
    return op_error(context, op, "expects parent op %s'%s'", parents[1] ? "to be one of " : "",
                    names.data);
}

static bool verify_symbol(Context *context, Op *op)
{
    Op *table = op_parent(op);
    Attr *name = symbol_name(op);
    if (!table || !name)
        return true;
    if (!op_has(table, TRAIT_SYMBOL_TABLE))
        return !op_has(op, TRAIT_SYMBOL) || op_is(table, OP_UNKNOWN) ||
               op_error(context, op, "symbol's parent must have the SymbolTable trait");
    Op *first = symbol_find(context, table, name);
    if (first == op || !first)
        return true;
    error_at_op(context, op, "redefinition of symbol named '%.*s'", STR_ARGS(name->str));
    report_at_op(context, SEVERITY_NOTE, first, "see existing symbol definition here");
    return false;
}

static bool verify_extra_attrs(Context *context, Op *op)
{
    for (uint32_t i = 1; i < op->extra->count; i += 2) {
        Attr *attr = op->extra->items[i];
        if (attr->kind >= KIND_BUILTIN_END && kind_info(attr->kind)->verify &&
            !kind_info(attr->kind)->verify(context, op, attr))
            return false;
    }
    return true;
}

/* What depends on nothing but the op's own slots. */
static bool verify_slots(Verifier *verifier, Op *op)
{
    Context *context = verifier->context;
    if (verifier->run != RUN_ON_PARSED && !op_check_shape(context, op))
        return false;
    bool valid = verify_slot_types(context, op);
    for (int i = 0; valid && i < op->info->rule_count; i++)
        valid = verify_rule(context, op, &op->info->rules[i]);
    return valid;
}

static bool verify_own(Verifier *verifier, Op *op)
{
    Context *context = verifier->context;
    const OpInfo *info = op->info;
    if (op->next && (op_has(op, TRAIT_TERMINATOR) || op->successor_count))
        return op_error(context, op, "must be the last operation in the parent block");
    if (info->parents && !verify_parent(context, op))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!verify_use(verifier, op, i))
            return false;
    if ((!op->verified && !verify_slots(verifier, op)) ||
        (op->extra && !verify_extra_attrs(context, op)))
        return false;
    return !(op_has(op, TRAIT_SYMBOL) || verifier->levels[verifier->depth].holds_symbols) ||
           verify_symbol(context, op);
}

static bool verify_block_end(Context *context, const Op *op, const Block *block)
{
    const Op *last = block->last;
    for (uint32_t i = 0; i < block_successor_count(block); i++) {
        if (block_successor(block, i)->region != block->region)
            return op_error(context, last, "branching to block of a different region");
        if (block_successor(block, i) == block->region->first)
            return error_at_op(context, op, "entry block of region may not have predecessors");
    }
    if (region_has_one_block(block->region) &&
        (op_has(op, TRAIT_NO_TERMINATOR) || op_is(op, OP_UNKNOWN)))
        return true;
    if (!last)
        return error_at_op(context, op, "empty block: expect at least a terminator");
    OpCode implied = op->info->implied_in ? OP_UNKNOWN : op->info->terminator;
    if (implied && !op_is(last, implied) && !last->successor_count)
        return op_error(context, op, "expects regions to end with '%s', found '%.*s'",
                        op_infos[implied].name.data, STR_ARGS(last->info->name));
    return op_has(last, TRAIT_TERMINATOR) || op_is(last, OP_UNKNOWN) ||
           error_at_op(context, last, "block with no terminator, has '%.*s'",
                       STR_ARGS(last->info->name));
}

static bool verify_op(Verifier *verifier, Op *op);

/* The hooks of a pure op look no further than its slots, and the symbol that it names. */
static bool has_hooks_to_run(const Op *op)
{
    uint64_t outward = 1ULL << TRAIT_TERMINATOR | 1ULL << TRAIT_NAMES_SYMBOL;
    return op->info->verify && (!op->verified || !op_has(op, TRAIT_PURE) ||
                                op->info->traits & outward || op->region_count);
}

/* Most ops have nothing to check but their operands, which is quickly seen. Any doubt is left to
 * verify_op. */
ALWAYS_INLINE bool is_plainly_valid(const Verifier *verifier, const Op *op)
{
    const Level *here = &verifier->levels[verifier->depth];
    uint64_t placed = 1ULL << TRAIT_TERMINATOR | 1ULL << TRAIT_SYMBOL;
    if (!op->verified || op->region_count || op->successor_count || op->extra ||
        op->info->traits & placed || op->info->parents || has_hooks_to_run(op) ||
        here->holds_symbols || verifier->context->error_count)
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Op *def = op->operands[i].value->def;
        const Block *block = value_block(op->operands[i].value);
        if (!block || block->depth > verifier->depth || block->depth < here->isolated_at ||
            verifier->levels[block->depth].block != block ||
            (def && def->verified != verifier->run))
            return false;
    }
    return true;
}

static bool verify_region(Verifier *verifier, Op *op, uint32_t index)
{
    Context *context = verifier->context;
    Region *region = op_region(op, index);
    const Slot *slot = region_slot(op->info, index);
    bool several = region->first != region->last;
    if ((slot->min_blocks && !region->first) || (slot->max_blocks && several))
        return op_error(context, op, "region #%u ('%.*s') must have %s block", index,
                        STR_ARGS(slot->name), region->first ? "only one" : "a");
    if (verifier->depth > MAX_NESTING)
        return error_at_op(context, op, "regions may nest at most %d deep", MAX_NESTING);

    uint32_t depth = verifier->depth + 1;
    FOR_EACH_BLOCK (block, region) {
        if (!verify_block_end(context, op, block))
            return false;
        block->depth = depth;
    }
    Level *level = &verifier->levels[++verifier->depth];
    *level = (Level){.region = region,
                     .holds_symbols = op_has(op, TRAIT_SYMBOL_TABLE),
                     .tree = several ? dom_tree_build(verifier->scratch, region, false) : NULL,
                     .isolated_at = op_has(op, TRAIT_ISOLATED) ? depth : level[-1].isolated_at};
    bool graph = !several && (op_has(op, TRAIT_GRAPH_REGION) || op_is(op, OP_UNKNOWN));
    bool valid = true;
    FOR_EACH_BLOCK (block, region) {
        level->block = block;
        level->dead = several && !dom_tree_reaches(level->tree, block);
        level->any_order = graph || level->dead;
        for (Op *child = block->first; child && context->error_count < context->error_limit;
             child = op_next_prefetching(child)) {
            valid &= is_plainly_valid(verifier, child) || verify_op(verifier, child);
            child->verified = verifier->run;
        }
    }
    verifier->depth--;
    return valid;
}

static bool verify_op(Verifier *verifier, Op *op)
{
    /* The op that this one repeats may be the one at fault. */
    if (verifier->context->error_count)
        op->verified = 0;
    if (!verify_own(verifier, op))
        return false;
    if (!op->region_count && !has_hooks_to_run(op))
        return true;
    bool valid = true;
    for (uint32_t i = 0; i < op->region_count; i++)
        valid &= verify_region(verifier, op, i);
    /* A walk that the error limit cut short has not vouched for the regions. */
    valid &= verifier->context->error_count < verifier->context->error_limit;
    for (VerifyHook *const *hook = op->info->verify; valid && hook && *hook; hook++)
        valid = (*hook)(verifier->context, op);
    return valid;
}

bool verify_ir(Context *context, Arena *scratch, Op *module)
{
    /* Levels are set as the walk reaches them, so most of their pages stay untouched. */
    Verifier verifier;
    memset(&verifier, 0, offsetof(Verifier, levels) + sizeof(Level));
    verifier.context = context;
    verifier.scratch = scratch;
    verifier.run = context->verifier_mark =
        context->verifier_mark == RUN_ODD ? RUN_EVEN : context->verifier_mark + 1;
    return verify_op(&verifier, module);
}
