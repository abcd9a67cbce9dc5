/* The syntax and checks of allocation, access and addressing. */
#include "core/dialect/builtin/shaped.h"
#include "core/dialect/fir/checks.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

/* In field_indices, the place of an operand. */
enum {
    DYNAMIC_FIELD = INT32_MIN
};

/* Operands that are indexes unless they are already known to be something else. */
void parse_fir_indices(Parser *parser, OpState *state, const SlotName *slots)
{
    do {
        Entry operand = {.at = parser->at};
        operand.value = parse_value(parser);
        operand.type = operand.value->type ? NULL : parser->context->types[TYPE_INDEX];
        state_add_operand(parser, state, slots[0], operand);
    } while (consume(parser, ','));
}

void print_fir_indices(Printer *printer, Op *op, const SlotName *slots)
{
    print_operands(printer, op_operands(op, slots[0]));
}

bool verify_fir_allocation(Context *context, Op *op)
{
    Type *type = op_attr(op, SLOT_in_type);
    if (type->kind == KIND_FIR_ARRAY &&
        (fir_is_assumed_rank(type) || count_dynamic(type) > op_operands(op, SLOT_shape).count))
        return op_error(context, op, "invalid type for allocation: an extent is missing");
    const Type *element = fir_array_element(type);
    uint32_t given = op_operands(op, SLOT_typeparams).count;
    return given == fir_open_length_count(element) || (!given && element->kind == KIND_FIR_TYPE) ||
           op_error(context, op, "LEN params do not correspond to type");
}

/* `{write, data, localityHint = 3 : i32}` */
void parse_fir_prefetch_hints(Parser *parser, OpState *state, const SlotName *slots)
{
    expect(parser, '{');
    if (consume_text(parser, "write"))
        state_set_attr(state, SLOT_rw, parser->context->unit);
    else
        expect_text(parser, "read");
    if (consume_text(parser, ", data"))
        state_set_attr(state, SLOT_cacheType, parser->context->unit);
    else
        expect_text(parser, ", instruction");
    expect_text(parser, ", localityHint =");
    state_set_attr(state, SLOT_localityHint, parse_attr(parser));
    expect(parser, '}');
}

void print_fir_prefetch_hints(Printer *printer, Op *op, const SlotName *slots)
{
    print_text(printer, op_attr(op, SLOT_rw) ? "{write" : "{read");
    print_text(printer, op_attr(op, SLOT_cacheType) ? ", data" : ", instruction");
    print_text(printer, ", localityHint = ");
    print_attr(printer, op_attr(op, SLOT_localityHint));
    print_char(printer, '}');
}

bool verify_fir_prefetch(Context *context, Op *op)
{
    int64_t hint = op_attr_value(op, SLOT_localityHint);
    return (hint >= 0 && hint <= 3) || op_error(context, op, "localityHint must be from 0 to 3");
}

bool verify_fir_copy(Context *context, Op *op)
{
    Type *type = operand_type(op, SLOT_source)->type;
    if (type != operand_type(op, SLOT_destination)->type)
        return op_error(context, op, "source and destination must have the same value type");
    bool aggregate =
        type->kind == KIND_FIR_ARRAY || type->kind == KIND_FIR_CHAR || type->kind == KIND_FIR_TYPE;
    return (aggregate &&
            (!fir_has_dynamic_size(type) ||
             (fir_array_element(type)->kind == KIND_FIR_TYPE && !fir_has_dynamic_shape(type)))) ||
           op_error(context, op, "must copy an array, a string or a record of constant size");
}

