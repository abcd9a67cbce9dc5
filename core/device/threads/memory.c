#include "core/device/threads/memory.h"

#include "core/dialect/hlfir/types.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    PARAMETER_BITS = 46,
    MOST_REPLICATED_BYTES = 256, /* of an array that each thread of its group has a copy of */
    MOST_INDIRECTIONS = 16,
};

Pool *pool_root(Pool *pool)
{
    while (pool->same) {
        if (pool->same->same)
            pool->same = pool->same->same;
        pool = pool->same;
    }
    return pool;
}

static Pool *new_pool(Memory *memory)
{
    Pool *pool = NEW(memory->threads->scratch, Pool);
    VEC_PUSH(memory->threads->scratch, &memory->all, pool);
    return pool;
}

static Pool *pool_for(Memory *memory, const void *key)
{
    Pool *pool = map_get(&memory->pools, key);
    if (!pool)
        map_put(&memory->pools, key, pool = new_pool(memory));
    return pool_root(pool);
}

Pool *pool_of(Memory *memory, const Value *address)
{
    return pool_for(memory, address);
}

static Pool *pointee_of(Memory *memory, Pool *pool)
{
    pool = pool_root(pool);
    if (!pool->pointee)
        pool->pointee = new_pool(memory);
    return pool_root(pool->pointee);
}

static void merge(Pool *kept, Pool *other)
{
    while ((kept = pool_root(kept)) != (other = pool_root(other))) {
        other->same = kept;
        kept->set |= other->set;
        kept->is_outside |= other->is_outside;
        kept->must_be_shared |= other->must_be_shared;
        if (!kept->pointee)
            kept->pointee = other->pointee;
        if (!other->pointee)
            return;
        kept = kept->pointee;
        other = other->pointee;
    }
}

static void put_outside(Pool *pool, PoolSet set)
{
    pool->is_outside = true;
    pool->set |= set;
}

/* Whether a value of the type is an address or may contain one. Records are not looked into. */
static bool may_hold_address(Type *type)
{
    const Type *element = type->kind == KIND_HLFIR_EXPR ? type->type : fir_array_element(type);
    return is_address_type(element) || element->kind == KIND_FIR_TYPE ||
           element->kind == KIND_TUPLE_TYPE || element->kind == KIND_LLVM_STRUCT ||
           element->kind == KIND_LLVM_ARRAY || element->kind == KIND_NONE_TYPE;
}

static bool points_at_addresses(const Value *address)
{
    Type *content = address->type->type;
    if (content && fir_is_box(address->type) && fir_is_reference(content))
        content = content->type;
    return address->type->kind == KIND_LLVM_PTR || (content && may_hold_address(content));
}

/* Where the addresses are that reading an operand gives: an address is read through. */
static Pool *content_of(Memory *memory, const Value *value)
{
    Pool *pool = pool_of(memory, value);
    return is_address_type(value->type) ? pointee_of(memory, pool) : pool;
}

/* What the op does to all that an operand leads to. */
static unsigned deep_effect(Memory *memory, const Use *use)
{
    if (!is_address_type(use->value->type))
        return 0;
    bool passes_pointers = op_is_call(use->op) && may_hold_pointer(use->value->type);
    return use_effect(memory->analysis, use) |
           (passes_pointers ? callee_of(memory->analysis, use->op)->pointed : 0);
}

/* A copy of a large array for each thread would only waste memory. */
static bool is_large_variable(const Op *op)
{
    if (op_is(op, OP_FIR_ALLOCMEM))
        return dict_get(op->extra, STR("fir.must_be_heap"));
    const Type *type = op_is(op, OP_FIR_ALLOCA) ? op_attr(op, SLOT_in_type) : op->results[0].type;
    return (type->kind == KIND_FIR_ARRAY || type->kind == KIND_MEMREF_TYPE) &&
           storage_bytes(type, MOST_REPLICATED_BYTES) > MOST_REPLICATED_BYTES;
}

static bool points_nowhere(Memory *memory, Op *op)
{
    const Op *global = symbol_used_by(memory->threads->context, op);
    return (global && (op_attr(global, SLOT_constant) || op_is_function(global))) ||
           op_gives_no_address(op) || op_is(op, OP_LLVM_INTR_STACKSAVE);
}

