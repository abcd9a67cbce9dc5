/* What passes ask of OpenACC ops and of the types that they take. */
#pragma once

#include "core/ir/op.h"

/* Names of the attributes that OpenACC puts on other dialects' ops. */
#define ACC_DECLARE STR("acc.declare")
#define ACC_DECLARE_ACTION STR("acc.declare_action")
#define ACC_FROM_DEFAULT STR("acc.from_default")
#define ACC_HOST_SYMBOL STR("acc.host_symbol") /* what a redirected call named at first */
#define ACC_ROUTINE_INFO STR("acc.routine_info")
#define ACC_SPECIALIZED_ROUTINE STR("acc.specialized_routine")
#define ACC_VAR_NAME STR("acc.var_name")

/* A memref, or a pointer of FIR, LLVM or a dialect that we do not know. */
bool acc_is_pointer_like(const Type *type);
/* What a pointer-like type points at; NULL if it does not say. */
Type *acc_pointee(const Type *type);
/* A type that describes its own storage, so that a private copy needs no recipe. */
bool acc_is_mappable(const Type *type);

/* The variable that a data entry op was given. */
static inline Value *acc_entry_var(const Op *entry)
{
    return entry->operands[0].value;
}

/* A private, firstprivate or reduction clause. */
static inline bool acc_is_private_entry(const Op *op)
{
    return op_is(op, OP_ACC_PRIVATE) || op_is(op, OP_ACC_FIRSTPRIVATE) ||
           op_is(op, OP_ACC_REDUCTION);
}

OpCode acc_recipe_code(const Op *entry);
/* The recipe that such a clause names, if there is one of the right kind. */
Op *acc_entry_recipe(Context *context, Op *entry);

static inline bool op_is_acc(const Op *op)
{
    return op_in_dialect(op, DIALECT_ACC);
}
