/* A private section of an array whose other elements are shared. The construct works on the array
 * itself, and the section's values are put back afterwards: see snapshot.c.
 *
 * Other threads must not see that. So once the host has any, the construct gets a copy of the whole
 * array, and at its end the original gets the elements that have changed. Where the code could tell
 * such a copy from the original, or would make one in each trip of a loop, threads take turns. */
#include "core/memory/place.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/section.h"
#include "core/pass/emit/slot.h"
#include "core/pass/lower/lowering.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    WORKING,  /* the copy that the construct gets */
    BASELINE, /* one that tells what it has changed */
    COPY_COUNT,
};

typedef struct Sharing {
    Value *has_threads, *has_locked;
    Variable original;
    Cleanup copies[COPY_COUNT];
    Cleanup snapshot;
} Sharing;

static bool can_work_on_copy(Context *context, const Variable *variable, const Op *construct)
{
    Type *part =
        variable->element->kind == KIND_COMPLEX_TYPE ? variable->element->type : variable->element;
    bool has_padding = part->kind == KIND_FLOAT_TYPE && type_bit_width(part) == 80;
    if (!variable->declare || variable->optional || !is_fortran_scalar(part) || has_padding ||
        section_obstacle(variable, (Uses){0}) || address_is_target(context, variable->value) ||
        !variable_has_known_size(variable->value))
        return false;
    for (const Op *outer = op_parent(construct); outer; outer = op_parent(outer))
        if (op_is(outer, OP_ACC_LOOP))
            return false;
    bool is_reachable = place_of(context, variable->value).is_reachable;
    FOR_EACH_NESTED_OP (op, construct)
        if (op_has(op, TRAIT_ACC_ATOMIC) || (is_reachable && op_is_call(op)))
            return false;
    return true;
}

/* Returns the storage that the construct is to use. */
static Value *emit_copies(Lowering *lowering, Builder *builder, Sharing *sharing)
{
    const Variable *variable = &sharing->original;
    Value *original = variable->declare->operands[0].value;
    Value *null = build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES,
                              fir_wrap(lowering->context, KIND_FIR_HEAP, variable->stored));
    Value *results[2 * COPY_COUNT] = {original, null, original, null};
    Guard guard = guard_begin(builder, sharing->has_threads, (Values){results, COUNT_OF(results)});
    for (size_t i = 0; i < COPY_COUNT; i++) {
        /* The second is made from the first, since other threads may be writing. */
        Cleanup *copy = &sharing->copies[i];
        variable_of(i ? op_result(emit_redeclaration(builder, variable->declare, results[0],
                                                     &(Map){.arena = lowering->scratch}),
                                  0)
                      : variable->value,
                    &copy->variable);
        results[2 * i] = emit_fortran_copy(lowering, builder, copy, true);
        results[2 * i + 1] = copy->memory ? copy->memory : null;
    }
    guard_end(builder, guard, (Values){results, COUNT_OF(results)});
    for (size_t i = 0; i < COPY_COUNT; i++) {
        sharing->copies[i].copy = results[2 * i];
        sharing->copies[i].memory = results[2 * i + 1];
    }
    return results[0];
}

static Value *emit_array(Builder *builder, const Variable *variable, Value *value)
{
    return variable->resizable ? emit_load(builder, value, value->type->type) : value;
}

static void emit_merge(Lowering *lowering, Builder builder, const Sharing *sharing)
{
    Context *context = lowering->context;
    const Variable *variable = &sharing->original;
    Value *original = emit_array(&builder, variable, variable->value), *copies[COPY_COUNT];
    for (size_t i = 0; i < COPY_COUNT; i++)
        copies[i] = emit_array(
            &builder, variable,
            op_result(emit_redeclaration(&builder, variable->declare, sharing->copies[i].copy,
                                         &(Map){.arena = lowering->scratch}),
                      0));
    Guard allocated = guard_begin(
        &builder,
        variable->resizable ? emit_is_allocated(&builder, emit_box_address(&builder, original))
                            : NULL,
        NO_VALUES);
    ClauseSection section = emit_section(&builder, variable, original, (Uses){0});
    Builder inner = builder;
    Value *indices[MAX_RANK];
    enter_section_loops(&inner, &section, indices);
    Value *now = emit_element_address(&inner, &section, copies[WORKING], indices);
    Value *before = emit_element_address(&inner, &section, copies[BASELINE], indices);
    Value *operands[] = {emit_convert(&inner, now, llvm_pointer(context)), NULL, NULL};
    operands[1] = emit_convert(&inner, before, llvm_pointer(context));
    operands[2] =
        emit_int(&inner, context->types[TYPE_I64], storage_bytes(section.element, INT32_MAX));
    Value *order =
        emit_call(&inner, STR("memcmp"), (Values){operands, 3}, context->types[TYPE_I32]);
    Guard changed = guard_begin(
        &inner,
        emit_compare(&inner, ARITH_CMPI_PREDICATE_NE, order, emit_int(&inner, order->type, 0)),
        NO_VALUES);
    emit_copy(&inner, now, emit_element_address(&inner, &section, original, indices));
    guard_end(&inner, changed, NO_VALUES);
    guard_end(&builder, allocated, NO_VALUES);
}

static void end_sharing(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    const Sharing *sharing = cleanup->state;
    sharing->snapshot.run(lowering, builder, &sharing->snapshot);
    if (sharing->has_locked) {
        emit_unlock(builder, sharing->has_locked);
        return;
    }
    Guard guard = guard_begin(builder, sharing->has_threads, NO_VALUES);
    emit_merge(lowering, *builder, sharing);
    for (size_t i = 0; i < COPY_COUNT; i++)
        if (sharing->copies[i].run)
            sharing->copies[i].run(lowering, builder, &sharing->copies[i]);
    guard_end(builder, guard, NO_VALUES);
}

Value *share_around_section(Lowering *lowering, Builder *builder, Op *construct, Cleanup *cleanup)
{
    Value *variable = current_copy(lowering, acc_entry_var(cleanup->entry));
    Value *has_threads = emit_has_threads(lowering, construct);
    variable_of(variable, &cleanup->variable);
    if (!has_threads) {
        begin_snapshot(lowering, builder, cleanup);
        return variable;
    }
    Sharing *sharing = NEW(lowering->scratch, Sharing);
    *sharing =
        (Sharing){.has_threads = has_threads, .original = cleanup->variable, .snapshot = *cleanup};
    if (can_work_on_copy(lowering->context, &cleanup->variable, construct)) {
        Op *declare = bind_fortran_copy(lowering, builder, &cleanup->variable,
                                        emit_copies(lowering, builder, sharing));
        variable = op_result(declare, (uint32_t)(variable - variable->def->results));
        variable_of(variable, &sharing->snapshot.variable);
    } else {
        sharing->has_locked = emit_lock(builder, has_threads);
    }
    begin_snapshot(lowering, builder, &sharing->snapshot);
    cleanup->state = sharing;
    cleanup->run = end_sharing;
    return variable;
}
