/* Recognizes scalars that a loop only accumulates into. */
#pragma once

#include "core/pass/flow/scalar_flow.h"

/* The case of acc.operator with which all uses of the variable update it; `none` if they do not. */
int64_t reduction_operator(Analysis *analysis, const Scalar *scalar);

/* That of a reduction clause; `none` for any other. */
int64_t clause_operator(Context *context, Op *entry);

/* Whether the op is an atomic update whose order among its own runs does not matter. */
bool atomic_update_commutes(const Op *op);

/* As a reduction clause spells it. */
const char *operator_text(int64_t combiner);
