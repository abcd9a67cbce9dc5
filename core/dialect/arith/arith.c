/* The arith dialect's names, syntax and checks. */
#include "core/analysis/verify.h"
#include "core/dialect/builtin/shaped.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

static const Type *cast_element(const Type *type)
{
    return type_is_shaped(type) ? type->type : type;
}

bool is_index_castable(const Attr *attr)
{
    return is_signless_or_index(cast_element(attr));
}

bool is_bit_castable(const Attr *attr)
{
    return is_signless(cast_element(attr)) || cast_element(attr)->kind == KIND_FLOAT_TYPE;
}

Type *derive_constant_type(Context *context, Type *source)
{
    bool is_data =
        source->kind == KIND_INTEGER || source->kind == KIND_FLOAT || attr_is_elements(source);
    return is_data ? source->type : NULL;
}

bool verify_arith_constant(Context *context, Op *op)
{
    const Type *type = op->results[0].type;
    const Attr *value = op_attr_array(op)[0];
    if (type->kind == KIND_INTEGER_TYPE && type_signedness(type) != SIGNLESS)
        return op_error(context, op, "integer return type must be signless");
    if (type->kind == KIND_VECTOR_TYPE && vector_scalable_dimensions(type) &&
        value->kind == KIND_DENSE && !value->value)
        return op_error(context, op, "a scalable vector can be initialized only with a splat");
    return true;
}

/* `c4_i32`, `c4`, `true` or `cst`; for the index dialect, `idx4`. */
Str name_number(Context *context, Op *op, uint32_t result, char scratch[OP_MAX_NAME_HINT])
{
    const Attr *value = op_attr_array(op)[0];
    if (value->kind != KIND_INTEGER)
        return STR("cst");
    if (value->type == context->types[TYPE_I1])
        return value->value ? STR("true") : STR("false");
    char *end =
        op_is(op, OP_ARITH_CONSTANT) ? mempcpy(scratch, "c", 1) : mempcpy(scratch, "idx", 3);
    UnsignedWide bits = (UnsignedWide)attr_wide(value);
    if (value->high < 0)
        *end++ = '-';
    end = write_wide(end, value->high < 0 ? -bits : bits);
    if (value->type->kind == KIND_INTEGER_TYPE)
        end = write_unsigned(mempcpy(end, "_i", 2), type_bit_width(value->type));
    return str_between(scratch, end);
}

static const Type *cast_source(const Op *op)
{
    return op->operands[0].value->type;
}

static bool cast_error(Context *context, Op *op, const char *relation)
{
    return op_error(context, op, "result type '%s' %s operand type '%s'",
                    attr_text(context, op->results[0].type), relation,
                    attr_text(context, op->operands[0].value->type));
}

bool verify_arith_cast(Context *context, Op *op)
{
    const Type *from = cast_source(op), *to = op->results[0].type;
    if (!type_is_shaped(from) && !type_is_shaped(to))
        return true;
    bool fits =
        from->kind == to->kind &&
        (to->kind == KIND_MEMREF_TYPE ? shapes_compatible(from, to) : shapes_equal(from, to));
    return fits || cast_error(context, op, "must have the same shape as");
}

static int64_t bits_gained(const Op *op)
{
    return (int64_t)type_bit_width(cast_element(op->results[0].type)) -
           type_bit_width(cast_element(cast_source(op)));
}

bool verify_widens(Context *context, Op *op)
{
    return bits_gained(op) > 0 || cast_error(context, op, "must be wider than");
}

bool verify_narrows(Context *context, Op *op)
{
    return bits_gained(op) < 0 || cast_error(context, op, "must be shorter than");
}

bool verify_keeps_width(Context *context, Op *op)
{
    return !bits_gained(op) || cast_error(context, op, "must be as wide as");
}

bool verify_index_cast(Context *context, Op *op)
{
    return cast_element(cast_source(op))->kind != cast_element(op->results[0].type)->kind ||
           op_error(context, op, "must cast between an index and an integer");
}

/* `type`, or `condition type, type` if the condition has a shape. */
void parse_choice_types(Parser *parser, OpState *state, const SlotName *slots)
{
    Type *condition = parser->context->types[TYPE_I1], *type = parse_type(parser);
    if (consume(parser, ',')) {
        condition = type;
        type = parse_type(parser);
    }
    state_set_type(parser, state, SLOT_condition, condition);
    state_add_result(parser, state, type);
}

void print_choice_types(Printer *printer, Op *op, const SlotName *slots)
{
    Type *condition = op->operands[0].value->type;
    if (type_is_shaped(condition)) {
        print_type(printer, condition);
        print_text(printer, ", ");
    }
    print_type(printer, op->results[0].type);
}

bool verify_choice(Context *context, Op *op)
{
    const Type *condition = op->operands[0].value->type;
    return condition == context->types[TYPE_I1] ||
           condition == derive_bool_like(context, op->results[0].type) ||
           op_error(context, op, "condition must be i1, or have the shape of the result");
}
