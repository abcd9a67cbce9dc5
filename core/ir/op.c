#include "core/ir/op.h"

#include <assert.h>

static int find_slot(const OpInfo *info, SlotName name, int begin, int end)
{
    int slot = slot_index(info, name);
    return slot >= begin && slot < end ? slot : -1;
}

Uses op_operands(const Op *op, SlotName name)
{
    int slot = find_slot(op->info, name, 0, op->info->first_result);
    return slot < 0 ? (Uses){op->operands, 0} : op_operands_at(op, slot);
}

Value *op_operand(const Op *op, SlotName name)
{
    Uses uses = op_operands(op, name);
    return uses.count ? uses.items[0].value : NULL;
}

Attr *op_attr(const Op *op, SlotName name)
{
    int slot = find_slot(op->info, name, op->info->first_attr, op->info->first_region);
    return slot < 0 ? NULL : op_attr_at(op, slot);
}

int64_t op_attr_value(const Op *op, SlotName name)
{
    const Attr *attr = op_attr(op, name);
    return attr ? attr->value : 0;
}

Region *op_named_region(const Op *op, SlotName name)
{
    int slot = find_slot(op->info, name, op->info->first_region, op->info->first_successor);
    return slot < 0 ? NULL : op_region(op, (uint32_t)(slot - op->info->first_region));
}

SlotName use_slot(const Use *use)
{
    int slot = 0;
    while (op_operand_ends(use->op)[slot] <= use - use->op->operands)
        slot++;
    return use->op->info->slot_names[slot];
}

Op *op_enclosing(const Op *op, Trait trait)
{
    Op *parent = op_parent(op);
    while (parent && !op_has(parent, trait))
        parent = op_parent(parent);
    return parent;
}

Op *op_ancestor_in(const Block *block, Op *op)
{
    while (op && op->block != block)
        op = op_parent(op);
    return op;
}

bool op_contains(const Op *ancestor, const Op *op)
{
    do
        op = op_parent(op);
    while (op && op != ancestor);
    return op != NULL;
}

bool values_match(const Value *a, const Value *b)
{
    const Op *x = a->def, *y = b->def;
    return x && y && x->info == y->info && a->type == b->type && a - x->results == b - y->results &&
           x->operand_count == y->operand_count &&
           memcmp(op_attr_array(x), op_attr_array(y),
                  sizeof(Attr *) * (size_t)(x->info->first_region - x->info->first_attr)) == 0;
}

/* The first op at or after `block` in `region`, or in the later regions of the same op. */
static Op *first_op_from(const Region *region, const Block *block)
{
    const Region *end = op_region(region->op, region->op->region_count);
    for (;;) {
        for (; block; block = block->next)
            if (block->first)
                return block->first;
        if (++region == end)
            return NULL;
        block = region->first;
    }
}

Op *op_walk_past(const Op *op, const Op *root)
{
    for (; op != root; op = op_parent(op)) {
        Op *next =
            op_next_prefetching(op) ? op->next : first_op_from(op->block->region, op->block->next);
        if (next)
            return next;
    }
    return NULL;
}

Op *op_walk_into(const Op *op, const Op *root)
{
    Op *child = op->region_count ? first_op_from(op_region(op, 0), op_region(op, 0)->first) : NULL;
    return child ? child : op_walk_past(op, root);
}

OpDraft op_draft(OpCode code)
{
    /* Only the op's own operand slots are cleared: all of them would cost more than the op. */
    OpDraft draft;
    memset(&draft, 0, offsetof(OpDraft, operands));
    draft.info = &op_infos[code];
    for (int i = 0; i < draft.info->first_result; i++)
        draft.operands[i] = NO_VALUES;
    for (int i = draft.info->first_region; i < draft.info->first_successor; i++)
        draft.region_count += draft.info->slots[i].arity == ARITY_ONE;
    return draft;
}

