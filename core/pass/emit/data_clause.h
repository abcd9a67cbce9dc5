/* Builds the ops of implicit data clauses. */
#pragma once

#include "core/ir/builder.h"
#include "core/pass/query/fortran.h"

typedef struct ImplicitClause {
    OpCode code;   /* of its entry op */
    int64_t cause; /* a case of acc.data_clause, or 0 for the op's own */
    Value *variable;
    Str name;
    Values bounds;
} ImplicitClause;

/* The clause goes on the queues of `async_like`, a construct or another clause. */
Op *emit_data_entry(Builder *builder, const ImplicitClause *clause, const Op *async_like);

/* What ends the clause, if it needs anything. */
void emit_data_exit(Builder *builder, Op *entry);

/* Sets what its declaration or allocation gives for each `?` of an array, and NULL elsewhere. */
void find_extents(const Variable *variable, Value *extents[MAX_RANK]);

/* Whether a clause can tell how large the variable is: not for an assumed-size array or a bare
 * pointer. */
bool variable_has_known_size(Value *value);

/* The bounds that such a variable needs, because neither its type nor a descriptor has them. */
Values emit_whole_bounds(Builder *builder, Value *value);

/* Adds an implicit clause to a construct, with its exit op, and returns its result. */
Value *add_data_clause(Context *context, Op *construct, OpCode code, int64_t cause, Value *variable,
                       Values bounds);

/* The clause's exit op of this kind, or NULL. */
Op *data_exit_of(const Op *entry, OpCode code);
