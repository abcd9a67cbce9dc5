/* Turns an acckiln.launch into the runtime's call. */
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"

static void use_device_versions(Offload *offload, Builder *builder, Map *versions, OpList *replaced,
                                Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        Op *entry = use->value->def;
        if (!op_has(entry, TRAIT_ACC_ENTRY) || acc_is_private_entry(entry))
            continue;
        /* Most descriptors are wanted only for their address, and building one is much code. */
        Value *record = map_get(&offload->clauses, entry);
        if (op_is(op, OP_FIR_BOX_ADDR) && record) {
            Value *address = emit_pointer_cast(builder, emit_device_address(builder, record),
                                               op->results[0].type);
            value_replace_uses(op_result(op, 0), address);
            VEC_PUSH(offload->scratch, replaced, op);
            continue;
        }
        if (!map_get(versions, entry))
            map_put(versions, entry, emit_device_version(offload, builder, entry));
        use_set(use, map_get(versions, entry));
    }
}

void lower_launch(Offload *offload, Value *directive, Op *environment)
{
    Op *launch = op_region(environment, 0)->first->last;
    if (!op_is(launch, OP_ACCKILN_LAUNCH))
        return;
    /* Only this code gets the device's versions: the host's code in a data region does not. */
    Builder builder = builder_before(offload->context, environment);
    Map versions = {.arena = offload->scratch};
    OpList replaced = {0};
    FOR_EACH_NESTED_OP (op, environment)
        use_device_versions(offload, &builder, &versions, &replaced, op);
    VEC_FOR_EACH (op, &replaced)
        op_erase(*op);

    /* Its operands are in the order in which the runtime takes them. */
    builder = builder_before(offload->context, launch);
    Value *words = emit_record(&builder, launch->operand_count);
    for (uint32_t i = 0; i < launch->operand_count; i++)
        emit_store(&builder, launch->operands[i].value,
                   emit_byte_offset(&builder, words, emit_word(&builder, 8 * (int64_t)i)));
    Op **place = map_get(&offload->kernels, symbol_leaf(op_attr(launch, SLOT_kernel)));
    Value *number = emit_word(&builder, place - offload->device.kernels.items);
    Value *unit = emit_llvm_address(&builder, offload->unit);
    emit_runtime_call(&builder, "acckiln_launch", VALUES(directive, unit, number, words), NULL);
    op_erase(launch);
}
