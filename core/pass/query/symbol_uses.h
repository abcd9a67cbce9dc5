/* The ops that call a function or take the address of a symbol, and the globals that they name. */
#pragma once

#include "core/ir/op.h"

/* The attribute with which the op does so, or SLOT_NONE. */
SlotName symbol_use_slot(const Op *op);

/* The function or global that the op names, or NULL. */
Op *symbol_used_by(Context *context, Op *op);

static inline bool op_is_call(const Op *op)
{
    return op_is(op, OP_FIR_CALL) || op_is(op, OP_FUNC_CALL) || op_is(op, OP_LLVM_CALL);
}

static inline bool op_is_function(const Op *op)
{
    return op && op_attr(op, SLOT_function_type);
}

static inline bool op_is_global(const Op *op)
{
    return op_is(op, OP_FIR_GLOBAL) || op_is(op, OP_MEMREF_GLOBAL) ||
           op_is(op, OP_LLVM_MLIR_GLOBAL);
}

/* If not, another file defines it. */
static inline bool global_has_value(const Op *global)
{
    return (global->region_count && op_region(global, 0)->first) || op_attr(global, SLOT_initVal) ||
           op_attr(global, SLOT_initial_value) || op_attr(global, SLOT_value);
}

/* The attribute that a `declare` directive left on the op, or NULL. acc-implicit-declare's marks on
 * variables do not count: they change no variable's data attributes. */
const Attr *explicit_declare(const Op *op);

/* Whether the op takes a global's address only for declarations that nothing uses. flang declares
 * every variable of a module in each procedure that can see it. */
bool is_idle_address(const Op *op);