bool verify_fir_save_result(Context *context, Op *op)
{
    Type *type = operand_type(op, SLOT_value);
    const Type *shape = operand_type(op, SLOT_shape), *element = fir_array_element(type);
    if (type->kind != KIND_FIR_ARRAY && type->kind != KIND_FIR_TYPE && !fir_is_box(type))
        return op_error(context, op, "operand #0 must be fir.box, fir.array or fir.type");
    if (type != operand_type(op, SLOT_memref)->type)
        return op_error(context, op, "value type must match memory reference type");
    if ((shape ? fir_shape_rank(shape) : 0) != (type->kind == KIND_FIR_ARRAY ? type->int_count : 0))
        return op_error(context, op, "needs a shape of the value's rank, and only for an array");
    uint32_t given = op_operands(op, SLOT_typeparams).count;
    return given == fir_length_count(element) || (!given && element->kind == KIND_FIR_CHAR) ||
           op_error(context, op, "needs each length parameter of the value, and no other");
}

bool verify_fir_char_convert(Context *context, Op *op)
{
    const Type *from = fir_array_element(operand_type(op, SLOT_from)->type);
    const Type *to = fir_array_element(operand_type(op, SLOT_to)->type);
    if (from->kind != KIND_FIR_CHAR || to->kind != KIND_FIR_CHAR)
        return op_error(context, op, "not a reference to a character");
    return fir_kind(from) != fir_kind(to) ||
           op_error(context, op, "buffers must have different KIND values");
}

/* The names of fields come before the type that gives them their meaning, so the path is read
 * twice. This pushes its indices. */
static void resolve_path(Parser *parser, Type *base)
{
    Type *record = fir_scalar_type(base);
    while (consume(parser, ',')) {
        const char *at = parser->at;
        if (peek(parser, '%')) {
            advance_to(parser, skip_class(at + 1, CHAR_SUFFIX));
            if (peek(parser, '#'))
                advance_to(parser, skip_class(parser->at + 1, CHAR_DIGIT));
            push_int(parser, DYNAMIC_FIELD);
            continue;
        }
        Str name = parse_word(parser);
        int64_t index = fir_find_field(record, name);
        if (index < 0)
            parse_error(parser, at, "field '%.*s' not found in '%s'", STR_ARGS(name),
                        attr_text(parser->context, record));
        push_int(parser, index);
        record = fir_scalar_type(fir_field(record, (uint32_t)index).type);
    }
}

/* `, %index, field {...} : (types) -> type` */
void parse_fir_path(Parser *parser, OpState *state, const SlotName *slots)
{
    const char *path = parser->at;
    bool has_fields = false;
    while (consume(parser, ',')) {
        if (peek(parser, '%'))
            parse_operand(parser, state, SLOT_coor);
        else
            has_fields = parse_word(parser).size;
    }
    parse_op_dict(parser, state);
    expect(parser, ':');
    parse_signature(parser, state);
    Type *base = state_entry(parser, state, SLOT_ref, 0)->type;
    state_set_attr(state, SLOT_baseType, base);
    if (!has_fields)
        return;

    const char *end = parser->at;
    uint32_t int_base = parser->ints.count;
    parser->at = path;
    resolve_path(parser, base);
    parser->at = end;
    Attr key = {.kind = KIND_DENSE_ARRAY, .type = parser->context->types[TYPE_I32]};
    state_set_attr(state, SLOT_field_indices, pop_node(parser, key, parser->attrs.count, int_base));
}

void print_fir_path(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *fields = op_attr(op, SLOT_field_indices);
    Uses operands = op_operands(op, SLOT_coor);
    Type *record = fir_scalar_type(operand_type(op, SLOT_ref));
    for (uint32_t i = 0, count = fields ? fields->int_count : operands.count; i < count; i++) {
        print_text(printer, ", ");
        if (!fields || fields->ints[i] == DYNAMIC_FIELD) {
            print_value(printer, operands.items++->value);
            continue;
        }
        FirField field = fir_field(record, (uint32_t)fields->ints[i]);
        print_str(printer, field.name->str);
        record = fir_scalar_type(field.type);
    }
    print_op_dict(printer, op, (DictStyle){0});
    print_text(printer, " : ");
    print_signature(printer, op_all_operands(op), op);
}