/* For an op that is only known to pass addresses from its operands to its results and regions. */
static void follow_any(Memory *memory, Op *op, const void *key)
{
    bool has_source = op->region_count > 0;
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        bool is_hint = op_is_declare(op) && use != op->operands;
        if (!is_hint && may_hold_address(use->value->type)) {
            merge(pool_for(memory, key), pool_of(memory, use->value));
            has_source = true;
        }
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!may_hold_address(op->results[i].type))
            continue;
        merge(pool_for(memory, key), pool_of(memory, &op->results[i]));
        if (!has_source && !points_nowhere(memory, op))
            put_outside(pool_for(memory, key), ANY_OUTSIDE);
    }
}

/* A callee may store any address that it is given wherever it can write one. */
static void follow_call(Memory *memory, Op *call)
{
    const Op *callee = symbol_used_by(memory->threads->context, call);
    Pool *passed = NULL;
    if (calls_intrinsic(call))
        return;
    FOR_EACH_OPERAND (use, op_all_operands(call))
        if (deep_effect(memory, use) & EFFECT_WRITE && points_at_addresses(use->value))
            merge(passed = pool_for(memory, call), content_of(memory, use->value));
    for (uint32_t i = 0; i < call->result_count; i++)
        if (is_address_type(call->results[i].type))
            merge(passed = pool_for(memory, call), pool_of(memory, &call->results[i]));
    if (!passed)
        return;
    FOR_EACH_OPERAND (use, op_all_operands(call))
        if (fir_is_box(use->value->type) ||
            (is_address_type(use->value->type) && !points_at_addresses(use->value) && callee &&
             !is_supplied_function(callee)))
            merge(passed, pool_of(memory, use->value));
    if (!callee || !is_supplied_function(callee))
        put_outside(pool_root(passed), ANY_OUTSIDE);
}

static Value *first_operand(const Op *op)
{
    return op->operands[0].value;
}

static void follow(Memory *memory, Op *op, Scope *scope)
{
    if (op_has(op, TRAIT_ALLOCATES)) {
        Pool *pool = pool_of(memory, &op->results[0]);
        pool->must_be_shared |= scope->group > GROUP_THREAD && is_large_variable(op);
        VEC_PUSH(memory->threads->scratch, &memory->storage, (Storage){op, scope, pool});
    } else if (op_has(op, TRAIT_LOADS)) {
        if (may_hold_address(op->results[0].type))
            merge(pool_of(memory, &op->results[0]), content_of(memory, first_operand(op)));
    } else if (op_has(op, TRAIT_STORES)) {
        if (may_hold_address(first_operand(op)->type))
            merge(pool_of(memory, first_operand(op)), content_of(memory, op->operands[1].value));
    } else if (op_is(op, OP_HLFIR_ASSIGN) || op_is(op, OP_FIR_COPY)) {
        Value *target = op->operands[1].value;
        if (may_hold_address(hlfir_element_type(target->type)))
            merge(content_of(memory, first_operand(op)), content_of(memory, target));
    } else if (op_is(op, OP_HLFIR_ASSOCIATE)) {
        merge(pool_of(memory, &op->results[0]), pool_of(memory, &op->results[1]));
        if (may_hold_address(first_operand(op)->type))
            merge(content_of(memory, &op->results[0]), pool_of(memory, first_operand(op)));
    } else if (op_is_call(op)) {
        follow_call(memory, op);
    } else if (loses_address(op)) {
        pool_of(memory, first_operand(op))->must_be_shared = true;
        pool_of(memory, first_operand(op))->set |= ANY_OUTSIDE;
    } else if (op_has(op, TRAIT_TERMINATOR) && !op->region_count) {
        if (!op_is(op, OP_HLFIR_YIELD))
            follow_any(memory, op, op_parent(op));
    } else if (!op_has(op, TRAIT_ACC_ATOMIC) && (op->result_count || op->region_count)) {
        bool gives_address = op->region_count > 0;
        for (uint32_t i = 0; i < op->result_count; i++)
            gives_address |= may_hold_address(op->results[i].type);
        if (gives_address)
            follow_any(memory, op, op);
    }
}

