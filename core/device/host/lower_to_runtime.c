/* Adds the runtime's calls for each launch and directive, and a constructor that registers the
 * file's device code. Host fallback removes the OpenACC ops that stay. */
#include "core/base/emit.h"
#include "core/device/host/offload.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/passes.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

/* flang's hooks for declared allocatables are not called: see pointers.c. */
static bool is_host_function(const Op *op)
{
    return op_is_function(op) && function_has_body(op) && !function_specialization(op) &&
           !str_contains(symbol_name(op)->str, STR("_acc_declare_post_")) &&
           !str_contains(symbol_name(op)->str, STR("_acc_declare_pre_"));
}

Offload offload_of(Context *context, Arena *scratch, Op *module)
{
    Map empty = {.arena = scratch};
    return (Offload){.context = context,
                     .scratch = scratch,
                     .module = module,
                     .strings = empty,
                     .kernels = empty,
                     .clauses = empty};
}

OpList host_functions(const Offload *offload)
{
    OpList functions = {0};
    FOR_EACH_OP (op, op_region(offload->module, 0)->first)
        if (is_host_function(op))
            VEC_PUSH(offload->scratch, &functions, op);
    return functions;
}

static void lower_has_device(Offload *offload, Op *op)
{
    Builder builder = builder_before(offload->context, op);
    Value *offloads = emit_runtime_call(&builder, "acckiln_offloads", emit_place(offload, &builder),
                                        offload->context->types[TYPE_I64]);
    value_replace_uses(op_result(op, 0), emit_compare(&builder, ARITH_CMPI_PREDICATE_NE, offloads,
                                                      emit_word(&builder, 0)));
    op_erase(op);
}

static bool lower_regions(Offload *offload, Op *parent)
{
    bool succeeded = true;
    FOR_EACH_REGION (region, parent)
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (op, block) {
                if (op_has(op, TRAIT_ACC_COMPUTE))
                    succeeded = op_error(offload->context, op,
                                         "has not been outlined, though its module says so");
                else if (op_is(op, OP_ACCKILN_HAS_DEVICE))
                    lower_has_device(offload, op);
                else if (op_has(op, TRAIT_ACC_ENTRY) && dict_get(op->extra, ACCKILN_LASTING))
                    succeeded &= lower_lasting_clause(offload, op);
                else if (op_has(op, TRAIT_ACC_DATA_REGION) || op_has(op, TRAIT_ACC_DIRECTIVE))
                    succeeded &= lower_directive(offload, op);
                else
                    succeeded &= lower_pointer_action(offload, op);
                if (op->block)
                    succeeded &= lower_regions(offload, op);
            }
    return succeeded;
}

static bool run(Pass *pass, Op *module)
{
    Context *context = pass->context;
    if (op_parent(module))
        return op_error(context, module, "cannot be offloaded from inside another module");
    if (symbol_find(context, module, attr_string(context, IMAGE_TABLE_NAME)))
        return op_error(context, module, "has been offloaded already");
    Op *kernels = kernel_module_of(context, module);
    Offload offload = offload_of(context, pass->scratch, module);
    offload.device = device_symbols(pass->scratch, kernels);
    VEC_FOR_EACH (kernel, &offload.device.kernels)
        map_put(&offload.kernels, symbol_name(*kernel), kernel);
    if (kernels && !has_device_code(&offload.device))
        op_erase(kernels);
    offload.unit =
        emit_llvm_global(context, module, symbol_fresh_name(context, module, STR("acckiln_unit")),
                         llvm_pointer(context), OP_LLVM_MLIR_ZERO, module);
    llvm_set_linkage(context, offload.unit, LLVM_LINKAGE_INTERNAL);

    bool succeeded = emit_startup(&offload);
    OpList functions = host_functions(&offload);
    VEC_FOR_EACH (function, &functions)
        succeeded &= lower_regions(&offload, *function);
    forget_dying_variables(&offload, functions);
    return succeeded;
}

const PassInfo acc_lower_to_runtime = {
    .name = PASS_LOWER_TO_RUNTIME,
    .summary = "Call the runtime for each launch and directive",
    .scope = PASS_ON_MODULE,
    .run = run,
    .needs = PASS_LEGALIZE_DEVICE,
    .is_stage = true,
};
