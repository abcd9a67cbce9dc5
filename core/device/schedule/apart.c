/* An address that is linear in the loop's variables is known from its values at the first iteration
 * and at the end of each range. What is read must lie beside all that is written, or be the very
 * element that its iteration writes. */
#include "core/device/schedule/apart.h"

#include "core/pass/emit/fir.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_ADDRESS_OPS = 256
};

typedef struct Footprint {
    Value *corners[1 + MAX_RANK];
    Value *start, *end;
} Footprint;

static bool is_linear(const Op *loop, const Value *value, int *budget)
{
    const Op *op = value->def;
    if (!op || !op_contains(loop, op))
        return op || value_block(value)->region->op == loop ||
               !op_contains(loop, value_block(value)->region->op);
    bool widens = (op_is(op, OP_FIR_CONVERT) || op_is(op, OP_ARITH_INDEX_CAST)) &&
                  type_bit_width(value->type) == 64 && value->type->kind != KIND_FLOAT_TYPE;
    if (--*budget < 0 ||
        !(widens || op_has(op, TRAIT_CONSTANT) || op_is(op, OP_ARITH_ADDI) ||
          op_is(op, OP_ARITH_SUBI) || op_is(op, OP_FIR_BOX_DIMS) || op_is(op, OP_HLFIR_DESIGNATE)))
        return false;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!is_linear(loop, use->value, budget))
            return false;
    return true;
}

static Value *emit_outside(Builder *builder, const Op *loop, Map *copies, Value *value)
{
    if (!map_get(copies, value) && value->def && op_contains(loop, value->def)) {
        FOR_EACH_OPERAND (use, op_all_operands(value->def))
            emit_outside(builder, loop, copies, use->value);
        build_clone(builder, value->def, copies);
    }
    return value_copy(copies, value);
}

static Footprint emit_footprint(Builder *builder, Arena *arena, const Op *loop, Value *address)
{
    const Block *body = op_region(loop, 0)->first;
    Type *word = builder->context->types[TYPE_I64];
    Value *zero = emit_int(builder, word, 0);
    Footprint footprint = {0};
    for (uint32_t corner = 0; corner <= body->args.count; corner++) {
        Map copies = {.arena = arena};
        for (uint32_t i = 0; i < body->args.count; i++)
            map_put(&copies, block_arg(body, i),
                    i + 1 == corner ? loop_range(loop, i).upper : loop_range(loop, i).lower);
        Value *at = footprint.corners[corner] =
            emit_convert(builder, emit_outside(builder, loop, &copies, address), word);
        if (!corner) {
            footprint.start = at;
            footprint.end = emit_offset(builder, at, storage_bytes(address->type->type, INT32_MAX));
            continue;
        }
        Value *reach = emit_binary(builder, OP_ARITH_SUBI, at, footprint.corners[0]);
        footprint.start = emit_binary(builder, OP_ARITH_ADDI, footprint.start,
                                      emit_binary(builder, OP_ARITH_MINSI, reach, zero));
        footprint.end = emit_binary(builder, OP_ARITH_ADDI, footprint.end,
                                    emit_binary(builder, OP_ARITH_MAXSI, reach, zero));
    }
    return footprint;
}

static Value *emit_agree(Builder *builder, const Footprint *a, const Footprint *b)
{
    Value *same = emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, a->end, b->end);
    for (uint32_t i = 0; i < COUNT_OF(a->corners) && a->corners[i]; i++)
        same = emit_binary(
            builder, OP_ARITH_ANDI, same,
            emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, a->corners[i], b->corners[i]));
    Value *below = emit_compare(builder, ARITH_CMPI_PREDICATE_ULE, a->end, b->start);
    Value *above = emit_compare(builder, ARITH_CMPI_PREDICATE_ULE, b->end, a->start);
    return emit_binary(builder, OP_ARITH_ORI, same,
                       emit_binary(builder, OP_ARITH_ORI, below, above));
}

static bool has_footprint(const Op *loop, const Access *access)
{
    return access->address && is_scalar_address(access->address->type) && !op_is_call(access->op) &&
           is_linear(loop, access->address, &(int){MOST_ADDRESS_OPS});
}

Value *emit_are_apart(Analysis *analysis, Op *loop)
{
    Effects effects = effects_of(analysis, loop, false);
    const Access *write = NULL;
    VEC_FOR_EACH (access, &effects.accesses) {
        if (access->writes && write)
            return NULL;
        write = access->writes ? access : write;
    }
    if (!write || !has_footprint(loop, write))
        return NULL;
    Builder builder = builder_before(analysis->context, loop);
    Footprint written = emit_footprint(&builder, analysis->arena, loop, write->address);
    Value *apart = emit_int(&builder, analysis->context->types[TYPE_I1], 1);
    VEC_FOR_EACH (access, &effects.accesses) {
        if (access == write || !places_may_overlap(&access->place, &write->place))
            continue;
        if (!has_footprint(loop, access))
            return NULL;
        Footprint read = emit_footprint(&builder, analysis->arena, loop, access->address);
        apart = emit_binary(&builder, OP_ARITH_ANDI, apart, emit_agree(&builder, &written, &read));
    }
    return apart;
}