void draft_operands(OpDraft *draft, SlotName name, Values values)
{
    int slot = find_slot(draft->info, name, 0, draft->info->first_result);
    assert(slot >= 0);
    draft->operands[slot] = values;
}

static void append_operand(Op *op, Value *value)
{
    Use *use = &op->operands[op->operand_count++];
    use->op = op;
    use_link(use, value);
}

Op *op_create(Context *context, const OpDraft *draft)
{
    const OpInfo *info = draft->info;
    size_t operand_count = 0;
    for (int slot = 0; slot < info->first_result; slot++)
        operand_count += draft->operands[slot].count;
    size_t size = sizeof(Op) + draft->results.count * sizeof(Value) +
                  (size_t)(info->first_region - info->first_attr) * sizeof(Attr *) +
                  draft->region_count * sizeof(Region) + draft->successor_count * sizeof(Block *) +
                  (size_t)(info->first_result + 1) / 2 * 2 * sizeof(uint32_t);

    Op *op = arena_alloc(&context->arena, size + operand_count * sizeof(Use));
    op->info = info;
    op->result_count = draft->results.count;
    op->region_count = draft->region_count;
    op->successor_count = draft->successor_count;
    op->operands = (Use *)((char *)op + size);

    uint32_t *ends = op_operand_ends(op);
    for (int slot = 0; slot < info->first_result; slot++) {
        for (uint32_t i = 0; i < draft->operands[slot].count; i++)
            append_operand(op, draft->operands[slot].items[i]);
        ends[slot] = op->operand_count;
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        op->results[i].type = draft->results.items[i];
        op->results[i].def = op;
    }
    for (SlotSet rest = info->defaulted; rest; rest &= rest - 1) {
        int slot = __builtin_ctzll(rest);
        op_attr_array(op)[slot - info->first_attr] = slot_default(context, &info->slots[slot]);
    }
    for (uint32_t i = 0; i < op->region_count; i++)
        op_region(op, i)->op = op;
    for (uint32_t i = 0; i < op->successor_count; i++)
        op_successors(op)[i] = draft->successors[i];
    return op;
}

Op *op_create_like(Context *context, const Op *model, Value *const *operands)
{
    const uint32_t *ends = op_operand_ends(model) + (model->info->first_result + 1) / 2 * 2;
    size_t size = (size_t)((const char *)ends - (const char *)model);
    Op *op = memcpy(arena_alloc(&context->arena, size + model->operand_count * sizeof(Use)), model,
                    size);
    op->prev = op->next = NULL;
    op->block = NULL;
    op->order = op->verified = op->operand_count = 0;
    op->operands = (Use *)((char *)op + size);
    for (uint32_t i = 0; i < model->operand_count; i++)
        append_operand(op, operands ? operands[i] : model->operands[i].value);
    for (uint32_t i = 0; i < op->result_count; i++)
        op->results[i] = (Value){.type = model->results[i].type, .def = op};
    FOR_EACH_REGION (region, op)
        *region = (Region){.op = op};
    return op;
}

Block *block_create(Context *context)
{
    return NEW(&context->arena, Block);
}

Value *block_arg_create(Context *context, Type *type)
{
    BlockArg *arg = NEW(&context->arena, BlockArg);
    arg->value.type = type;
    return &arg->value;
}

void block_adopt_arg(Context *context, Block *block, Value *arg)
{
    ((BlockArg *)arg)->block = block;
    VEC_PUSH(&context->arena, &block->args, arg);
}

bool op_is_implied(const Op *terminator)
{
    const Op *parent = op_parent(terminator);
    const Region *region = terminator->block->region;
    OpCode implied = implied_terminator(parent->info, (uint32_t)(region - op_region(parent, 0)));
    return implied && op_is(terminator, implied) && !terminator->operand_count &&
           !terminator->extra && region_has_one_block(region);
}

