/* Strings that operators and intrinsics make. flang would put them on the heap, or on a stack that
 * grows, which a GPU's thread has no room for. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/scalar.h"

Value *emit_string_comparison(Builder *builder, int64_t predicate, Value *left, Value *right)
{
    Value *result =
        build_value(builder, OP_HLFIR_CMPCHAR, VALUES(left, right), common_type(builder, TYPE_I1));
    op_set_attr(result->def, SLOT_predicate,
                attr_integer(builder->context, common_type(builder, TYPE_I64), predicate));
    return result;
}

static Value *emit_substring(Builder *builder, Value *string, Value *skipped, Value *length)
{
    Type *type = INTERN(builder->context, .kind = KIND_FIR_BOXCHAR,
                        .value = hlfir_character_kind(string->type));
    Values range = VALUES(emit_offset(builder, skipped, 1),
                          emit_binary(builder, OP_ARITH_ADDI, skipped, length));
    OpDraft draft = op_draft(OP_HLFIR_DESIGNATE);
    draft.results = (Types){&type, 1};
    draft_operands(&draft, SLOT_memref, (Values){&string, 1});
    draft_operands(&draft, SLOT_substring, range);
    draft_operands(&draft, SLOT_typeparams, (Values){&length, 1});
    Op *op = build_draft(builder, &draft);
    op_set_attr(op, SLOT_is_triplet,
                attr_dense_array(builder->context, common_type(builder, TYPE_I1), NULL, 0));
    return op_result(op, 0);
}

/* `copy` is a temporary. */
static Value *emit_trimmed(Expander *expander, Builder *builder, Value *copy, Value *length)
{
    Type *i64 = common_type(builder, TYPE_I64);
    Value *address = temporary_address(copy);
    Values arguments = VALUES(
        emit_convert(builder, address,
                     fir_wrap(builder->context, KIND_FIR_REF, common_type(builder, TYPE_I8))),
        emit_convert(builder, length, i64));
    Str name = arena_format(expander->scratch, "_FortranALenTrim%d",
                            (int)hlfir_character_kind(copy->type));
    Value *kept = emit_as_index(builder, emit_call(builder, name, arguments, i64));
    return emit_substring(builder, copy, emit_index(builder, 0), kept);
}

static Value *emit_result_length(Builder *builder, Op *op)
{
    Value *length = op_operand(op, SLOT_length);
    if (length)
        return emit_as_index(builder, length);
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        Value *own = emit_length(builder, use->value);
        length = length ? emit_binary(builder, OP_ARITH_MAXSI, length, own) : own;
    }
    return length;
}

static void emit_concatenation(Expander *expander, Builder *builder, Value *result, Uses parts)
{
    Value *done = emit_index(builder, 0);
    FOR_EACH_OPERAND (part, parts) {
        Value *length = emit_length(builder, part->value);
        emit_assignment(expander, builder, emit_substring(builder, result, done, length),
                        part->value);
        done = emit_binary(builder, OP_ARITH_ADDI, done, length);
    }
}

Value *expand_string(Expander *expander, Builder *builder, Op *op)
{
    Type *type = op_result(op, 0)->type;
    Layout layout = {type->type, emit_result_length(builder, op), {0}};
    int64_t known;
    if (constant_int(layout.length, &known) && known >= 0)
        layout.element = INTERN(builder->context, .kind = KIND_FIR_CHAR,
                                .value = hlfir_character_kind(type), .high = known);
    Value *result = emit_temporary(builder, &layout);
    if (op_is(op, OP_HLFIR_CONCAT))
        emit_concatenation(expander, builder, result, op_operands(op, SLOT_strings));
    else
        emit_assignment(expander, builder, result, op->operands[0].value);

    if (op_is(op, OP_HLFIR_CHAR_TRIM))
        result = emit_trimmed(expander, builder, result, layout.length);
    for (uint32_t i = 1; op_is(op, OP_HLFIR_CHAR_EXTREMUM) && i < op->operand_count; i++) {
        bool is_max = op_attr_value(op, SLOT_predicate) == HLFIR_EXTREMUM_MAX;
        Value *other = op->operands[i].value;
        Value *is_beyond = emit_string_comparison(
            builder, is_max ? ARITH_CMPI_PREDICATE_SGT : ARITH_CMPI_PREDICATE_SLT, other, result);
        Guard beyond = guard_begin(builder, is_beyond, NO_VALUES);
        emit_assignment(expander, builder, result, other);
        guard_end(builder, beyond, NO_VALUES);
    }
    return emit_borrow(builder, result, type);
}