static bool verify_field_indices(Context *context, Op *op, const Attr *fields)
{
    Type *record = fir_scalar_type(operand_type(op, SLOT_ref));
    uint32_t dynamic = 0;
    for (uint32_t i = 0; i < fields->int_count; i++) {
        int64_t index = fields->ints[i];
        if (index == DYNAMIC_FIELD)
            dynamic++;
        else if (record->kind == KIND_FIR_TYPE && index >= 0 && index < fir_field_count(record))
            record = fir_scalar_type(fir_field(record, (uint32_t)index).type);
        else
            return op_error(context, op, "'%s' has no field #%d", attr_text(context, record),
                            (int)index);
    }
    return dynamic == op_operands(op, SLOT_coor).count ||
           op_error(context, op, "expects an operand for each dynamic index in 'field_indices'");
}

bool verify_fir_path(Context *context, Op *op)
{
    const Type *base = operand_type(op, SLOT_ref), *element = base->type;
    if (fir_is_reference(base) && fir_is_assumed_rank(element))
        return op_error(context, op, "cannot find coordinate in unknown shape");
    if (fir_is_reference(base) && !is_fir_composite(element))
        return op_error(context, op, "cannot apply to this element type");
    const Attr *fields = op_attr(op, SLOT_field_indices);
    return !fields || verify_field_indices(context, op, fields);
}

static bool verify_variable_shape(Context *context, Op *op, const Type *array)
{
    const Type *shape = operand_type(op, SLOT_shape), *memref = operand_type(op, SLOT_memref);
    bool described = is_fir_box_or_its_address(memref);
    if (!shape)
        return described ||
               op_error(context, op,
                        "of array entity with a raw address base must have a shape operand that is "
                        "a shape or shapeshift");
    if (fir_is_reference(memref) && described)
        return op_error(context, op, "for box address must not have a shape operand");
    if (shape->kind == KIND_FIR_SHIFT && !described)
        return op_error(context, op, "of array entity with a raw address base cannot take a shift");
    return fir_shape_rank(shape) == array->int_count ||
           op_error(context, op, "has conflicting shape and base operand ranks");
}

bool verify_fir_variable(Context *context, Op *op)
{
    Type *object = fir_object_type(op->results[0].type);
    const Type *element = fir_array_element(object), *storage = operand_type(op, SLOT_storage);
    uint32_t given = op_operands(op, SLOT_typeparams).count;
    uint32_t most = element->kind == KIND_FIR_BOXCHAR ? 1 : fir_length_count(element);
    if (given > most)
        return op_error(context, op, "has too many length parameters");
    if (given < most && !is_fir_box_or_its_address(operand_type(op, SLOT_memref)))
        return op_error(context, op,
                        "must be given all length parameters when its base is not a box");
    if (op_attr_value(op, SLOT_storage_offset) && !storage)
        return op_error(context, op, "storage offset specified without the storage reference");
    if (storage && (storage->type->int_count != 1 || fir_has_dynamic_shape(storage->type) ||
                    storage->type->type != context->types[TYPE_I8]))
        return op_error(context, op, "storage must be an array of i8 of known size");
    return object->kind != KIND_FIR_ARRAY || verify_variable_shape(context, op, object);
}

/* `{max_size = 100 : ui64, ...}`: those of the slots that are set. */
void parse_fir_limits(Parser *parser, OpState *state, const SlotName *slots)
{
    parse_op_dict(parser, state);
}

void print_fir_limits(Printer *printer, Op *op, const SlotName *slots)
{
    print_char(printer, '{');
    for (size_t shown = 0; *slots != SLOT_NONE; slots++) {
        if (!op_attr(op, *slots))
            continue;
        print_comma(printer, shown++);
        print_str(printer, op->info->slots[slot_index(op->info, *slots)].name);
        print_text(printer, " = ");
        print_attr(printer, op_attr(op, *slots));
    }
    print_char(printer, '}');
}
