/* Turns an acckiln.launch into the runtime's call. */
#include "core/device/host/offload.h"
#include "core/device/parts.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"

static void use_device_versions(Offload *offload, Builder *builder, Map *versions, OpList *replaced,
                                Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        Op *entry = use->value->def;
        if (!op_has(entry, TRAIT_ACC_ENTRY) || acc_is_private_entry(entry))
            continue;
        /* Most descriptors are wanted only for their address, and building one is much code. */
        const ClauseRecord *record = map_get(&offload->clauses, entry);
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

/* The words that the runtime can work out from the directive's clauses */

typedef struct Word {
    WordSource source;
    int64_t entry;
    const Op *clause;
} Word;

/* The clause of the directive whose variable is at this address on the device, or NULL. */
static const Op *clause_at(const Offload *offload, const Value *directive, const Value *address)
{
    if (op_is(address->def, OP_FIR_CONVERT))
        address = address->def->operands[0].value;
    bool is_plain = fir_is_reference(address->type) ? !fir_is_box(address->type->type)
                                                    : address->type->kind == KIND_LLVM_PTR;
    if (op_is(address->def, OP_FIR_BOX_ADDR))
        address = address->def->operands[0].value;
    const Op *entry = is_plain ? address->def : NULL;
    const ClauseRecord *record = entry ? map_get(&offload->clauses, entry) : NULL;
    return record && record->directive == directive && !acc_is_private_entry(entry) ? entry : NULL;
}

/* The same for `device == host ? NULL : device`, which outlining makes for a scalar. */
static const Op *clause_at_or_null(const Offload *offload, const Value *directive, const Op *op)
{
    const Op *select = op_is(op, OP_LLVM_INTTOPTR) ? op->operands[0].value->def : NULL;
    const Op *test = op_is(select, OP_ARITH_SELECT) ? select->operands[0].value->def : NULL;
    int64_t null;
    if (!op_is(test, OP_ARITH_CMPI) ||
        op_attr_value(test, SLOT_predicate) != ARITH_CMPI_PREDICATE_EQ ||
        !constant_int(select->operands[1].value, &null) || null ||
        select->operands[2].value != test->operands[0].value)
        return NULL;
    const Op *entry = clause_at(offload, directive, test->operands[0].value);
    const Op *host = test->operands[1].value->def;
    if (!entry || !op_is(host, OP_FIR_CONVERT))
        return NULL;
    const Value *variable = host->operands[0].value;
    return variable == acc_entry_var(entry) && !op_has(variable->def, TRAIT_ACC_ENTRY) ? entry
                                                                                       : NULL;
}

/* The value of a scalar follows its address. Nothing between the launch and its loads writes. */
static bool loads_host_value(const Op *launch, const Value *value, Word before)
{
    const Op *load = value->def;
    uint32_t kind = value->type->kind;
    return before.clause && before.source == WORD_IS_ADDRESS_OR_NULL && op_is(load, OP_FIR_LOAD) &&
           load->block == launch->block &&
           load->operands[0].value == acc_entry_var(before.clause) &&
           !fir_is_volatile(load->operands[0].value->type) &&
           (kind == KIND_INTEGER_TYPE || kind == KIND_FLOAT_TYPE) &&
           type_bit_width(value->type) <= 64;
}

static Word word_of(const Offload *offload, const Value *directive, const Use *use, Word before)
{
    Word word = {WORD_IS_GIVEN, 0, NULL};
    if (table_can_hold(use->value, &word.entry))
        word.source = WORD_IS_CONSTANT;
    else if (use->value->type->kind == KIND_LLVM_PTR &&
             (word.clause = clause_at(offload, directive, use->value)))
        word.source = WORD_IS_ADDRESS;
    else if ((word.clause = clause_at_or_null(offload, directive, use->value->def)))
        word.source = WORD_IS_ADDRESS_OR_NULL;
    else if (loads_host_value(use->op, use->value, before))
        word = (Word){WORD_IS_HOST_VALUE, 0, before.clause};
    if (word.clause)
        word.entry = ((ClauseRecord *)map_get(&offload->clauses, word.clause))->place;
    return word;
}

/* The launch's operands are in the order in which the runtime takes them. */
static void replace_launch(Offload *offload, Value *directive, Op *launch)
{
    Builder builder = builder_before(offload->context, launch);
    Value *words = emit_record(&builder, launch->operand_count);
    Table table = {0};
    Word word = {0};
    for (uint32_t i = 0; i < launch->operand_count; i++) {
        word = word_of(offload, directive, &launch->operands[i], word);
        table_begin_row(offload, &table);
        table_add(offload, &table, word.source);
        if (word.source == WORD_IS_GIVEN)
            VEC_PUSH(offload->scratch, &table.given,
                     emit_part_bits(&builder, launch->operands[i].value,
                                    offload->context->types[TYPE_I64]));
        else
            table_add(offload, &table, word.entry);
    }
    Op **place = map_get(&offload->kernels, symbol_leaf(op_attr(launch, SLOT_kernel)));
    Value *number = emit_word(&builder, place - offload->device.kernels.items);
    Value *unit = emit_llvm_address(&builder, offload->unit);
    emit_table_call(offload, &builder, "acckiln_launch", VALUES(directive, unit, number, words),
                    &table);
    erase_with_dead_operands(offload->scratch, launch);
}

void lower_launch(Offload *offload, Value *directive, Op *environment)
{
    Op *launch = op_region(environment, 0)->first->last;
    if (!op_is(launch, OP_ACCKILN_LAUNCH))
        return;
    replace_launch(offload, directive, launch);
    /* Only this code gets the device's versions: the host's code in a data region does not. */
    Builder builder = builder_before(offload->context, environment);
    Map versions = {.arena = offload->scratch};
    OpList replaced = {0};
    FOR_EACH_NESTED_OP (op, environment)
        use_device_versions(offload, &builder, &versions, &replaced, op);
    VEC_FOR_EACH (op, &replaced)
        op_erase(*op);
}
