/* Type-bound procedures, as the fir.type_info ops of a module list them. */
#pragma once

#include "core/ir/op.h"

typedef struct Bindings {
    Context *context;
    Op *module;
    Map extensions; /* a type, to the fir.type_info ops of those that extend it directly */
} Bindings;

Bindings bindings_of(Context *context, Arena *arena, Op *module);

/* What a fir.dispatch calls for an object of one type. */
typedef struct BoundProcedure {
    Type *type;
    Op *function;   /* NULL if it is deferred, or the module does not say */
    uint32_t index; /* among the type's bindings, which is the same in all extensions */
} BoundProcedure;

typedef VEC(BoundProcedure) BoundProcedures;

BoundProcedure declared_binding(Context *context, Op *module, const Op *dispatch);

/* Those of the declared type and its extensions that this file can tell to have device code: they
 * have a body or a routine directive. */
BoundProcedures device_bindings(const Bindings *bindings, const Op *dispatch);

/* How many types a derived type extends, directly or not. */
uint32_t ancestor_count(Context *context, Op *module, const Type *type);

/* The functions that any type binds, each mapped to itself. */
Map bound_functions(Context *context, Arena *arena, Op *module);
