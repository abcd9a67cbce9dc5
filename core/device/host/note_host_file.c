/* The directives of a file that is compiled for the host know nothing of a device's data. Linked
 * with files that have device code, it would work on stale values, and its results would be lost.
 * So a constructor tells the runtime of it, which then uses no device. */
#include "core/base/emit.h"
#include "core/device/host/offload.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/passes.h"
#include "core/pass/query/symbol_uses.h"

#define NOTE_FILE "acckiln_note_host_file"

static bool has_directives(const Op *module)
{
    for (const Op *op = op_walk_next(module, module); op;) {
        if (op_has(op, TRAIT_ACC_COMPUTE) || op_has(op, TRAIT_ACC_DATA_REGION) ||
            op_has(op, TRAIT_ACC_DIRECTIVE))
            return true;
        op = op_is_global(op) ? op_walk_past(op, module) : op_walk_next(op, module);
    }
    return false;
}

/* The call is weak, since a program with no device code links no runtime. The test is a branch, for
 * flang cannot lower an scf.if in an llvm.func. */
static bool run(Pass *pass, Op *module)
{
    Context *context = pass->context;
    Attr *note = attr_string(context, STR(NOTE_FILE));
    if (!is_flang_module(module) || symbol_find(context, module, note) ||
        symbol_find(context, module, attr_string(context, IMAGE_TABLE_NAME)) ||
        !has_directives(module))
        return true;
    Offload offload = offload_of(context, pass->scratch, module);
    Builder builder = add_constructor(&offload);
    Block *linked = build_block(&builder, builder.block->region, NO_TYPES);
    Block *done = build_block(&builder, builder.block->region, NO_TYPES);
    block_insert(done, NULL, builder.before);
    builder.before = NULL;
    Value *mark = emit_weak_address(&builder, STR("acckiln_host_file_name"));
    emit_branch(&builder, emit_is_allocated(&builder, mark), linked, done);
    builder.block = linked;
    /* Without its folder, so that the object is the same in every checkout. */
    Str path = op_source_file(context, module);
    const char *slash = memrchr(path.data, '/', path.size);
    Str name = slash ? str_between(slash + 1, path.data + path.size) : path;
    emit_runtime_call(&builder, NOTE_FILE, VALUES(emit_string(&offload, &builder, name)), NULL);
    function_set_linkage(context, symbol_find(context, module, note), LLVM_LINKAGE_EXTERN_WEAK);
    emit_jump(&builder, done, NO_VALUES);
    return true;
}

const PassInfo acc_note_host_file = {
    .name = "acc-note-host-file",
    .summary = "Before host fallback, keep a program that links this file from using a device",
    .scope = PASS_ON_MODULE,
    .run = run,
    .needs = PASS_REPAIR_FLANG,
};
