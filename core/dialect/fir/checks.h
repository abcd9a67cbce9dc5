/* What the verifiers of FIR and HLFIR share. */
#pragma once

#include "core/analysis/verify.h"
#include "core/dialect/fir/types.h"

/* NULL if the slot is empty. */
static inline Type *operand_type(const Op *op, SlotName slot)
{
    const Value *value = op_operand(op, slot);
    return value ? value->type : NULL;
}

/* How many length parameters a scalar type has. */
static inline uint32_t fir_length_count(const Type *scalar)
{
    return scalar->kind == KIND_FIR_TYPE ? fir_length_parameter_count(scalar)
                                         : scalar->kind == KIND_FIR_CHAR;
}

/* How many of them the type gives no value. */
static inline uint32_t fir_open_length_count(const Type *scalar)
{
    return scalar->kind == KIND_FIR_CHAR ? fir_string_length(scalar) == DYNAMIC_SIZE
                                         : fir_length_count(scalar);
}
