/* Code that takes an array whole cannot choose between a private section's copy and the original
 * for each element. So the copy gets the other elements too when a gang or an iteration begins, and
 * those that have changed go back when it ends. No other may rely on seeing them sooner. */
#include "core/device/outline/outline.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/section.h"
#include "core/pass/query/sizes.h"

enum {
    WORD_BYTES = 4 /* which divides the size and the alignment of every wider element */
};

typedef struct Mirror {
    ClauseSection present, own; /* of the original: what the device has, and what is private */
    Value *copy;
    Value *earlier; /* the other elements as they were, in a row */
} Mirror;

typedef struct Element {
    Value *original, *copy, *earlier;
} Element;

/* Moves the builder to code that runs for each element outside the private section. */
static Element enter_neighbours(Builder *builder, const Mirror *mirror)
{
    const ClauseSection *own = &mirror->own;
    Value *indices[MAX_RANK], *place = emit_index(builder, 0);
    Value *is_outside = emit_int(builder, builder->context->types[TYPE_I1], false);
    enter_section_loops(builder, &mirror->present, indices);
    for (uint32_t i = own->rank; i--;) {
        Value *below = emit_compare(builder, ARITH_CMPI_PREDICATE_SLT, indices[i], own->first[i]);
        Value *above = emit_compare(builder, ARITH_CMPI_PREDICATE_SGT, indices[i], own->last[i]);
        is_outside = emit_binary(builder, OP_ARITH_ORI, is_outside,
                                 emit_binary(builder, OP_ARITH_ORI, below, above));
        place = emit_binary(builder, OP_ARITH_MULI, place, own->extents[i]);
        place = emit_binary(builder, OP_ARITH_ADDI, place, indices[i]);
    }
    Builder inside = *builder;
    Guard guard = guard_begin(&inside, is_outside, NO_VALUES);
    guard_end(&inside, guard, NO_VALUES);
    *builder = builder_before(builder->context, op_region(guard.op, 0)->first->last);
    Element element = {.original = emit_element_address(builder, own, own->base, indices)};
    element.copy = emit_element_address(builder, own, mirror->copy, indices);
    element.earlier = emit_element_address(
        builder, &(ClauseSection){.element = own->element, .rank = 1}, mirror->earlier, &place);
    return element;
}

static Value *emit_word_address(Builder *builder, Value *element, Type *word, int64_t index)
{
    Context *context = builder->context;
    Type *words = INTERN(context, .kind = KIND_FIR_ARRAY, .type = word,
                         .ints = (int64_t[]){DYNAMIC_SIZE}, .int_count = 1);
    Value *base = emit_convert(builder, element, fir_wrap(context, KIND_FIR_REF, words));
    Value *at = emit_index(builder, index);
    return emit_element_address(builder, &(ClauseSection){.element = word, .rank = 1}, base, &at);
}

/* By their bits, since a NaN differs from itself. Another iteration may have changed the others. */
static void return_changes(Builder builder, const Mirror *mirror)
{
    Element element = enter_neighbours(&builder, mirror);
    int64_t bytes = storage_bytes(mirror->own.element, MOST_STACK_BYTES);
    int64_t step = bytes < WORD_BYTES ? bytes : WORD_BYTES;
    Type *word = type_integer(builder.context, 8 * step, SIGNLESS);
    Value *differs = emit_int(&builder, builder.context->types[TYPE_I1], false);
    for (int64_t i = 0; i < bytes / step; i++) {
        Value *now = emit_load(&builder, emit_word_address(&builder, element.copy, word, i), word);
        Value *then =
            emit_load(&builder, emit_word_address(&builder, element.earlier, word, i), word);
        differs = emit_binary(&builder, OP_ARITH_ORI, differs,
                              emit_compare(&builder, ARITH_CMPI_PREDICATE_NE, now, then));
    }
    Guard guard = guard_begin(&builder, differs, NO_VALUES);
    emit_store(&builder, emit_load(&builder, element.copy, mirror->own.element), element.original);
    guard_end(&builder, guard, NO_VALUES);
}

static Value *emit_row(Builder *builder, const Variable *variable, const ClauseSection *section)
{
    Context *context = builder->context;
    Type *row = INTERN(context, .kind = KIND_FIR_ARRAY, .type = section->element,
                       .ints = (int64_t[]){DYNAMIC_SIZE}, .int_count = 1);
    if (!fir_has_dynamic_shape(variable->array))
        return emit_convert(builder, emit_stack_slot(builder, variable->array),
                            fir_wrap(context, KIND_FIR_REF, row));
    Value *count = emit_index(builder, 1);
    for (uint32_t i = 0; i < section->rank; i++)
        count = emit_binary(builder, OP_ARITH_MULI, count, section->extents[i]);
    return emit_allocate(builder, row, VALUES(count));
}

static Value *emit_base(Builder *builder, const Variable *variable, Value *value)
{
    return variable->resizable ? emit_load(builder, value, value->type->type) : value;
}

void mirror_neighbours(Context *context, Op *construct, Op *entry, Value *original, Uses present)
{
    Region *body = op_region(construct, 0);
    Builder builder = builder_at_start(context, body->first, entry);
    Variable variable;
    variable_of(entry->operands[0].value, &variable);
    Value *base = emit_base(&builder, &variable, original);
    Mirror mirror = {.present = emit_section(&builder, &variable, base, present)};
    mirror.own = emit_section(&builder, &variable, base, op_operands(entry, SLOT_bounds));
    mirror.copy = emit_base(&builder, &variable, op_result(entry, 0));
    mirror.earlier = emit_row(&builder, &variable, &mirror.own);

    Element element = enter_neighbours(&builder, &mirror);
    Value *value = emit_load(&builder, element.original, variable.element);
    emit_store(&builder, value, element.copy);
    emit_store(&builder, value, element.earlier);
    FOR_EACH_BLOCK (block, body) {
        if (!op_is(block->last, OP_ACC_YIELD))
            continue;
        builder = builder_before(context, block->last);
        return_changes(builder, &mirror);
        if (fir_has_dynamic_shape(variable.array))
            emit_free(&builder, mirror.earlier);
    }
}
