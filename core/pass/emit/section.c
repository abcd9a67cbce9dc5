#include "core/pass/emit/section.h"

#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

const char *section_obstacle(const Variable *variable, Uses bounds)
{
    const Type *array = variable->array, *element = variable->element;
    uint32_t rank = array ? array->int_count : 0;
    if (variable->polymorphic || element->kind == KIND_NONE_TYPE)
        return "its type is known only at run time";
    if (array && (fir_is_assumed_rank(array) || rank > MAX_RANK))
        return "its rank is known only at run time";
    if (element->kind == KIND_FIR_CHAR && fir_string_length(element) == DYNAMIC_SIZE)
        return "its length is known only at run time";
    FOR_EACH_OPERAND (bound, bounds) {
        if (!op_is(bound->value->def, OP_ACC_BOUNDS))
            return "its bounds do not come from acc.bounds";
        FOR_EACH_OPERAND (limit, op_all_operands(bound->value->def))
            if (!has_no_sign(limit->value->type))
                return "its bounds are not signless integers";
    }
    for (uint32_t i = 0; i < rank && !variable->boxed; i++)
        if (array->ints[i] == DYNAMIC_SIZE && (i + 1 < rank || bounds.count != rank))
            return "its size is not known";
    return NULL;
}

static void describe_dimension(Builder *builder, ClauseSection *section, const Variable *variable,
                               uint32_t i)
{
    int64_t size = variable->array->ints[i];
    section->extents[i] = emit_index(builder, size == DYNAMIC_SIZE ? -1 : size);
    if (!variable->boxed)
        return;
    Op *dims = emit_box_dimension(builder, section->base, i);
    section->lower_bounds[i] = op_result(dims, 0);
    section->extents[i] = size == DYNAMIC_SIZE ? op_result(dims, 1) : section->extents[i];
}

static void narrow_dimension(Builder *builder, ClauseSection *section, uint32_t i, const Op *bounds)
{
    Value *lower = op_operand(bounds, SLOT_lowerbound),
          *upper = op_operand(bounds, SLOT_upperbound);
    section->first[i] = lower ? emit_to_index(builder, lower) : emit_index(builder, 0);
    if (upper) {
        section->last[i] = emit_to_index(builder, upper);
    } else {
        Value *extent = emit_to_index(builder, op_operand(bounds, SLOT_extent));
        section->last[i] = emit_offset(
            builder, emit_binary(builder, OP_ARITH_ADDI, section->first[i], extent), -1);
    }
}

ClauseSection emit_section(Builder *builder, const Variable *variable, Value *base, Uses bounds)
{
    ClauseSection section = {.base = base,
                             .element = variable->element,
                             .rank = variable->array ? variable->array->int_count : 0};
    for (uint32_t i = 0; i < section.rank; i++) {
        describe_dimension(builder, &section, variable, i);
        if (bounds.count != section.rank) {
            section.first[i] = emit_index(builder, 0);
            section.last[i] = emit_offset(builder, section.extents[i], -1);
            continue;
        }
        narrow_dimension(builder, &section, i, bounds.items[i].value->def);
        /* An assumed-size array has the extent -1, and is as long as its section says. */
        if (i + 1 == section.rank && variable->array->ints[i] == DYNAMIC_SIZE) {
            Value *assumed = emit_compare(builder, ARITH_CMPI_PREDICATE_SLT, section.extents[i],
                                          emit_index(builder, 0));
            section.extents[i] = emit_select(
                builder, assumed, emit_offset(builder, section.last[i], 1), section.extents[i]);
        }
    }
    return section;
}

void enter_section_loops(Builder *builder, const ClauseSection *section, Value *indices[MAX_RANK])
{
    for (uint32_t i = section->rank; i--;)
        indices[i] = enter_do_loop(builder, section->first[i], section->last[i]);
}

Value *emit_element_address(Builder *builder, const ClauseSection *section, Value *base,
                            Value *const *indices)
{
    if (!section->rank)
        return base->type->kind == KIND_FIR_BOX ? emit_box_address(builder, base) : base;
    Value *operands[MAX_RANK + 1] = {base};
    memcpy(operands + 1, indices, section->rank * sizeof(Value *));
    Value *address =
        build_value(builder, OP_FIR_COORDINATE_OF, (Values){operands, section->rank + 1},
                    fir_wrap(builder->context, KIND_FIR_REF, section->element));
    op_set_attr(address->def, SLOT_baseType, base->type);
    return address;
}

Value *emit_is_present(Builder *builder, const Variable *variable)
{
    if (!variable->optional)
        return NULL;
    return build_value(builder, OP_FIR_IS_PRESENT, VALUES(variable->value),
                       builder->context->types[TYPE_I1]);
}

void for_element_pairs(Builder *builder, const Variable *variable, Uses bounds, Value *copy,
                       ElementPairStep *step, void *user)
{
    Value *original = variable->value;
    Guard present = guard_begin(builder, emit_is_present(builder, variable), NO_VALUES);
    Value *is_allocated = NULL;
    if (variable->resizable) {
        original = emit_load(builder, original, original->type->type);
        copy = emit_load(builder, copy, copy->type->type);
        is_allocated = emit_is_allocated(builder, emit_box_address(builder, original));
    }
    Guard allocated = guard_begin(builder, is_allocated, NO_VALUES);
    ClauseSection section = emit_section(builder, variable, original, bounds);
    Builder inner = *builder;
    Value *indices[MAX_RANK];
    enter_section_loops(&inner, &section, indices);
    original = emit_element_address(&inner, &section, original, indices);
    step(&inner, user, original, emit_element_address(&inner, &section, copy, indices));
    guard_end(builder, allocated, NO_VALUES);
    guard_end(builder, present, NO_VALUES);
}