static void follow_regions(Memory *memory, Op *parent, Scope *scope)
{
    FOR_EACH_REGION (region, parent)
        FOR_EACH_BLOCK (block, region) {
            bool has_parameters = parent == memory->threads->function && !block->prev;
            VEC_FOR_EACH (arg, &block->args)
                if (!has_parameters && may_hold_address((*arg)->type))
                    merge(pool_for(memory, parent), pool_of(memory, *arg));
            FOR_EACH_OP (op, block) {
                Scope *own = map_get(&memory->threads->scopes, op);
                follow(memory, op, own ? own : scope);
                follow_regions(memory, op,
                               op_has(op, TRAIT_ACC_ATOMIC) ? &memory->alone
                               : own                        ? own
                                                            : scope);
            }
        }
}

static void place_parameters(Memory *memory)
{
    const Kernel *kernel = memory->threads->kernel;
    const Block *entry = op_region(memory->threads->function, 0)->first;
    for (uint32_t i = 0, distinct = 0; i < entry->args.count; i++) {
        bool is_distinct = kernel && memory->threads->parameters.items[i].is_distinct;
        if (may_hold_address(block_arg(entry, i)->type))
            put_outside(pool_of(memory, block_arg(entry, i)),
                        is_distinct ? (PoolSet)2 << distinct++ % PARAMETER_BITS : ANY_OUTSIDE);
    }
}

Memory *memory_of(Threads *threads)
{
    Map empty = {.arena = threads->scratch};
    Memory *memory = NEW(threads->scratch, Memory);
    *memory = (Memory){threads, &threads->module->analysis, .pools = empty};
    put_outside(memory->globals = new_pool(memory), ANY_OUTSIDE);
    place_parameters(memory);
    follow_regions(memory, threads->function, &threads->base);

    VEC_FOR_EACH (storage, &memory->storage) {
        Pool *pool = storage->pool = pool_root(storage->pool);
        pool->owner = storage->owner->group > pool->owner ? storage->owner->group : pool->owner;
        pool->has_lane_storage |= storage->owner->group == GROUP_THREAD;
    }
    /* An assignment or a call may allocate for a descriptor, with no op that shows the storage. */
    VEC_FOR_EACH (storage, &memory->storage)
        for (Pool *pool = storage->pool;
             pool->pointee && pool_root(pool->pointee)->owner < pool->owner;
             pool = pool_root(pool->pointee))
            pool_root(pool->pointee)->owner = pool->owner;
    /* An address that comes from outside leads outside. */
    VEC_FOR_EACH (start, &memory->all) {
        Pool *pool = *start;
        for (; !pool->same && pool->is_outside && pool->pointee; pool = pool->pointee) {
            pool->pointee = pool_root(pool->pointee);
            if (pool->pointee->is_outside && pool->pointee->set & ANY_OUTSIDE)
                break;
            put_outside(pool->pointee, ANY_OUTSIDE);
        }
    }
    return memory;
}

void add_touches(Memory *memory, Op *op, Touches *touches)
{
    Arena *scratch = memory->threads->scratch;
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        unsigned effect = deep_effect(memory, use);
        bool is_deep = effect && points_at_addresses(use->value) && !op_has(op, TRAIT_LOADS) &&
                       !op_has(op, TRAIT_STORES) && !op_is(op, OP_FIR_COPY) &&
                       (op_is_call(op) || !op_in_dialect(op, DIALECT_LLVM));
        Pool *pool = effect ? pool_of(memory, use->value) : NULL;
        for (int i = 0; pool && i < MOST_INDIRECTIONS; i++) {
            VEC_PUSH(scratch, touches, (Touch){pool, effect});
            pool->is_locked |= op_is_call(op) && effect & EFFECT_ATOMIC;
            Pool *next = is_deep && pool->pointee ? pool_root(pool->pointee) : NULL;
            /* What is stored outside may point anywhere, whether or not this function loads it. */
            pool = next                                                     ? next
                   : is_deep && pool->is_outside && pool != memory->globals ? memory->globals
                                                                            : NULL;
        }
    }
    if (op_is(op, OP_FIR_ALLOCMEM) || op_is(op, OP_MEMREF_ALLOC))
        VEC_PUSH(scratch, touches, (Touch){pool_of(memory, &op->results[0]), EFFECT_WRITE});
    const Callee *callee = op_is_call(op) ? callee_of(memory->analysis, op) : NULL;
    unsigned global = callee                      ? callee->outside | callee->pointed
                      : op_has_listed_effects(op) ? 0
                                                  : EFFECT_ANY;
    if (global)
        VEC_PUSH(scratch, touches, (Touch){memory->globals, global});
}
