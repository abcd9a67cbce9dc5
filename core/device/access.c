#include "core/device/access.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/library_names.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

enum {
    ANYTHING = ACCESS_READ | ACCESS_WRITE,
    MOST_DEPTH = 200, /* of calls and derived addresses; anything may happen beyond */
};

bool derives_address(const Op *op)
{
    return op_has(op, TRAIT_PURE) || op_is_declare(op) || op_is(op, OP_HLFIR_PARENT_COMP) ||
           op_is(op, OP_FIR_REBOX_ASSUMED_RANK) || op_is(op, OP_ACC_CACHE);
}

/* A function that is still being looked at, as a recursive one is, may do anything. */
static unsigned *remembered(Accesses *accesses, const void *key, bool *is_new)
{
    void **slot = map_slot(&accesses->known, key);
    *is_new = !*slot;
    if (*is_new)
        *slot = arena_copy(accesses->known.arena, &(unsigned){ANYTHING}, sizeof(unsigned));
    return *slot;
}

static unsigned argument_access(Accesses *accesses, const Use *use)
{
    const Op *callee = symbol_used_by(accesses->context, use->op);
    uint32_t index = (uint32_t)(use - use->op->operands);
    const Block *entry = callee && function_has_body(callee) ? op_region(callee, 0)->first : NULL;
    const Type *type = use->value->type;
    if (calls_intrinsic(use->op) && !entry &&
        (fir_is_box(type) || (type->kind == KIND_FIR_REF && !fir_is_box(type->type))))
        return ACCESS_READ;
    if (!entry || index >= entry->args.count)
        return ANYTHING;
    bool is_new;
    unsigned *access = remembered(accesses, block_arg(entry, index), &is_new);
    if (is_new)
        *access = address_access(accesses, block_arg(entry, index));
    return *access;
}

static unsigned clause_access(const Op *entry)
{
    if (!op_is(entry, OP_ACC_PRIVATE))
        return op_is(entry, OP_ACC_REDUCTION) ? ACCESS_READ | ACCESS_ATOMIC : ACCESS_READ;
    FOR_EACH_USE (use, &entry->results[0])
        if (op_is(use->op, OP_ACC_LOOP) && is_plain_do_variable(use->op, entry))
            return ACCESS_WRITE;
    return 0;
}

unsigned use_access(Accesses *accesses, const Use *use)
{
    const Op *op = use->op;
    switch (op->info->code) {
    case OP_FIR_LOAD:
    case OP_MEMREF_LOAD:
    case OP_FIR_BOX_RANK:
        return ACCESS_READ;
    case OP_LLVM_LOAD:
        return op_attr_value(op, SLOT_ordering) ? ACCESS_ATOMIC : ACCESS_READ;
    case OP_FIR_STORE:
    case OP_MEMREF_STORE:
    case OP_LLVM_STORE:
        return use == op->operands ? 0 : ACCESS_WRITE;
    case OP_HLFIR_ASSIGN:
    case OP_FIR_COPY:
    case OP_MEMREF_COPY:
    case OP_HLFIR_COPY_IN:
        return use == op->operands ? ACCESS_READ : ACCESS_WRITE;
    case OP_HLFIR_YIELD:
        return yields_target(op) ? ANYTHING : ACCESS_READ;
    case OP_LLVM_ATOMICRMW:
    case OP_LLVM_CMPXCHG:
    case OP_MEMREF_ATOMIC_RMW:
    case OP_MEMREF_GENERIC_ATOMIC_RMW:
        return ACCESS_ATOMIC;
    case OP_HLFIR_END_ASSOCIATE:
    case OP_LLVM_INTR_STACKRESTORE:
    case OP_MEMREF_DIM:
        return 0;
    default:
        break;
    }
    if (op_has(op, TRAIT_ACC_ATOMIC))
        return use_slot(use) == SLOT_x ? ACCESS_ATOMIC : ACCESS_WRITE;
    if (acc_is_private_entry(op))
        return clause_access(op);
    if (op_is_call(op))
        return argument_access(accesses, use);
    if (derives_address(op) || op_is_acc(op) || op_has(op, TRAIT_TERMINATOR))
        return 0;
    return op_in_dialect(op, DIALECT_HLFIR) && op->result_count ? ACCESS_READ : ANYTHING;
}

/* Whether the address goes where a walk of uses cannot follow it. */
static bool escapes(const Use *use)
{
    const Op *op = use->op;
    if (op_is(op, OP_FIR_STORE) || op_is(op, OP_LLVM_STORE) || op_is(op, OP_MEMREF_STORE))
        return use == op->operands;
    /* The copy of a record points where the record does. */
    bool copies =
        op_is(op, OP_FIR_LOAD)
            ? !is_address_type(op->results[0].type)
            : op_is(op, OP_FIR_COPY) || (op_in_dialect(op, DIALECT_HLFIR) && !derives_address(op));
    if (copies && may_have_component(use->value->type, KIND_FIR_PTR))
        return true;
    return op_is(op, OP_FIR_INSERT_VALUE) || op_is(op, OP_LLVM_INSERTVALUE) || loses_address(op) ||
           (op_has(op, TRAIT_TERMINATOR) && !op_in_dialect(op, DIALECT_HLFIR));
}

unsigned address_access(Accesses *accesses, const Value *address)
{
    if (accesses->depth == MOST_DEPTH)
        return ANYTHING;
    accesses->depth++;
    unsigned access = 0;
    FOR_EACH_USE (use, address) {
        const Op *op = use->op;
        access |= escapes(use) ? ANYTHING : use_access(accesses, use);
        bool passes_on = derives_address(op) || op_is(op, OP_FIR_LOAD) || op_is(op, OP_LLVM_LOAD) ||
                         op_is(op, OP_HLFIR_COPY_IN);
        for (uint32_t i = 0; passes_on && i < op->result_count; i++) {
            if (!is_address_type(op->results[i].type))
                continue;
            /* Remembering keeps this linear where addresses merge, as they do in a select. */
            bool is_new;
            unsigned *further = remembered(accesses, &op->results[i], &is_new);
            if (is_new)
                *further = address_access(accesses, &op->results[i]);
            access |= *further;
        }
    }
    accesses->depth--;
    return access;
}

static unsigned body_global_access(Accesses *accesses, Op *function)
{
    unsigned access = 0;
    FOR_EACH_NESTED_OP (op, function) {
        const Op *symbol = symbol_used_by(accesses->context, op);
        if (op_is_call(op))
            access |= call_global_access(accesses, op);
        else if (op_is_global(symbol) && !op_attr(symbol, SLOT_constant))
            access |= address_access(accesses, op_result(op, 0));
        else if (op_is(op, OP_UNKNOWN) || op_is(op, OP_LLVM_INTTOPTR) ||
                 (op_is(op, OP_FIR_CONVERT) && is_address_type(op->results[0].type) &&
                  !is_address_type(op->operands[0].value->type)))
            access |= ANYTHING;
    }
    return access;
}

unsigned call_global_access(Accesses *accesses, Op *call)
{
    Op *callee = symbol_used_by(accesses->context, call);
    if (!callee || !function_has_body(callee) || accesses->depth == MOST_DEPTH)
        return callee && is_supplied_function(callee) ? 0 : ANYTHING;
    bool is_new;
    unsigned *access = remembered(accesses, callee, &is_new);
    if (is_new) {
        accesses->depth++;
        *access = body_global_access(accesses, callee);
        accesses->depth--;
    }
    return *access;
}
