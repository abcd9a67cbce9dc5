/* The syntax and checks of constants, conversions and aggregates. */
#include "core/dialect/fir/checks.h"
#include "core/ir/hooks.gen.h"
#include "core/text/dense.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

/* `"text"(4) : !fir.char<1,4>`. The size decides the length of the result. */
void parse_fir_string(Parser *parser, OpState *state, const SlotName *slots)
{
    Attr *text = parse_attr(parser);
    state_set_attr(state, text->kind == KIND_STRING ? SLOT_value : SLOT_xlist, text);
    expect(parser, '(');
    Attr *size = parse_number(parser, parser->context->types[TYPE_I64]);
    state_set_attr(state, SLOT_size, size);
    expect_text(parser, ") :");
    const char *at = parser->at;
    Type *type = parse_type(parser);
    if (type->kind != KIND_FIR_CHAR)
        parse_error(parser, at, "must have character type");
    if (fir_string_length(type) != size->value)
        type = INTERN(parser->context, .kind = type->kind, .value = fir_kind(type),
                      .high = size->value);
    state_add_result(parser, state, type);
}

void print_fir_string(Printer *printer, Op *op, const SlotName *slots)
{
    Attr *text = op_attr(op, SLOT_value);
    print_attr(printer, text ? text : op_attr(op, SLOT_xlist));
    print_char(printer, '(');
    print_int(printer, op_attr_value(op, SLOT_size));
    print_text(printer, ") : ");
    print_type(printer, op->results[0].type);
}

bool verify_fir_string(Context *context, Op *op)
{
    const Attr *list = op_attr(op, SLOT_xlist);
    if (op_attr_value(op, SLOT_size) < 0)
        return op_error(context, op, "size must be non-negative");
    if (op_attr_value(op, SLOT_size) != fir_string_length(op->results[0].type))
        return op_error(context, op, "size must be the length of the result");
    if (!list)
        return op_attr(op, SLOT_value) || op_error(context, op, "requires 'value' or 'xlist'");
    bool numbers = list->kind == KIND_ARRAY || list->kind == KIND_DENSE;
    for (uint32_t i = 0; i < list->count; i++)
        numbers &= list->items[i]->kind == KIND_INTEGER;
    return numbers || op_error(context, op, "values in initializer must be integers");
}

/* The families of types between which fir.convert goes. */
enum {
    AS_INTEGER = 1,
    AS_LOGICAL = 2,
    AS_REAL = 4,
    AS_COMPLEX = 8,
    AS_ADDRESS = 16,
    AS_BOX = 32,
    AS_PROCEDURE = 64,
    AS_VECTOR = 128,
    AS_RECORD = 256,
};

static unsigned conversion_family(const Type *type)
{
    switch (type->kind) {
    case KIND_FIR_LOGICAL:
        return AS_LOGICAL;
    case KIND_FLOAT_TYPE:
        return AS_REAL;
    case KIND_FIR_BOXPROC:
        return AS_PROCEDURE;
    case KIND_FIR_VECTOR:
    case KIND_VECTOR_TYPE:
        return AS_VECTOR;
    case KIND_FIR_TYPE:
        return AS_RECORD;
    case KIND_MEMREF_TYPE:
    case KIND_FIR_TDESC:
    case KIND_LLVM_PTR:
        return AS_ADDRESS;
    default:
        return is_fir_integer(type)   ? AS_INTEGER
               : is_fir_address(type) ? AS_ADDRESS
               : fir_is_box(type)     ? AS_BOX
               : is_fir_complex(type) ? AS_COMPLEX
                                      : 0;
    }
}

/* An address of a descriptor, or of something of any type, passes for a polymorphic entity. */
static bool may_be_polymorphic(Type *address)
{
    return is_fir_box_or_its_address(address) || fir_scalar_type(address)->kind == KIND_NONE_TYPE;
}

bool verify_fir_conversion(Context *context, Op *op)
{
    Type *from = op->operands[0].value->type, *to = op->results[0].type;
    unsigned source = conversion_family(from), target = conversion_family(to);
    unsigned both = source | target;
    if (from == to || source & target || both == (AS_INTEGER | AS_LOGICAL) ||
        both == (AS_INTEGER | AS_REAL) || both == (AS_INTEGER | AS_ADDRESS))
        return true;
    if (both == (AS_BOX | AS_ADDRESS) && may_be_polymorphic(source == AS_BOX ? to : from))
        return true;
    return op_error(context, op, "invalid type conversion from '%s' to '%s'",
                    attr_text(context, from), attr_text(context, to));
}

bool verify_fir_volatile_cast(Context *context, Op *op)
{
    const Type *from = op->operands[0].value->type, *to = op->results[0].type;
    while (from->kind == to->kind && (fir_is_reference(from) || fir_is_box(from))) {
        from = from->type;
        to = to->type;
    }
    return from == to || op_error(context, op, "types must be identical except for volatility");
}

