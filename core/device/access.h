/* What ops do with the addresses that they are given. */
#pragma once

#include "core/memory/calls.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/symbol_uses.h"

enum {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_ATOMIC = 4, /* instead of the others */
    ACCESS_CHANGES = ACCESS_WRITE | ACCESS_ATOMIC,
};

/* Remembers what it has found out about functions. */
typedef struct Accesses {
    Context *context;
    Map known;
    uint32_t depth;
} Accesses;

/* Whether the op only makes another address from its operands. */
bool derives_address(const Op *op);

/* A mask of Access, for an operand that is an address. */
unsigned use_access(Accesses *accesses, const Use *use);

/* The same for all that is done through the address, and through those made or loaded from it. */
unsigned address_access(Accesses *accesses, const Value *address);

/* What a call does to global variables. */
unsigned call_global_access(Accesses *accesses, Op *call);
