/* What ops do with the addresses that they are given. */
#pragma once

#include "core/ir/op.h"

typedef enum Access {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_ATOMIC = 4, /* instead of the others */
    ACCESS_CHANGES = ACCESS_WRITE | ACCESS_ATOMIC,
} Access;

/* Remembers what it has found out about functions. */
typedef struct Accesses {
    Context *context;
    Map known;
    uint32_t depth;
} Accesses;

/* A reference, a descriptor or a memref. */
bool is_address_type(const Type *type);

/* Whether the data has an allocatable (KIND_FIR_HEAP) or a pointer (KIND_FIR_PTR) in a record, at
 * any depth. True of a record that is too large to search. */
bool may_have_component(Type *type, uint32_t kind);

/* Whether the op only makes another address from its operands. */
bool derives_address(const Op *op);

/* Whether it makes a number of an address, from which the address might be made again. */
bool loses_address(const Op *op);

/* A mask of Access, for an operand that is an address. */
unsigned use_access(Accesses *accesses, const Use *use);

/* The same for all that is done through the address, and through those made or loaded from it. */
unsigned address_access(Accesses *accesses, const Value *address);

/* What a call does to global variables. */
unsigned call_global_access(Accesses *accesses, Op *call);

static inline bool op_is_call(const Op *op)
{
    return op_is(op, OP_FIR_CALL) || op_is(op, OP_FUNC_CALL) || op_is(op, OP_LLVM_CALL);
}

/* Whether the function is one that the device supplies. */
bool is_supplied_function(const Op *function);
bool calls_supplied_function(Context *context, Op *op);
/* Whether flang's runtime computes a value for it. Threads must each make such a call for
 * themselves, because each frees the result. */
bool calls_intrinsic(const Op *op);