Value *block_add_arg(Context *context, Block *block, Type *type, const Op *origin)
{
    Value *arg = block_arg_create(context, type);
    ((BlockArg *)arg)->location = origin->location;
    ((BlockArg *)arg)->offset = origin->offset;
    block_adopt_arg(context, block, arg);
    return arg;
}

static void use_unlink(Use *use)
{
    if (!use->link)
        return;
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
    use->link = NULL;
}

void use_set(Use *use, Value *value)
{
    if (value->type != use->value->type)
        use->op->verified = 0;
    use_unlink(use);
    use_link(use, value);
}

void value_replace_uses(Value *value, Value *replacement)
{
    while (value->uses && value != replacement)
        use_set(value->uses, replacement);
}

void op_set_attr(Op *op, SlotName name, Attr *attr)
{
    int slot = find_slot(op->info, name, op->info->first_attr, op->info->first_region);
    assert(slot >= 0);
    op_attr_array(op)[slot - op->info->first_attr] = attr;
    op->verified = 0;
}

void op_set_operands(Context *context, Op *op, SlotName name, Values values)
{
    int changed = find_slot(op->info, name, 0, op->info->first_result);
    assert(changed >= 0);
    op->verified = 0;
    Use *old = op->operands;
    uint32_t count = op->operand_count - op_operands_at(op, changed).count + values.count;
    op->operands = NEW_ARRAY(&context->arena, Use, count);
    op->operand_count = 0;

    uint32_t *ends = op_operand_ends(op), next = 0;
    for (int slot = 0; slot < op->info->first_result; slot++) {
        for (; next < ends[slot]; next++) {
            use_unlink(&old[next]);
            if (slot != changed)
                append_operand(op, old[next].value);
        }
        for (uint32_t i = 0; slot == changed && i < values.count; i++)
            append_operand(op, values.items[i]);
        ends[slot] = op->operand_count;
    }
}

void op_detach(Op *op)
{
    if (!op->block)
        return;
    *(op->prev ? &op->prev->next : &op->block->first) = op->next;
    *(op->next ? &op->next->prev : &op->block->last) = op->prev;
    op->block = NULL;
    op->prev = op->next = NULL;
}

void block_insert(Block *block, Op *before, Op *op)
{
    op_detach(op);
    op->block = block;
    op->next = before;
    op->prev = before ? before->prev : block->last;
    *(op->prev ? &op->prev->next : &block->first) = op;
    *(before ? &before->prev : &block->last) = op;
}

void op_erase(Op *op)
{
    FOR_EACH_REGION (region, op)
        FOR_EACH_BLOCK (block, region)
            while (block->last)
                op_erase(block->last);
    for (uint32_t i = 0; i < op->operand_count; i++)
        use_unlink(&op->operands[i]);
    op_detach(op);
}

void region_insert(Region *region, Block *after, Block *block)
{
    if (block->region) {
        *(block->prev ? &block->prev->next : &block->region->first) = block->next;
        *(block->next ? &block->next->prev : &block->region->last) = block->prev;
    }
    block->region = region;
    block->prev = after;
    block->next = after ? after->next : region->first;
    *(after ? &after->next : &region->first) = block;
    *(block->next ? &block->next->prev : &region->last) = block;
}

void region_take_blocks(Region *to, Region *from)
{
    while (from->first)
        region_insert(to, to->last, from->first);
}

Block *block_split_before(Context *context, Op *op)
{
    Block *tail = block_create(context);
    region_insert(op->block->region, op->block, tail);
    while (op) {
        Op *next = op->next;
        block_insert(tail, NULL, op);
        op = next;
    }
    return tail;
}

void block_number_ops(Block *block)
{
    uint32_t order = 0;
    for (Op *op = block->first; op; op = op->next)
        op->order = order++;
}

uint32_t region_number_blocks(Region *region)
{
    uint32_t count = 0;
    FOR_EACH_BLOCK (block, region)
        block->index = count++;
    return count;
}
