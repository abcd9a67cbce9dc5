/* Types and attributes. Each node's text is kept when it is first printed, so printing
 * it again is one copy. */
#include "core/ir/floats.h"
#include "core/ir/report.h"
#include "core/text/aliases.h"
#include "core/text/printer_internal.h"

enum {
    /* A longer node is rebuilt from its parts. Most are wrappers of one huge derived type. */
    LONGEST_CACHED = 256,
    LONGEST_IN_MESSAGE = 300,
};

void print_attrs(Printer *printer, Attrs attrs)
{
    for (uint32_t i = 0; i < attrs.count; i++) {
        print_comma(printer, i);
        print_attr(printer, attrs.items[i]);
    }
}

/* `type` or `(types)`, as after an arrow. */
static void print_result_types(Printer *printer, Types types)
{
    bool bare = types.count == 1 && types.items[0]->kind != KIND_FUNCTION_TYPE;
    print_text(printer, bare ? "" : "(");
    print_attrs(printer, types);
    print_text(printer, bare ? "" : ")");
}

static void print_dynamic_int(Printer *printer, int64_t value)
{
    if (value == DYNAMIC_SIZE)
        print_char(printer, '?');
    else
        print_int(printer, value);
}

void print_dimensions(Printer *printer, const int64_t *sizes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        print_dynamic_int(printer, sizes[i]);
        print_char(printer, 'x');
    }
}

void print_enum(Printer *printer, const EnumInfo *info, int64_t value)
{
    if (!info->separator || !value) {
        const char *name = enum_case_name(info, value);
        print_word_or_string(printer, str_from(name ? name : ""));
        return;
    }
    int64_t rest = value;
    for (const EnumCase *each = info->cases; each->name; each++) {
        if (!each->value || (rest & each->value) != each->value)
            continue;
        print_text(printer, rest == value ? "" : info->separator);
        print_text(printer, each->name);
        rest &= ~each->value;
    }
}

/* Where MLIR knows that a number follows, it leaves out i64 and f64. */
static void print_with_default_type(Printer *printer, Attr *attr)
{
    Type *const *types = printer->context->types;
    if (attr->kind == KIND_INTEGER && attr->type == types[TYPE_I64]) {
        print_number(printer, attr);
    } else if (attr->kind == KIND_FLOAT && attr->type == types[TYPE_F64]) {
        if (print_scalar(printer, attr->type, (UnsignedWide)attr_wide(attr)))
            print_text(printer, " : f64");
    } else {
        print_attr(printer, attr);
    }
}

static void print_shaped(Printer *printer, const char *opening, const Type *type)
{
    print_text(printer, opening);
    bool vector = type->kind == KIND_VECTOR_TYPE;
    print_text(printer, type->kind != KIND_COMPLEX_TYPE && !shaped_has_rank(type) ? "*x" : "");
    for (uint32_t i = 0; i < type->int_count; i++) {
        bool scalable = vector && vector_scalable_dimensions(type) >> i & 1;
        print_text(printer, scalable ? "[" : "");
        print_dynamic_int(printer, type->ints[i]);
        print_text(printer, scalable ? "]x" : "x");
    }
    print_type(printer, type->type);
    for (uint32_t i = 0; i < type->count; i++) {
        if (!type->items[i])
            continue;
        print_text(printer, ", ");
        if (type->kind == KIND_MEMREF_TYPE)
            print_with_default_type(printer, type->items[i]);
        else
            print_attr(printer, type->items[i]);
    }
    print_char(printer, '>');
}

static void print_opaque(Printer *printer, const Attr *attr)
{
    print_str(printer, attr->str);
    for (uint32_t i = 0; i < attr->count; i += 2) {
        print_attr(printer, attr->items[i]);
        print_str(printer, attr->items[i + 1]->str);
    }
}

static void print_builtin_type(Printer *printer, Type *type)
{
    switch (type->kind) {
    case KIND_INTEGER_TYPE:
        print_text(printer, type_signedness(type) == SIGNED     ? "si"
                            : type_signedness(type) == UNSIGNED ? "ui"
                                                                : "i");
        print_int(printer, type_bit_width(type));
        break;
    case KIND_INDEX_TYPE:
    case KIND_NONE_TYPE:
        print_text(printer, type->kind == KIND_INDEX_TYPE ? "index" : "none");
        break;
    case KIND_FLOAT_TYPE:
        print_text(printer, float_format(type)->name);
        break;
    case KIND_COMPLEX_TYPE:
        print_shaped(printer, "complex<", type);
        break;
    case KIND_TUPLE_TYPE:
        print_text(printer, "tuple<");
        print_attrs(printer, attr_items(type));
        print_char(printer, '>');
        break;
    case KIND_FUNCTION_TYPE:
        print_char(printer, '(');
        print_attrs(printer, function_inputs(type));
        print_text(printer, ") -> ");
        print_result_types(printer, function_results(type));
        break;
    case KIND_VECTOR_TYPE:
        print_shaped(printer, "vector<", type);
        break;
    case KIND_TENSOR_TYPE:
    case KIND_MEMREF_TYPE:
        print_shaped(printer, type->kind == KIND_TENSOR_TYPE ? "tensor<" : "memref<", type);
        break;
    default:
        print_opaque(printer, type);
    }
}

