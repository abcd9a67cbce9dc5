/* On one thread a reduction needs no second variable. The original's value is put aside, the
 * variable starts from the identity, and the two are combined at the end. So it does not matter
 * whether the body names the clause's copy or, as flang's often does, the original.
 *
 * With no operator the value is only put back, which makes the variable private. */
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/section.h"
#include "core/pass/lower/lowering.h"

static int64_t operator_of(const Cleanup *cleanup)
{
    return op_is(cleanup->entry, OP_ACC_REDUCTION)
               ? op_attr_value(cleanup->recipe, SLOT_reductionOperator)
               : ACC_OPERATOR_NONE;
}

/* Returns the value that the element had. */
static Value *set_aside(Builder *builder, const Cleanup *cleanup, Value *address)
{
    Value *original = emit_load(builder, address, cleanup->variable.element);
    emit_store(builder, emit_identity(builder, operator_of(cleanup), original), address);
    return original;
}

static void bring_back(Builder *builder, const Cleanup *cleanup, Value *address, Value *original)
{
    Value *partial = emit_load(builder, address, original->type);
    emit_store(builder, emit_combine(builder, operator_of(cleanup), original, partial), address);
}

static Value *emit_base(Builder *builder, const Variable *variable)
{
    return variable->resizable ? emit_load(builder, variable->value, variable->value->type->type)
                               : variable->value;
}

static Value *emit_count(Builder *builder, const ClauseSection *section, uint32_t i)
{
    Value *count = emit_offset(
        builder, emit_binary(builder, OP_ARITH_SUBI, section->last[i], section->first[i]), 1);
    return emit_binary(builder, OP_ARITH_MAXSI, count, emit_index(builder, 0));
}

/* Enters loops over the section. Returns the element's address, and sets its place in `buffer`. */
static Value *enter_elements(Builder *builder, const ClauseSection *section, Value *buffer,
                             Value **saved)
{
    Value *counts[MAX_RANK], *indices[MAX_RANK];
    for (uint32_t i = 0; i + 1 < section->rank; i++)
        counts[i] = emit_count(builder, section, i);
    enter_section_loops(builder, section, indices);
    Value *place = section->rank ? NULL : emit_index(builder, 0);
    for (uint32_t i = section->rank; i--;) {
        Value *offset = emit_binary(builder, OP_ARITH_SUBI, indices[i], section->first[i]);
        place = place ? emit_binary(builder, OP_ARITH_ADDI,
                                    emit_binary(builder, OP_ARITH_MULI, place, counts[i]), offset)
                      : offset;
    }
    *saved = emit_element_address(builder, &(ClauseSection){.element = section->element, .rank = 1},
                                  buffer, &place);
    return emit_element_address(builder, section, section->base, indices);
}

static void end_scalar(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    (void)lowering;
    bring_back(builder, cleanup, cleanup->variable.value, cleanup->copy);
}

static void end_elements(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    (void)lowering;
    const Variable *variable = &cleanup->variable;
    bool guarded = variable->optional || variable->resizable;
    Guard guard = guard_begin(builder, guarded ? emit_is_allocated(builder, cleanup->memory) : NULL,
                              NO_VALUES);
    ClauseSection section = emit_section(builder, variable, emit_base(builder, variable),
                                         op_operands(cleanup->entry, SLOT_bounds));
    Builder inner = *builder;
    Value *saved, *address = enter_elements(&inner, &section, cleanup->memory, &saved);
    if (operator_of(cleanup))
        bring_back(&inner, cleanup, address, emit_load(&inner, saved, section.element));
    else
        emit_copy(&inner, saved, address);
    if (!fits_on_stack(variable))
        emit_free(builder, cleanup->memory);
    guard_end(builder, guard, NO_VALUES);
}

static Value *emit_buffer(Lowering *lowering, Builder *builder, const Variable *variable,
                          const ClauseSection *section, Type *flat)
{
    if (fits_on_stack(variable)) {
        Value *slot = emit_stack_slot(builder, variable->stored);
        hoist_stack_slot(lowering, slot->def);
        return slot;
    }
    Value *count = emit_index(builder, 1);
    for (uint32_t i = 0; i < section->rank; i++)
        count = emit_binary(builder, OP_ARITH_MULI, emit_count(builder, section, i), count);
    return emit_allocate(builder, flat, VALUES(count));
}

void begin_snapshot(Lowering *lowering, Builder *builder, Cleanup *cleanup)
{
    Context *context = lowering->context;
    const Variable *variable = &cleanup->variable;
    if (operator_of(cleanup) && !variable->array && !variable->boxed && !variable->optional) {
        cleanup->copy = set_aside(builder, cleanup, variable->value);
        cleanup->run = end_scalar;
        return;
    }
    Type *flat = INTERN(context, .kind = KIND_FIR_ARRAY, .type = variable->element,
                        .ints = (int64_t[]){DYNAMIC_SIZE}, .int_count = 1);
    Type *pointer = fir_wrap(context, KIND_FIR_REF, flat);
    Value *null = variable->optional || variable->resizable
                      ? build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, pointer)
                      : NULL;

    Guard present = guard_begin(builder, emit_is_present(builder, variable), VALUES(null));
    Value *base = emit_base(builder, variable);
    Guard allocated = guard_begin(
        builder,
        variable->resizable ? emit_is_allocated(builder, emit_box_address(builder, base)) : NULL,
        VALUES(null));
    ClauseSection section =
        emit_section(builder, variable, base, op_operands(cleanup->entry, SLOT_bounds));
    cleanup->memory =
        emit_convert(builder, emit_buffer(lowering, builder, variable, &section, flat), pointer);
    Builder inner = *builder;
    Value *saved, *address = enter_elements(&inner, &section, cleanup->memory, &saved);
    if (operator_of(cleanup))
        emit_store(&inner, set_aside(&inner, cleanup, address), saved);
    else
        emit_copy(&inner, address, saved);
    guard_end(builder, allocated, (Values){&cleanup->memory, 1});
    guard_end(builder, present, (Values){&cleanup->memory, 1});
    cleanup->run = end_elements;
}
