#include "core/device/legalize/legalizer.h"

#include "core/ir/symbol.h"
#include "core/pass/emit/llvm.h"

static bool share_line(const Op *op, const Op *other)
{
    const Attr *ours = op->location, *theirs = other->location;
    if (!ours || !theirs || ours->kind != KIND_FILE_LOC || theirs->kind != KIND_FILE_LOC)
        return ours == theirs && op->offset == other->offset;
    return ours->type == theirs->type && ours->value == theirs->value;
}

void refuse(Legalizer *legalizer, const Op *op, const char *what, ...)
{
    va_list args;
    va_start(args, what);
    Str text = arena_vformat(legalizer->scratch, what, args);
    va_end(args);
    /* One statement is many ops. */
    if (!legalizer->failed || !str_equal(text, legalizer->last_refusal) ||
        !share_line(op, legalizer->last_refused))
        error_at_op(legalizer->context, op, "device code cannot use %s", text.data);
    legalizer->failed = true;
    legalizer->last_refusal = text;
    legalizer->last_refused = op;
}

Op *runtime_pointer(const Legalizer *legalizer, Attr *name, const Op *origin)
{
    Context *context = legalizer->context;
    Op *global = symbol_find(context, legalizer->module, name);
    if (op_is(global, OP_LLVM_MLIR_GLOBAL))
        return global;
    global = emit_llvm_global(context, legalizer->module,
                              symbol_fresh_name(context, legalizer->module, name->str),
                              llvm_pointer(context), OP_LLVM_MLIR_ZERO, origin);
    llvm_set_linkage(context, global, LLVM_LINKAGE_WEAK);
    return global;
}