void print_named_attr(Printer *printer, Str name, Attr *value)
{
    print_word_or_string(printer, name);
    if (value->kind == KIND_UNIT)
        return;
    print_text(printer, " = ");
    print_attr(printer, value);
}

static void print_strided(Printer *printer, const Attr *layout)
{
    print_text(printer, "strided<[");
    for (uint32_t i = 0; i < layout->int_count; i++) {
        print_comma(printer, i);
        print_dynamic_int(printer, layout->ints[i]);
    }
    print_text(printer, layout->value ? "], offset: " : "]");
    if (layout->value)
        print_dynamic_int(printer, layout->value);
    print_char(printer, '>');
}

static void print_container(Printer *printer, const Attr *attr)
{
    bool dict = attr->kind == KIND_DICT;
    print_char(printer, dict ? '{' : '[');
    for (uint32_t i = 0; i < attr->count; i += dict ? 2 : 1) {
        print_comma(printer, i);
        if (dict)
            print_named_attr(printer, attr->items[i]->str, attr->items[i + 1]);
        else
            print_with_default_type(printer, attr->items[i]);
    }
    print_char(printer, dict ? '}' : ']');
}

static void print_resource_key(Printer *printer, Attr *key)
{
    if (printer->mode == PRINT_OUTPUT && !map_get(&printer->ordinals, key)) {
        map_put(&printer->ordinals, key, key);
        VEC_PUSH(printer->scratch, &printer->resource_keys, key);
    }
    print_text(printer, "dense_resource<");
    print_word_or_string(printer, key->str);
    print_char(printer, '>');
}

static void print_distinct(Printer *printer, const Attr *attr)
{
    const int64_t *number = &attr->value;
    if (printer->mode == PRINT_OUTPUT && !(number = map_get(&printer->ordinals, attr))) {
        int64_t *fresh = NEW(printer->scratch, int64_t);
        *fresh = printer->distinct_count++;
        map_put(&printer->ordinals, attr, fresh);
        number = fresh;
    }
    print_text(printer, "distinct[");
    print_int(printer, *number);
    print_text(printer, "]<");
    if (attr->items[0]->kind != KIND_UNIT)
        print_attr(printer, attr->items[0]);
    print_char(printer, '>');
}

/* Returns whether the attribute's type, if it has one, is to follow. */
static bool print_builtin_attr(Printer *printer, const Attr *attr)
{
    switch (attr->kind) {
    case KIND_UNIT:
        print_text(printer, "unit");
        break;
    case KIND_INTEGER:
    case KIND_FLOAT:
        print_number(printer, attr);
        return attr->type != printer->context->types[TYPE_I1];
    case KIND_STRING:
        print_string(printer, attr->str);
        break;
    case KIND_SYMBOL:
        for (uint32_t i = 0; i < attr->count; i++) {
            print_text(printer, i ? "::" : "");
            print_symbol_name(printer, attr->items[i]);
        }
        break;
    case KIND_ARRAY:
    case KIND_DICT:
        print_container(printer, attr);
        break;
    case KIND_DENSE_ARRAY:
        print_text(printer, "array<");
        print_type(printer, attr->type);
        print_text(printer, attr->int_count ? ": " : "");
        print_dense_array_values(printer, attr);
        print_char(printer, '>');
        return false;
    case KIND_DENSE:
    case KIND_DENSE_STRINGS:
    case KIND_SPARSE:
        print_elements(printer, attr);
        break;
    case KIND_RESOURCE:
        print_resource_key(printer, attr->items[0]);
        break;
    case KIND_DISTINCT:
        print_distinct(printer, attr);
        break;
    case KIND_STRIDED:
        print_strided(printer, attr);
        break;
    case KIND_AFFINE_MAP:
    case KIND_AFFINE_SET:
        print_text(printer, attr->kind == KIND_AFFINE_MAP ? "affine_map<" : "affine_set<");
        print_str(printer, attr->str);
        print_char(printer, '>');
        break;
    case KIND_OPAQUE:
        print_opaque(printer, attr);
        break;
    default:
        print_location(printer, attr);
        return false;
    }
    return true;
}

