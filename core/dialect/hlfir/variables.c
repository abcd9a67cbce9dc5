/* The syntax and checks of variables and their parts. */
#include "core/dialect/fir/checks.h"
#include "core/dialect/hlfir/types.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

bool verify_hlfir_declare(Context *context, Op *op)
{
    Type *memref = operand_type(op, SLOT_memref), *base = op->results[0].type;
    if (fir_object_type(op->results[1].type) != fir_object_type(memref))
        return op_error(context, op, "second result type must match input memref type");
    if (base->kind == KIND_FIR_BOXCHAR ? hlfir_character_kind(memref) != fir_kind(base)
                                       : fir_object_type(base) != fir_object_type(memref))
        return op_error(context, op, "first result type is inconsistent with the variable");
    return !op_attr(op, SLOT_skip_rebox) || fir_is_box(memref) ||
           op_error(context, op, "skip_rebox can only be set for a variable in a box");
}

/* `(%i, %first:%last:%step)`, if there are any. */
void parse_hlfir_subscripts(Parser *parser, OpState *state, const SlotName *slots)
{
    uint32_t base = parser->ints.count;
    if (consume(parser, '(')) {
        FOR_EACH_LISTED (parser, ')') {
            parse_operand(parser, state, SLOT_indices);
            bool triplet = consume(parser, ':');
            push_int(parser, triplet);
            if (!triplet)
                continue;
            parse_operand(parser, state, SLOT_indices);
            expect(parser, ':');
            parse_operand(parser, state, SLOT_indices);
        }
    }
    Attr key = {.kind = KIND_DENSE_ARRAY, .type = parser->context->types[TYPE_I1]};
    state_set_attr(state, SLOT_is_triplet, pop_node(parser, key, parser->attrs.count, base));
}

void print_hlfir_subscripts(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *triplets = op_attr(op, SLOT_is_triplet);
    const Use *next = op_operands(op, SLOT_indices).items;
    for (uint32_t i = 0; i < triplets->int_count; i++) {
        print_text(printer, i ? ", " : "(");
        print_value(printer, next++->value);
        for (int more = triplets->ints[i] ? 2 : 0; more; more--) {
            print_char(printer, ':');
            print_value(printer, next++->value);
        }
    }
    if (triplets->int_count)
        print_char(printer, ')');
}

bool verify_hlfir_subscripts(Context *context, Op *op)
{
    const Attr *triplets = op_attr(op, SLOT_is_triplet);
    uint64_t needed = 0;
    for (uint32_t i = 0; i < triplets->int_count; i++)
        needed += triplets->ints[i] ? 3 : 1;
    return needed == op_operands(op, SLOT_indices).count ||
           op_error(context, op, "needs one index for each subscript, and three for a triplet");
}

void parse_hlfir_complex_part(Parser *parser, OpState *state, const SlotName *slots)
{
    bool imaginary = consume_text(parser, "imag");
    if (imaginary || consume_text(parser, "real"))
        state_set_attr(state, SLOT_complex_part, attr_bool(parser->context, imaginary));
}

void print_hlfir_complex_part(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *part = op_attr(op, SLOT_complex_part);
    if (part)
        print_text(printer, part->value ? "imag" : "real");
}

/* What the subscripts apply to: the component, or else the variable. NULL after an error. */
static Type *designated_part(Context *context, Op *op)
{
    Type *memref = operand_type(op, SLOT_memref);
    const Attr *component = op_attr(op, SLOT_component);
    if (!component)
        return memref;
    const Type *record = hlfir_element_type(memref);
    int64_t index = fir_find_field(record, component->str);
    if (index >= 0)
        return fir_field(record, (uint32_t)index).type;
    op_error(context, op, "component %s is not a component of '%s'",
             attr_text(context, (Attr *)component), attr_text(context, (Type *)record));
    return NULL;
}

static uint32_t designated_rank(const Op *op, Type *part)
{
    uint32_t subscripts = op_attr(op, SLOT_is_triplet)->int_count;
    uint32_t triplets = (op_operands(op, SLOT_indices).count - subscripts) / 2;
    uint32_t rank = subscripts ? triplets : hlfir_rank(part);
    return !rank && op_attr(op, SLOT_component) ? hlfir_rank(operand_type(op, SLOT_memref)) : rank;
}

static bool verify_designated_result(Context *context, Op *op, Type *part)
{
    Type *result = op->results[0].type, *element = hlfir_element_type(part);
    if (op_attr(op, SLOT_complex_part) && !is_fir_complex(element))
        return op_error(context, op, "must have complex type if complex_part is provided");
    element = op_attr(op, SLOT_complex_part) ? element->type : element;
    if (!hlfir_same_elements(element, result))
        return op_error(context, op, "result element type must be '%s'",
                        attr_text(context, element));
    uint32_t rank = designated_rank(op, part);
    const Type *shape = operand_type(op, SLOT_shape);
    return (hlfir_rank(result) == rank && (!shape || fir_shape_rank(shape) == rank)) ||
           op_error(context, op, "result and its shape must have rank %u", rank);
}

bool verify_hlfir_designate(Context *context, Op *op)
{
    Type *part = designated_part(context, op);
    if (!part)
        return false;
    uint32_t subscripts = op_attr(op, SLOT_is_triplet)->int_count;
    uint32_t bounds = op_operands(op, SLOT_substring).count;
    if (subscripts && subscripts != hlfir_rank(part))
        return op_error(context, op, "indices number must match the rank of the array");
    if (bounds && (bounds != 2 || !hlfir_character_kind(part)))
        return op_error(context, op, "a substring needs a character and two indices");
    return verify_designated_result(context, op, part);
}

bool verify_hlfir_parent(Context *context, Op *op)
{
    Type *child = operand_type(op, SLOT_memref), *parent = op->results[0].type;
    const Type *shape = operand_type(op, SLOT_shape);
    if (hlfir_element_type(child)->kind != KIND_FIR_TYPE ||
        hlfir_element_type(parent)->kind != KIND_FIR_TYPE)
        return op_error(context, op, "result type and input type must be derived types");
    uint32_t rank = hlfir_rank(child);
    return (hlfir_rank(parent) == rank && (shape ? fir_shape_rank(shape) : 0) == rank) ||
           op_error(context, op, "result and its shape must have rank %u", rank);
}

bool verify_hlfir_assign(Context *context, Op *op)
{
    Type *target = operand_type(op, SLOT_lhs);
    bool reallocates = op_attr(op, SLOT_realloc);
    if (reallocates && !(fir_is_reference(target) && fir_is_box(target->type) &&
                         target->type->type->kind == KIND_FIR_HEAP))
        return op_error(context, op, "lhs must be an allocatable when `realloc` is set");
    return !op_attr(op, SLOT_keep_lhs_length_if_realloc) ||
           (reallocates && hlfir_character_kind(target)) ||
           op_error(context, op, "`keep_lhs_len` needs `realloc` and a character allocatable");
}
