/* The memref ops that allocate, name, read and write memory. */
#include "core/analysis/verify.h"
#include "core/dialect/builtin/shaped.h"
#include "core/ir/hooks.gen.h"
#include "core/ir/symbol.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

bool is_ranked_memref(const Attr *attr)
{
    return attr->kind == KIND_MEMREF_TYPE && shaped_has_rank(attr);
}

bool is_atomic_number(const Attr *attr)
{
    return is_signless(attr) || attr->kind == KIND_FLOAT_TYPE;
}

static bool is_power_of_two(int64_t value)
{
    return value > 0 && !(value & (value - 1));
}

bool is_alignment(const Attr *attr)
{
    return attr->kind == KIND_INTEGER && is_signless(attr->type) &&
           type_bit_width(attr->type) == 64 && is_power_of_two(attr->value);
}

bool verify_assumed_alignment(Context *context, Op *op)
{
    return is_power_of_two(op_attr_value(op, SLOT_alignment)) ||
           op_error(context, op, "alignment must be power of 2");
}

bool verify_allocation(Context *context, Op *op)
{
    const Type *type = op->results[0].type;
    const Attr *layout = memref_layout(type);
    int64_t symbols = !layout ? 0
                      : layout->kind == KIND_AFFINE_MAP
                          ? layout->high
                          : count_dynamic(layout) + (layout->value == DYNAMIC_SIZE);
    if (op_operands(op, SLOT_dynamicSizes).count != count_dynamic(type))
        return op_error(context, op, "expects an operand for each dynamic dimension");
    return op_operands(op, SLOT_symbolOperands).count == symbols ||
           op_error(context, op, "expects an operand for each symbol of the layout");
}

bool verify_in_allocation_scope(Context *context, Op *op)
{
    for (const Op *outer = op_parent(op); outer; outer = op_parent(outer))
        if (op_has(outer, TRAIT_ALLOCATION_SCOPE) || op_is(outer, OP_UNKNOWN))
            return true;
    return op_error(context, op, "requires an ancestor op with AutomaticAllocationScope trait");
}

bool verify_realloc(Context *context, Op *op)
{
    const Type *from = op->operands[0].value->type, *to = op->results[0].type;
    if (from->int_count != 1 || to->int_count != 1 || !memref_is_plain(from) ||
        !memref_is_plain(to))
        return op_error(context, op, "expects memrefs of one dimension and no layout");
    return op->operand_count == 1 + count_dynamic(to) ||
           op_error(context, op, "expects a size operand if and only if the result is dynamic");
}

static Type *tensor_of(Context *context, const Type *memref)
{
    return INTERN(context, .kind = KIND_TENSOR_TYPE, .type = memref->type, .ints = memref->ints,
                  .int_count = memref->int_count);
}

void parse_initial_elements(Parser *parser, OpState *state, const SlotName *slots)
{
    const Type *type = state_attr(state, SLOT_type);
    if (!is_ranked_memref(type) || count_dynamic(type))
        parse_error(parser, state->at, "type should be static shaped memref");
    state_set_attr(state, SLOT_initial_value,
                   consume_text(parser, "uninitialized")
                       ? attr_unit(parser->context)
                       : parse_elements(parser, tensor_of(parser->context, type)));
}

void print_initial_elements(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *value = op_attr(op, SLOT_initial_value);
    if (value->kind == KIND_UNIT)
        print_text(printer, "uninitialized");
    else
        print_without_type(printer, value);
}

bool verify_memref_global(Context *context, Op *op)
{
    const Type *type = op_attr(op, SLOT_type);
    const Attr *value = op_attr(op, SLOT_initial_value);
    if (count_dynamic(type))
        return op_error(context, op, "type should be static shaped memref");
    return !value || value->kind == KIND_UNIT ||
           (attr_is_elements(value) && value->type->type == type->type &&
            shapes_equal(value->type, type)) ||
           op_error(context, op, "initial value should be a unit or elements of type '%s'",
                    attr_text(context, tensor_of(context, type)));
}

bool verify_get_global(Context *context, Op *op)
{
    Attr *name = op_attr(op, SLOT_name);
    const Op *global = name->count == 1 ? symbol_resolve(context, op, name) : NULL;
    if (!op_is(global, OP_MEMREF_GLOBAL))
        return op_error(context, op, "'%s' does not reference a valid global memref",
                        attr_text(context, name));
    return op_attr(global, SLOT_type) == op->results[0].type ||
           op_error(context, op, "result type does not match type '%s' of the global memref",
                    attr_text(context, op_attr(global, SLOT_type)));
}

