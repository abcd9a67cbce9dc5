/* Turns a module that the `device` preset has left into one that runs its kernels through the
 * runtime. Each compute construct first gets a host version; then device code is outlined, and
 * calls are added for launches and directives. Host fallback removes the OpenACC ops that stay. */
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

static OpList host_functions(const Offload *offload)
{
    OpList functions = {0};
    FOR_EACH_OP (op, op_region(offload->module, 0)->first)
        if (is_host_function(op))
            VEC_PUSH(offload->scratch, &functions, op);
    return functions;
}

/* Makes the `if` clause say whether the construct runs on a device. */
static void ask_for_device(Offload *offload, Op *construct)
{
    Context *context = offload->context;
    Builder builder = builder_before(context, construct);
    Type *truth = context->types[TYPE_I1];
    Value *condition = op_operand(construct, SLOT_if_cond),
          *self = op_operand(construct, SLOT_self_cond);
    Value *offloads = emit_runtime_call(&builder, "acckiln_offloads", emit_place(offload, &builder),
                                        context->types[TYPE_I64]);
    offloads = emit_compare(&builder, ARITH_CMPI_PREDICATE_NE, offloads, emit_word(&builder, 0));
    if (condition)
        offloads = emit_binary(&builder, OP_ARITH_ANDI, offloads, condition);
    if (self || op_attr(construct, SLOT_selfAttr))
        offloads = emit_select(&builder, self ? self : emit_int(&builder, truth, true),
                               emit_int(&builder, truth, false), offloads);
    op_set_operands(context, construct, SLOT_self_cond, NO_VALUES);
    op_set_attr(construct, SLOT_selfAttr, NULL);
    op_set_operands(context, construct, SLOT_if_cond, VALUES(offloads));
}

static bool add_host_versions(Pass *pass, Offload *offload, Op *function)
{
    bool has_constructs = false;
    for (Op *op = op_walk_next(function, function); op;) {
        bool is_compute = op_has(op, TRAIT_ACC_COMPUTE);
        if (is_compute) {
            skip_idle_copies(&offload->accesses, op);
            ask_for_device(offload, op);
        }
        has_constructs |= is_compute;
        op = is_compute ? op_walk_past(op, function) : op_walk_next(op, function);
    }
    return !has_constructs || acc_if_clause_lowering.run(pass, function);
}

static bool lower_regions(Offload *offload, Op *parent)
{
    bool succeeded = true;
    FOR_EACH_REGION (region, parent)
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (op, block) {
                if (op_has(op, TRAIT_ACC_COMPUTE) || op_has(op, TRAIT_ACC_DATA_REGION) ||
                    op_has(op, TRAIT_ACC_DIRECTIVE))
                    succeeded &= lower_directive(offload, op);
                else
                    succeeded &= lower_pointer_action(offload, op);
                if (op->block)
                    succeeded &= lower_regions(offload, op);
            }
    return succeeded;
}

static bool lower_program(Offload *offload)
{
    Context *context = offload->context;
    const DeviceProgram *program = offload->program;
    if (program_has_code(program) && !context->image_count)
        return error_at_op(
            context, program->kernels.count ? program->kernels.items[0].construct : offload->module,
            "device code must be built before it is embedded: give an architecture");
    VEC_FOR_EACH (kernel, &program->kernels)
        map_put(&offload->kernels, kernel->construct, kernel);
    offload->unit = emit_llvm_global(
        context, offload->module, symbol_fresh_name(context, offload->module, STR("acckiln_unit")),
        llvm_pointer(context), OP_LLVM_MLIR_ZERO, offload->module);
    llvm_set_linkage(context, offload->unit, LLVM_LINKAGE_INTERNAL);

    bool succeeded = emit_startup(offload);
    OpList functions = host_functions(offload);
    VEC_FOR_EACH (function, &functions)
        succeeded &= lower_regions(offload, *function);
    forget_dying_variables(offload, functions);
    return succeeded && !context->error_count;
}

static bool run(Pass *pass, Op *module)
{
    Context *context = pass->context;
    if (op_parent(module))
        return op_error(context, module, "cannot be offloaded from inside another module");
    /* Outlining may run passes, which empty the scratch arena. */
    Map empty = {.arena = &context->arena};
    Offload offload = {
        context,          &context->arena,  module,          .accesses = {context, .known = empty},
        .strings = empty, .kernels = empty, .clauses = empty};
    bool succeeded = true;
    OpList functions = host_functions(&offload);
    VEC_FOR_EACH (function, &functions)
        succeeded &= add_host_versions(pass, &offload, *function);
    offload.program = succeeded ? device_outline(pass, module, true) : NULL;
    return offload.program && (context->emit != EMIT_MODULE || lower_program(&offload));
}

const PassInfo acc_lower_to_runtime = {
    .name = "acc-lower-to-runtime",
    .summary = "Embed the kernels, and call the runtime for each launch and directive",
    .scope = PASS_ON_MODULE,
    .run = run,
};
