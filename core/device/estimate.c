#include "core/device/estimate.h"

#include "core/device/parts.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/fortran.h"

enum {
    MOST_ESTIMATE_STEPS = 64
};

/* The host's variable that an unchanged one in the construct stands for, or NULL. */
static Value *host_version(Estimate *estimate, Value *value)
{
    const Type *type = value->type;
    for (int step = 0;
         step < MAX_STORAGE_STEPS && value->def && op_contains(estimate->construct, value->def);
         step++) {
        if (!op_is_declare(value->def) && !op_is(value->def, OP_FIR_BOX_ADDR))
            return NULL;
        value = value->def->operands[0].value;
    }
    Variable variable;
    const Op *entry = value->def;
    if (!entry)
        return NULL;
    /* A launch on the cores needs no clause. */
    Value *host = op_has(entry, TRAIT_ACC_ENTRY) ? acc_entry_var(entry)
                  : op_is_declare(entry)         ? value
                                                 : NULL;
    if (!host || op_is(entry, OP_ACC_DEVICEPTR) || op_has(host->def, TRAIT_ACC_ENTRY) ||
        host->type != type || (variable_of(value, &variable) && variable.optional))
        return NULL;
    bool is_scalar = is_passed_by_value(value);
    if (is_scalar && (op_is(entry, OP_ACC_PRIVATE) || op_is(entry, OP_ACC_REDUCTION) ||
                      effects_may_change(estimate->builder->context, estimate->effects, value)))
        return NULL;
    return is_scalar || type->kind == KIND_MEMREF_TYPE || variable.boxed ? host : NULL;
}

static bool is_harmless(const Op *op)
{
    return op_is(op, OP_FIR_LOAD) || op_is(op, OP_FIR_BOX_DIMS) || op_is(op, OP_MEMREF_DIM) ||
           (op_is(op, OP_MEMREF_LOAD) && op->operand_count == 1) || op_is(op, OP_FIR_CONVERT) ||
           op_is(op, OP_FIR_NO_REASSOC) || op_is(op, OP_HLFIR_NO_REASSOC) ||
           (op_in_dialect(op, DIALECT_ARITH) && op_has(op, TRAIT_PURE));
}

static Value *evaluate(Estimate *estimate, Value *value)
{
    Op *op = value->def;
    if (map_get(&estimate->copies, value))
        return map_get(&estimate->copies, value);
    if (is_address_type(value->type) && !op_is(op, OP_FIR_LOAD)) {
        Value *host = host_version(estimate, value);
        map_put(&estimate->copies, value, host);
        return host;
    }
    if (!op_contains(estimate->construct, op ? op : value_block(value)->region->op) &&
        value_block(value)->region->op != estimate->construct)
        return is_address_type(value->type) ? NULL : value;
    if (!op)
        return NULL;
    int64_t divisor;
    bool divides_safely = (op_is(op, OP_ARITH_DIVSI) || op_is(op, OP_ARITH_DIVUI)) &&
                          constant_int(op->operands[1].value, &divisor) && divisor > 0;
    if (--estimate->steps_left < 0 || !(divides_safely || is_harmless(op)))
        return NULL;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!evaluate(estimate, use->value))
            return NULL;
    build_clone(estimate->builder, op, &estimate->copies);
    return map_get(&estimate->copies, value);
}

Value *estimate_trips(Estimate *estimate, const Op *loop)
{
    Builder *builder = estimate->builder;
    Value *trips = emit_int(builder, builder->context->types[TYPE_I64], 1);
    for (uint32_t i = 0; i < loop_own_dimensions(loop); i++) {
        Range range = loop_range(loop, i);
        int64_t step;
        estimate->steps_left = MOST_ESTIMATE_STEPS;
        if (!(range.lower = evaluate(estimate, range.lower)) ||
            !(range.upper = evaluate(estimate, range.upper)) ||
            !(range.step = evaluate(estimate, range.step)))
            return NULL;
        if (!constant_int(range.step, &step)) {
            Value *one = emit_int(builder, range.step->type, 1);
            Value *is_zero = emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, range.step,
                                          emit_int(builder, one->type, 0));
            range.step = emit_select(builder, is_zero, one, range.step);
        }
        Value *count =
            emit_int_cast(builder, emit_trip_count(builder, range), trips->type, UNSIGNED);
        trips = emit_binary(builder, OP_ARITH_MULI, count, trips);
    }
    return trips;
}