bool verify_subscripts(Context *context, Op *op)
{
    uint32_t rank = op_operand(op, SLOT_memref)->type->int_count;
    uint32_t count = op_operands(op, SLOT_indices).count;
    return count == rank ||
           op_error(context, op, "incorrect number of indices, expected %u but got %u", rank,
                    count);
}

bool verify_locality(Context *context, Op *op)
{
    return (uint64_t)op_attr_value(op, SLOT_localityHint) <= 3 ||
           op_error(context, op, "locality must be from 0 to 3");
}

bool verify_atomic_kind(Context *context, Op *op)
{
    int64_t kind = op_attr_value(op, SLOT_kind);
    const char *name = enum_case_name(slot_named(op->info, SLOT_kind)->constraint->cases, kind);
    bool on_floats = name[strlen(name) - 1] == 'f';
    /* LLVM takes any type with these. */
    return kind == ARITH_ATOMIC_KIND_ASSIGN || kind == ARITH_ATOMIC_KIND_MAXNUMF ||
           kind == ARITH_ATOMIC_KIND_MINNUMF ||
           on_floats == (op->results[0].type->kind == KIND_FLOAT_TYPE) ||
           op_error(context, op, "with kind '%s' expects %s type", name,
                    on_floats ? "a floating-point" : "an integer");
}

bool verify_atomic_body(Context *context, Op *op)
{
    const Block *body = op_region(op, 0)->first;
    if (body->args.count != 1 || block_arg(body, 0)->type != op->results[0].type)
        return op_error(context, op, "expected one block argument, of the result's type");
    return verify_types(context, body->last, "yielded values", op_all_operands(body->last),
                        TYPES(op->results[0].type));
}

/* A transfer's operands are one list: the source and the destination, each with its indices, a
 * count, the tag with its indices, and perhaps a stride and the elements in each. */
enum {
    TRANSFER_SOURCE,
    TRANSFER_DESTINATION,
    TRANSFER_TAG,
    TRANSFER_PLACES
};

/* Finds where each memref stands. Returns where the stride would, or 0 if the list is malformed. */
static uint32_t find_places(const Op *op, uint32_t places[TRANSFER_PLACES])
{
    uint32_t next = 0;
    for (int i = 0; i < TRANSFER_PLACES; i++) {
        places[i] = next += i == TRANSFER_TAG;
        if (next >= op->operand_count || !is_ranked_memref(op->operands[next].value->type))
            return 0;
        next += 1 + op->operands[next].value->type->int_count;
    }
    return next;
}

bool verify_transfer(Context *context, Op *op)
{
    uint32_t places[TRANSFER_PLACES], end = find_places(op, places), indices = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        indices += op->operands[i].value->type->kind == KIND_INDEX_TYPE;
    return (end && (end == op->operand_count || end + 2 == op->operand_count) &&
            indices + TRANSFER_PLACES == op->operand_count) ||
           op_error(context, op,
                    "expects a source, a destination, a count and a tag, each memref "
                    "with its indices, and no or two stride operands");
}

void parse_transfer(Parser *parser, OpState *state, const SlotName *slots)
{
    uint32_t places[TRANSFER_PLACES];
    for (int i = 0; i < TRANSFER_PLACES; i++) {
        if (i == TRANSFER_TAG) {
            expect(parser, ',');
            parse_operand(parser, state, SLOT_values);
        }
        expect_text(parser, i ? "," : "");
        places[i] = parser->entries.count;
        parse_operand(parser, state, SLOT_values);
        expect(parser, '[');
        parse_operands(parser, state, SLOT_values);
        expect(parser, ']');
    }
    if (consume(parser, ','))
        parse_operands(parser, state, SLOT_values);
    parse_op_dict(parser, state);
    state_set_type(parser, state, SLOT_values, parser->context->types[TYPE_INDEX]);
    for (int i = 0; i < TRANSFER_PLACES; i++) {
        expect(parser, i ? ',' : ':');
        parser->entries.items[places[i]].type = parse_type(parser);
    }
}

void print_transfer(Printer *printer, Op *op, const SlotName *slots)
{
    uint32_t places[TRANSFER_PLACES] = {0};
    find_places(op, places);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Value *value = op->operands[i].value;
        print_comma(printer, i);
        print_value(printer, value);
        if (value->type->kind != KIND_MEMREF_TYPE)
            continue;
        print_char(printer, '[');
        print_operands(printer, (Uses){op->operands + i + 1, value->type->int_count});
        print_char(printer, ']');
        i += value->type->int_count;
    }
    print_op_dict(printer, op, (DictStyle){0});
    for (int i = 0; i < TRANSFER_PLACES; i++) {
        print_text(printer, i ? ", " : " : ");
        print_type(printer, op->operands[places[i]].value->type);
    }
}
