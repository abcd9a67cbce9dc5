/* Private copies of Fortran variables, made from their types. A copy has the original's bounds, is
 * absent or unallocated if the original is, and for a section covers the whole array, so that the
 * body's subscripts hold. */
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/section.h"
#include "core/pass/emit/slot.h"
#include "core/pass/lower/lowering.h"

static Value *allocate_like(Builder *builder, const Variable *variable,
                            const ClauseSection *section)
{
    Value *sizes[MAX_RANK];
    uint32_t count = 0;
    for (uint32_t i = 0; i < section->rank; i++)
        if (variable->array->ints[i] == DYNAMIC_SIZE)
            sizes[count++] = section->extents[i];
    return emit_allocate(builder, variable->stored, (Values){sizes, count});
}

static Value *describe_like(Builder *builder, const Variable *variable,
                            const ClauseSection *section, Value *memory)
{
    Context *context = builder->context;
    Type *box = section->base->type;
    Type *address = box->type == variable->stored
                        ? fir_wrap(context, KIND_FIR_REF, variable->stored)
                        : box->type;
    Value *operands[2] = {emit_convert(builder, memory, address)}, *pairs[2 * MAX_RANK];
    for (size_t i = 0; i < section->rank; i++) {
        pairs[2 * i] = section->lower_bounds[i];
        pairs[2 * i + 1] = section->extents[i];
    }
    if (section->rank)
        operands[1] =
            build_value(builder, OP_FIR_SHAPE_SHIFT, (Values){pairs, 2 * section->rank},
                        INTERN(context, .kind = KIND_FIR_SHAPESHIFT, .value = section->rank));
    return build_value(builder, OP_FIR_EMBOX, (Values){operands, section->rank ? 2 : 1}, box);
}

static void copy_elements(Builder builder, const ClauseSection *section, Value *target)
{
    Value *indices[MAX_RANK];
    enter_section_loops(&builder, section, indices);
    Value *source = emit_element_address(&builder, section, section->base, indices);
    emit_copy(&builder, source, emit_element_address(&builder, section, target, indices));
}

/* Returns a value like `base`, and sets the cleanup's memory if that needs freeing. */
static Value *copy_storage(Lowering *lowering, Builder *builder, Cleanup *cleanup, Value *base,
                           bool initialize)
{
    const Variable *variable = &cleanup->variable;
    Uses bounds = cleanup->entry ? op_operands(cleanup->entry, SLOT_bounds) : (Uses){0};
    ClauseSection section = emit_section(builder, variable, base, bounds);
    Value *memory;
    if (fits_on_stack(variable)) {
        memory = emit_stack_slot(builder, variable->stored);
        hoist_stack_slot(lowering, memory->def);
    } else {
        memory = cleanup->memory = allocate_like(builder, variable, &section);
    }
    memory = emit_storage_for(builder, memory, variable->value);
    Value *copy = variable->boxed ? describe_like(builder, variable, &section, memory)
                                  : emit_convert(builder, memory, base->type);
    if (initialize)
        copy_elements(*builder, &section, copy);
    return copy;
}

static Value *emit_null(Builder *builder, const Variable *variable)
{
    return build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES,
                       fir_wrap(builder->context, KIND_FIR_HEAP, variable->stored));
}

static Value *copy_resizable(Lowering *lowering, Builder *builder, Cleanup *cleanup,
                             bool initialize)
{
    const Variable *variable = &cleanup->variable;
    Value *box = emit_load(builder, variable->value, variable->value->type->type);
    Value *slot = emit_stack_slot(builder, box->type);
    hoist_stack_slot(lowering, slot->def);
    emit_store(builder, box, slot);

    Value *allocated = emit_is_allocated(builder, emit_box_address(builder, box));
    Guard guard = guard_begin(builder, allocated, VALUES(emit_null(builder, variable)));
    emit_store(builder, copy_storage(lowering, builder, cleanup, box, initialize), slot);
    guard_end(builder, guard, (Values){&cleanup->memory, 1});
    return slot;
}

/* The body may reallocate an allocatable, so what it holds at the end is freed. It may point a
 * pointer elsewhere, so there it is the memory made for it. */
static void free_copy(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    (void)lowering;
    const Variable *variable = &cleanup->variable;
    if (!variable->resizable || variable->is_pointer) {
        emit_free(builder, cleanup->memory);
        return;
    }
    Guard guard = guard_begin(builder, emit_is_present(builder, variable), NO_VALUES);
    emit_free(builder, emit_box_address(
                           builder, emit_load(builder, cleanup->copy, cleanup->copy->type->type)));
    guard_end(builder, guard, NO_VALUES);
}

Value *emit_fortran_copy(Lowering *lowering, Builder *builder, Cleanup *cleanup, bool initialize)
{
    const Variable *variable = &cleanup->variable;
    Type *type =
        variable->declare ? variable->declare->operands[0].value->type : variable->value->type;
    uint32_t count = fits_on_stack(variable) ? 1 : 2;
    Value *results[2] = {0};
    if (variable->optional) {
        results[0] = build_value(builder, OP_FIR_ABSENT, NO_VALUES, type);
        results[1] = count > 1 ? emit_null(builder, variable) : NULL;
    }
    Guard guard =
        guard_begin(builder, emit_is_present(builder, variable), (Values){results, count});
    Value *copy = variable->resizable
                      ? copy_resizable(lowering, builder, cleanup, initialize)
                      : copy_storage(lowering, builder, cleanup, variable->value, initialize);
    results[0] = emit_storage_as(builder, copy, type);
    results[1] = cleanup->memory;
    guard_end(builder, guard, (Values){results, count});

    cleanup->memory = results[1];
    cleanup->run = cleanup->memory ? free_copy : NULL;
    return cleanup->copy = results[0];
}

Op *bind_fortran_copy(Lowering *lowering, Builder *builder, const Variable *variable,
                      Value *storage)
{
    Op *original = variable->declare;
    Op *declare =
        emit_redeclaration(builder, original, storage, &(Map){.arena = lowering->scratch});
    for (uint32_t i = 0; i < declare->result_count; i++)
        bind_copy(lowering, op_result(original, i), op_result(declare, i));
    return declare;
}
