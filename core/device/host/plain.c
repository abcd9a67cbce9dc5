/* A file that is compiled for the host may be linked with others that have device code, and its
 * directives must then see the device's data: see runtime/offload/plain.c. So it calls the runtime
 * too, but only if the program has a device. The calls are weak, and a program with none links no
 * runtime. Host fallback then lowers the directives as ever. */
#include "core/base/emit.h"
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/sink.h"
#include "core/pass/passes.h"
#include "core/pass/query/captures.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_USES = 256 /* of a scalar, beyond which it may be present */
};

typedef struct Joiner {
    Offload *offload;
    Analysis analysis;
    VisibleData visible;
    bool enters_data;
} Joiner;

/* Conditions */

Value *emit_joins(Offload *offload, Builder *builder, const Op *op)
{
    Op *function = op_enclosing(op, TRAIT_ISOLATED);
    Value *joins = map_get(&offload->joins, function);
    if (!joins) {
        Builder entry = builder_at_start(offload->context, op_region(function, 0)->first, function);
        map_put(&offload->joins, function, joins = emit_weak_flag(&entry, HAS_DEVICE_CODE));
    }
    Value *condition = op_operand(op, SLOT_if_cond), *self = op_operand(op, SLOT_self_cond);
    if (condition)
        joins = emit_binary(builder, OP_ARITH_ANDI, joins, condition);
    return self ? emit_select(builder, self, emit_int(builder, self->type, false), joins) : joins;
}

static bool has_queues(const Op *op)
{
    static const SlotName values[] = {SLOT_async_values, SLOT_async_value, SLOT_wait_values};
    static const SlotName keywords[] = {SLOT_async, SLOT_asyncOnly, SLOT_wait, SLOT_waitOnly};
    bool found = op_is(op, OP_ACC_WAIT);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        found |= op_operands(op, values[i]).count > 0;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        found |= op_attr(op, keywords[i]) != NULL;
    return found;
}

/* No device type has been chosen for the clauses, so it waits for all queues and uses none. */
Value *emit_plain_begin(Offload *offload, Builder *builder, const Op *op)
{
    Value *directive = emit_begin(offload, builder, NULL, emit_word(builder, QUEUE_NONE));
    if (has_queues(op))
        emit_runtime_call(builder, "acckiln_wait_for_all",
                          VALUES(directive, emit_word(builder, CURRENT_DEVICE_NUMBER)), NULL);
    return directive;
}

void emit_refusal(Builder *builder, Value *directive, bool always)
{
    emit_runtime_call(builder, "acckiln_refuse_present",
                      VALUES(directive, emit_word(builder, always)), NULL);
}

/* Compute constructs */

static bool may_be_entered(const Value *address, int *budget)
{
    FOR_EACH_USE (use, address) {
        const Op *op = use->op;
        bool is_name = op_is_declare(op) || op_has(op, TRAIT_ACC_ENTRY);
        bool is_access = op_is_load(op) || op_is(op, OP_HLFIR_ASSIGN) ||
                         (op_is(op, OP_FIR_STORE) && use_slot(use) == SLOT_memref);
        if (--*budget < 0 ||
            !(is_name || is_access || op_has(op, TRAIT_ACC_COMPUTE) || op_is(op, OP_ACC_LOOP) ||
              op_has(op, TRAIT_ACC_EXIT) || op_has(op, TRAIT_ACC_ATOMIC)))
            return true;
        for (uint32_t i = 0; is_name && i < op->result_count; i++)
            if (may_be_entered(&op->results[i], budget))
                return true;
    }
    return false;
}

/* Showing the runtime a local scalar would keep it out of the registers. */
static bool may_be_present(Context *context, Value *variable)
{
    const Value *root = storage_root(variable);
    return !place_of(context, variable).is_constant &&
           (!is_scalar_variable(variable) || !op_is(root->def, OP_FIR_ALLOCA) ||
            may_be_entered(root, &(int){MOST_USES}));
}

/* Returns whether that tells of all the data that the variable leads to. */
static bool describe(Offload *offload, Builder *builder, Value *directive, const Op *origin,
                     Value *variable, Uses bounds)
{
    if (!may_be_present(offload->context, variable))
        return true;
    Type *element = fir_scalar_type(variable->type);
    return !is_host_link(variable->type) &&
           emit_clause(offload, builder, directive, origin, variable, bounds, 0) &&
           (bounds.count || variable_has_known_size(variable)) &&
           !may_have_component(element, KIND_FIR_HEAP) &&
           !may_have_component(element, KIND_FIR_PTR);
}

static bool describe_variables(Joiner *joiner, Builder *builder, Value *directive, Op *construct)
{
    Offload *offload = joiner->offload;
    bool is_all = true;
    FOR_EACH_OPERAND (use, op_all_operands(construct)) {
        const Op *entry = use->value->def;
        if (op_is(entry, OP_ACC_DEVICEPTR))
            emit_refusal(builder, directive, true);
        else if (op_is(entry, OP_ACC_REDUCTION) ||
                 (op_has(entry, TRAIT_ACC_ENTRY) && !acc_is_private_entry(entry)))
            is_all &=
                describe(offload, builder, directive, entry, host_variable(acc_entry_var(entry)),
                         op_operands(entry, SLOT_bounds));
    }
    Captures captures = captures_of(offload->scratch, construct);
    VEC_FOR_EACH (at, &captures.list) {
        const Capture *capture = *at;
        if (capture->accessed && !capture->clause &&
            !op_has(capture->variable->def, TRAIT_ACC_ENTRY) &&
            (capture->reduced || !is_unshared_scalar(&joiner->visible, construct, capture)))
            is_all &=
                describe(offload, builder, directive, construct, capture->variable, (Uses){0});
    }
    return is_all;
}

