/* Fortran variables, as flang's IR shows them. */
#pragma once

#include "core/ir/op.h"

enum {
    MAX_RANK = 15
};

typedef struct Variable {
    Value *value; /* of a declared variable, the result that carries its shape */
    Op *declare;  /* hlfir.declare or fir.declare; NULL for a component or a bare value */
    Type *stored; /* what lies at its address: an array or a scalar */
    Type *array;  /* NULL for a scalar */
    Type *element;
    bool boxed;     /* it has a descriptor */
    bool resizable; /* allocatable or pointer: `value` is the address of its descriptor */
    bool is_pointer, optional, polymorphic;
} Variable;

/* Whether the module is a Fortran file, which flang will compile and link. */
static inline bool is_flang_module(const Op *module)
{
    return dict_get(module->extra, STR("fir.kindmap"));
}

/* The attribute with which an internal procedure names its host. */
#define FIR_HOST_SYMBOL STR("fir.host_symbol")

static inline bool op_is_declare(const Op *op)
{
    return op_is(op, OP_HLFIR_DECLARE) || op_is(op, OP_FIR_DECLARE);
}

/* A fir.load of memory that is not volatile, which may move or go. */
bool op_is_plain_load(const Op *op);

/* Of a declared variable, the result that carries its shape; any other value is its own. */
static inline Value *whole_declared(Value *value)
{
    return op_is_declare(value->def) ? op_result(value->def, 0) : value;
}

/* The declaration whose result the value is, or stands for as the result of clauses; or NULL. */
Op *declaration_of(Value *value);

/* Returns false if the value is no FIR reference or descriptor. */
bool variable_of(Value *value, Variable *variable);

/* An integer, real, complex or logical type: what OpenACC calls a scalar. */
bool is_fortran_scalar(const Type *type);

/* Whether the data has an allocatable (KIND_FIR_HEAP) or a pointer (KIND_FIR_PTR) in a record, at
 * any depth. True of a record that is too large to search. */
bool may_have_component(Type *type, uint32_t kind);

/* Whether there may be a pointer at an address of this type, or in what is allocated there. */
bool may_hold_pointer(Type *type);

/* Of the tuple in which an internal procedure gets the variables of its host. */
static inline bool is_host_link(const Type *type)
{
    return type->kind == KIND_FIR_REF && type->type->kind == KIND_TUPLE_TYPE;
}

/* Whether an hlfir.yield gives the left side of an assignment in a WHERE or FORALL. */
bool yields_target(const Op *yield);

/* The value under any fir.box_addr and fir.convert. */
Value *strip_address_casts(Value *value);

/* Whether two declarations are of one variable. flang declares a variable again, on the result of
 * its clause, at the start of each construct. */
bool declares_same_variable(const Op *declare, const Op *other);

/* Whether it holds any op of FIR or HLFIR. */
bool has_fir(const Op *root);