void parse_fir_name(Parser *parser, OpState *state, const SlotName *slots)
{
    Str name = peek(parser, '"') ? parse_string(parser) : parse_word(parser);
    state_set_attr(state, slots[0], attr_string(parser->context, name));
}

void print_fir_name(Printer *printer, Op *op, const SlotName *slots)
{
    print_word_or_string(printer, op_attr(op, slots[0])->str);
}

void parse_fir_quoted_name(Parser *parser, OpState *state, const SlotName *slots)
{
    parse_fir_name(parser, state, slots);
}

void print_fir_quoted_name(Printer *printer, Op *op, const SlotName *slots)
{
    print_string(printer, op_attr(op, slots[0])->str);
}

/* LLVM reads `%a : type)` but prints `%a) : type`. Both are read here. */
void parse_fir_member_lengths(Parser *parser, OpState *state, const SlotName *slots)
{
    parse_operands(parser, state, slots[0]);
    bool closed = consume(parser, ')');
    expect(parser, ':');
    parse_operand_types(parser, state, slots[0]);
    expect_text(parser, closed ? "" : ")");
}

void print_fir_member_lengths(Printer *printer, Op *op, const SlotName *slots)
{
    print_operands(printer, op_all_operands(op));
    print_text(printer, ") : ");
    print_operand_types(printer, op_all_operands(op));
}

/* `from (0, 0) to (3, 4)`, stored as each dimension's first and last index in turn. */
void parse_fir_range(Parser *parser, OpState *state, const SlotName *slots)
{
    Context *context = parser->context;
    uint32_t base = parser->ints.count;
    expect_text(parser, "from (");
    FOR_EACH_LISTED (parser, ')')
        push_int(parser, parse_int(parser));
    uint32_t rank = parser->ints.count - base;
    expect_text(parser, "to (");
    FOR_EACH_LISTED (parser, ')')
        push_int(parser, parse_int(parser));
    if (!rank || parser->ints.count != base + 2 * rank)
        parse_error(parser, state->at, "expected a first and a last index in each dimension");

    uint32_t attr_base = parser->attrs.count;
    for (uint32_t i = 0; i < 2 * rank; i++)
        push_attr(parser, attr_integer(context, context->types[TYPE_INDEX],
                                       parser->ints.items[base + i % 2 * rank + i / 2]));
    parser->ints.count = base;
    state_set_attr(state, SLOT_coor,
                   dense_list_of(context, KIND_TENSOR_TYPE, pop_attrs(parser, attr_base)));
}

void print_fir_range(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *range = op_attr(op, SLOT_coor);
    uint64_t count = dense_layout(range->type).count;
    for (uint64_t side = 0; side < 2; side++) {
        print_text(printer, side ? " to (" : "from (");
        for (uint64_t i = side; i < count; i += 2) {
            print_comma(printer, i / 2);
            print_int(printer, (int64_t)dense_scalar(range, i));
        }
        print_char(printer, ')');
    }
}

bool verify_fir_range(Context *context, Op *op)
{
    enum {
        MOST_INDICES = 512
    };
    const Attr *range = op_attr(op, SLOT_coor);
    uint64_t count = dense_layout(range->type).count;
    if (fir_has_dynamic_shape(operand_type(op, SLOT_seq)))
        return op_error(context, op, "must have constant shape and size");
    if (!count || count % 2 || count > MOST_INDICES)
        return op_error(context, op, "needs a first and a last index in each dimension");
    /* Elements are in column-major order, so the last dimension that differs decides. */
    int64_t extent = 0;
    for (uint64_t i = 0; i < count; i += 2) {
        int64_t first = (int64_t)dense_scalar(range, i), last = (int64_t)dense_scalar(range, i + 1);
        if (first < 0 || last < 0)
            return op_error(context, op, "negative range bound");
        extent = first == last ? extent : last - first;
    }
    return extent >= 0 || op_error(context, op, "empty range");
}

static const EnumInfo *predicates_of(const OpInfo *info)
{
    return info->slots[slot_index(info, SLOT_predicate)].constraint->cases;
}

/* `"oeq", %a, %b {...}` */
void parse_fir_comparison(Parser *parser, OpState *state, const SlotName *slots)
{
    Context *context = parser->context;
    int64_t predicate = parse_enum(parser, predicates_of(state->info));
    state_set_attr(state, SLOT_predicate,
                   attr_integer(context, context->types[TYPE_I64], predicate));
    expect(parser, ',');
    parse_operand(parser, state, SLOT_lhs);
    expect(parser, ',');
    parse_operand(parser, state, SLOT_rhs);
    parse_op_dict(parser, state);
    state_add_result(parser, state, context->types[TYPE_I1]);
}

void print_fir_comparison(Printer *printer, Op *op, const SlotName *slots)
{
    const char *name = enum_case_name(predicates_of(op->info), op_attr_value(op, SLOT_predicate));
    print_string(printer, str_from(name));
    print_text(printer, ", ");
    print_operands(printer, op_all_operands(op));
    print_op_dict(printer, op, (DictStyle){.defaults = true});
}