static bool calls_user_of_data(Joiner *joiner, Op *op, const Op *function)
{
    if (!op_is_call(op) || (function && dict_get(function->extra, STR("fir.runtime"))))
        return op_is(op, OP_FIR_DISPATCH);
    const Callee *callee = callee_of(&joiner->analysis, op);
    return !callee->is_supplied && (callee->outside || callee->pointed);
}

static bool reaches_unnamed_data(Joiner *joiner, Op *construct)
{
    FOR_EACH_NESTED_OP (op, construct) {
        const Op *symbol = symbol_used_by(joiner->offload->context, op);
        if (op_is_global(symbol) ? !op_attr(symbol, SLOT_constant)
                                 : calls_user_of_data(joiner, op, symbol))
            return true;
    }
    return false;
}

static void lend_data(Joiner *joiner, Op *construct)
{
    Offload *offload = joiner->offload;
    Context *context = offload->context;
    Builder builder = builder_before(context, construct);
    if (op_attr(construct, SLOT_selfAttr))
        return;
    Value *loans = build_value(&builder, OP_LLVM_MLIR_ZERO, NO_VALUES, llvm_pointer(context));
    Op *branch = if_begin(&builder, emit_joins(offload, &builder, construct), (Values){&loans, 1});
    Value *directive = emit_plain_begin(offload, &builder, construct);
    bool is_all = describe_variables(joiner, &builder, directive, construct) &&
                  !reaches_unnamed_data(joiner, construct);
    loans = emit_runtime_call(&builder, "acckiln_borrow",
                              VALUES(directive, emit_word(&builder, !is_all)), loans->type);
    if_end(&builder, branch, (Values){&loans, 1});
    sink_into_branch(context, offload->scratch, branch);

    builder = builder_after(context, construct);
    branch = if_begin(&builder, emit_is_allocated(&builder, loans), NO_VALUES);
    emit_runtime_call(&builder, "acckiln_give_back", VALUES(loans), NULL);
    if_end(&builder, branch, NO_VALUES);
}

/* The walk */

/* Lowering erases the op, and host fallback has its own use for it. */
static void choose_device(Offload *offload, Op *op)
{
    Builder builder = builder_before(offload->context, op);
    Value *joins = emit_joins(offload, &builder, op);
    Op *copy = build_clone(&builder, op, &(Map){.arena = offload->scratch});
    op_set_operands(offload->context, copy, SLOT_if_cond, VALUES(joins));
    lower_directive(offload, copy);
}

static void join_directive(void *user, Op *op)
{
    Joiner *joiner = user;
    Offload *offload = joiner->offload;
    if (!op_is_acc(op) || op_is(op, OP_ACC_KERNEL_ENVIRONMENT))
        return;
    joiner->enters_data |= op_is(op, OP_ACC_ENTER_DATA);
    if (op_has(op, TRAIT_ACC_COMPUTE)) {
        lend_data(joiner, op);
    } else if (op_is(op, OP_ACC_INIT) || op_is(op, OP_ACC_SET) || op_is(op, OP_ACC_SHUTDOWN)) {
        choose_device(offload, op);
    } else if (op_operands(op, SLOT_data).count || op_is(op, OP_ACC_WAIT)) {
        Values clauses = values_of(offload->scratch, op_operands(op, SLOT_data));
        lower_directive(offload, op);
        if (op_is(op, OP_ACC_DECLARE_ENTER))
            op_set_operands(offload->context, op, SLOT_data, clauses);
    }
}

static bool run(Pass *pass, Op *module)
{
    Context *context = pass->context;
    Block *top = op_region(module, 0)->first;
    if (!top->last || !is_flang_module(module) ||
        symbol_find(context, module, attr_string(context, IMAGE_TABLE_NAME)) ||
        symbol_find(context, module, attr_string(context, HAS_DEVICE_CODE)))
        return true;
    Offload offload = offload_of(context, pass->scratch, module);
    offload.is_plain = true;
    Joiner joiner = {.offload = &offload,
                     .analysis = analysis_in(context, pass->scratch),
                     .visible = visible_data_empty(context, pass->scratch)};
    const Op *last = top->last;
    OpList functions = host_functions(&offload);
    VEC_FOR_EACH (function, &functions)
        visible_data_walk(&joiner.visible, *function, join_directive, &joiner);
    if (joiner.enters_data)
        forget_dying_variables(&offload, functions);
    emit_plain_startup(&offload);
    for (Op *added = last->next; added; added = added->next)
        if (op_is(added, OP_FUNC_FUNC) && !op_region(added, 0)->first)
            function_set_linkage(context, added, LLVM_LINKAGE_EXTERN_WEAK);
    return !context->error_count;
}

const PassInfo acc_join_offloaded = {
    .name = "acc-join-offloaded",
    .summary = "Before host fallback, let directives reach the device of a program that has one",
    .scope = PASS_ON_MODULE,
    .run = run,
};