void print_without_type(Printer *printer, const Attr *attr)
{
    print_builtin_attr(printer, attr);
}

void print_attr_body(Printer *printer, Attr *attr)
{
    const KindInfo *info = kind_info(attr->kind);
    if (info->print) {
        info->print(printer, attr);
    } else if (info->cases) {
        print_text(printer, info->cases->spaced ? "" : "<");
        print_enum(printer, info->cases, attr->value);
        print_text(printer, info->cases->spaced ? "" : ">");
    }
}

static void print_dialect_attr(Printer *printer, Attr *attr)
{
    const KindInfo *info = kind_info(attr->kind);
    bool spaced = info->cases && info->cases->spaced;
    print_str(printer, info->name);
    if (spaced || info->enclosed) {
        *(char *)memchr(printer->at - info->name.size, '.', info->name.size) = '<';
        print_text(printer, spaced ? " " : "");
    }
    print_attr_body(printer, attr);
    print_text(printer, spaced || info->enclosed ? ">" : "");
}

/* Named types can chain deeper than any one piece of text nests. */
static void enter_node(Printer *printer)
{
    if (++printer->attr_depth > 2 * MAX_NESTING) {
        error_at_op(printer->context, printer->op, "types and attributes may nest at most %d deep",
                    MAX_NESTING);
        longjmp(printer->context->budget.escape, ESCAPE_REJECTED);
    }
}

void print_unaliased(Printer *printer, Attr *attr)
{
    enter_node(printer);
    if (attr->kind >= KIND_BUILTIN_END) {
        print_dialect_attr(printer, attr);
    } else if (attr_is_type(attr)) {
        print_builtin_type(printer, attr);
    } else if (print_builtin_attr(printer, attr) && attr->type) {
        print_text(printer, " : ");
        print_type(printer, attr->type);
    }
    printer->attr_depth--;
}

static void print_and_cache(Printer *printer, Attr *attr)
{
    size_t start = (size_t)(printer->at - printer->begin);
    uint32_t flush_count = printer->flush_count;
    print_unaliased(printer, attr);
    if (printer->flush_count != flush_count || (attr->has_named && printer->open_types.count))
        return;
    Str text = str_between(printer->begin + start, printer->at);
    if (text.size <= LONGEST_CACHED || attr->body)
        attr->text = (Str){arena_copy(printer->scratch, text.data, text.size), text.size};
}

static bool message_is_full(const Printer *printer)
{
    return printer->mode == PRINT_MESSAGE && printer->at - printer->begin > LONGEST_IN_MESSAGE;
}

void print_attr(Printer *printer, Attr *attr)
{
    if (printer->mode == PRINT_MESSAGE) {
        if (!message_is_full(printer))
            print_unaliased(printer, attr);
    } else if (printer->open_types.count && printer->context->has_aliases) {
        /* The body of a named type uses no aliases. */
        if (printer->mode == PRINT_OUTPUT)
            print_unaliased(printer, attr);
    } else if (printer->mode == PRINT_SURVEY) {
        alias_survey(printer, attr);
    } else if (attr->text.size && !(attr->has_named && printer->open_types.count)) {
        print_str(printer, attr->text);
    } else if (!alias_print(printer, attr)) {
        print_and_cache(printer, attr);
    }
}

void print_type_within(Printer *printer, Type *type, Str dialect)
{
    if (printer->mode == PRINT_SURVEY || message_is_full(printer) ||
        type->kind < KIND_BUILTIN_END || !attr_in_dialect(type, dialect)) {
        print_type(printer, type);
        return;
    }
    Str name = kind_info(type->kind)->name;
    enter_node(printer);
    print_str(printer, str_between(name.data + dialect.size + 2, name.data + name.size));
    print_attr_body(printer, type);
    printer->attr_depth--;
}

bool print_enter_named(Printer *printer, Type *type)
{
    VEC_FOR_EACH (open, &printer->open_types)
        if (*open == type)
            return false;
    VEC_PUSH(printer->scratch, &printer->open_types, type);
    return true;
}

void print_leave_named(Printer *printer)
{
    printer->open_types.count--;
}

const char *attr_text(Context *context, Attr *attr)
{
    Printer printer = {.context = context, .scratch = &context->arena, .mode = PRINT_MESSAGE};
    printer_init(&printer, 64);
    print_attr(&printer, attr);
    if (printer.at - printer.begin > LONGEST_IN_MESSAGE) {
        printer.at = printer.begin + LONGEST_IN_MESSAGE;
        print_text(&printer, "...");
    }
    print_char(&printer, '\0');
    return printer.begin;
}
