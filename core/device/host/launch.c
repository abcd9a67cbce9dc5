/* Launches a construct's kernel. */
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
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

void emit_launch(Offload *offload, Value *directive, Op *construct)
{
    const Kernel *kernel = map_get(&offload->kernels, construct);
    if (!kernel)
        return;
    Builder builder = builder_before(offload->context, construct);
    Value *number = emit_word(&builder, kernel - offload->program->kernels.items);
    Value *unit = emit_llvm_address(&builder, offload->unit);

    LaunchShape shape = emit_launch_shape(&builder, offload->scratch, kernel);
    Values arguments = emit_kernel_arguments(&builder, offload->scratch, kernel);
    Value *words = emit_record(&builder, SHAPE_WORDS + arguments.count);
    Value *sizes[SHAPE_WORDS] = {shape.gangs[0], shape.gangs[1], shape.gangs[2],
                                 shape.workers,  shape.lanes,    shape.useful_gangs};
    for (uint32_t i = 0; i < SHAPE_WORDS + arguments.count; i++)
        emit_store(&builder, i < SHAPE_WORDS ? sizes[i] : arguments.items[i - SHAPE_WORDS],
                   emit_byte_offset(&builder, words, emit_word(&builder, 8 * (int64_t)i)));
    emit_runtime_call(&builder, "acckiln_launch", VALUES(directive, unit, number, words), NULL);

    /* Only this code gets the device's versions: the host's code in a data region does not. */
    Builder before = builder_before(offload->context, unit->def);
    Map versions = {.arena = offload->scratch};
    OpList replaced = {0};
    for (Op *root = unit->def; root && root != construct; root = root->next)
        for (Op *op = root; op; op = op_walk_next(op, root))
            use_device_versions(offload, &before, &versions, &replaced, op);
    VEC_FOR_EACH (op, &replaced)
        op_erase(*op);
}
