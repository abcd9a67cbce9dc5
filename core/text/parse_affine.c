/* Affine maps and sets. No pass looks into them, so each expression is simplified as MLIR would
 * and at once spelled out again, and the attribute keeps that text. */
#include "core/ir/affine.h"
#include "core/text/parser_internal.h"
#include "core/text/printer_internal.h"

enum {
    /* Simplifying can revisit what it has built. Real maps need a step for every few bytes. */
    STEPS_PER_BYTE = 64,
};

typedef struct AffineReader {
    Parser *parser;
    const char *begin;
    AffineBuilder builder;
    Map names;
    Printer text;
} AffineReader;

static const char *const operators[] = {" + ", " * ", " floordiv ", " ceildiv ", " mod "};

static void print_expr(Printer *printer, const Affine *expr, bool tight);

static void print_negation(Printer *printer, int64_t negative)
{
    printer->at = write_unsigned(printer_reserve(printer), -(uint64_t)negative);
}

/* Adding something negative shows as subtracting. */
static void print_sum(Printer *printer, const Affine *left, const Affine *right)
{
    print_expr(printer, left, false);
    bool scaled = affine_has_constant(right, AFFINE_MUL);
    int64_t number = scaled ? right->items[1]->value : affine_is_constant(right) ? right->value : 0;
    /* The magnitude of the least number could not be read back. */
    bool subtracts = number < 0 && number != INT64_MIN;
    print_text(printer, subtracts ? " - " : " + ");
    if (!subtracts) {
        print_expr(printer, right, false);
        return;
    }
    if (scaled) {
        const Affine *term = right->items[0];
        print_expr(printer, term, number != -1 || affine_op(term) == AFFINE_ADD);
        if (number == -1)
            return;
        print_text(printer, " * ");
    }
    print_negation(printer, number);
}

static void print_expr(Printer *printer, const Affine *expr, bool tight)
{
    AffineOp op = affine_op(expr);
    if (op >= AFFINE_CONSTANT) {
        print_text(printer, op == AFFINE_DIMENSION ? "d" : op == AFFINE_SYMBOL ? "s" : "");
        print_int(printer, expr->value);
        return;
    }
    print_text(printer, tight ? "(" : "");
    if (op == AFFINE_ADD) {
        print_sum(printer, expr->items[0], expr->items[1]);
    } else if (affine_has_constant(expr, AFFINE_MUL) && expr->items[1]->value == -1) {
        print_char(printer, '-');
        print_expr(printer, expr->items[0], true);
    } else {
        print_expr(printer, expr->items[0], true);
        print_text(printer, operators[op]);
        print_expr(printer, expr->items[1], true);
    }
    print_text(printer, tight ? ")" : "");
}

static Affine *combine(AffineReader *reader, AffineOp op, Affine *left, Affine *right)
{
    Parser *parser = reader->parser;
    Affine *expr = affine_binary(&reader->builder, op, left, right);
    if (expr->depth > MAX_NESTING)
        parse_error(parser, parser->at, "affine expressions may nest at most %d deep", MAX_NESTING);
    if (reader->builder.steps > STEPS_PER_BYTE * (uint64_t)(parser->at - reader->begin))
        parse_error(parser, parser->at, "affine expression is too complex to simplify");
    return expr;
}

static Affine *subtract(AffineReader *reader, Affine *left, Affine *right)
{
    return combine(reader, AFFINE_ADD, left, affine_negated(&reader->builder, right));
}

static Affine *parse_sum(AffineReader *reader);

static Affine *parse_factor(AffineReader *reader)
{
    Parser *parser = reader->parser;
    const char *at = parser->at;
    Affine *expr;
    enter_attr(parser);
    if (char_is(at[*at == '-'], CHAR_DIGIT)) {
        expr = affine_leaf(&reader->builder, AFFINE_CONSTANT, parse_int(parser));
    } else if (consume(parser, '-')) {
        expr = affine_negated(&reader->builder, parse_factor(reader));
    } else if (consume(parser, '(')) {
        expr = parse_sum(reader);
        expect(parser, ')');
    } else if (!peek_word(parser).size) {
        parse_expected(parser, "affine expression");
    } else if (!(expr = map_str_get(&reader->names, parse_word(parser)))) {
        parse_error(parser, at, "use of undeclared identifier");
    }
    parser->attr_depth--;
    return expr;
}

static Affine *parse_product(AffineReader *reader)
{
    Parser *parser = reader->parser;
    for (Affine *left = parse_factor(reader);;) {
        const char *at = parser->at;
        AffineOp op = AFFINE_MUL;
        while (!consume_text(parser, operators[op]))
            if (++op > AFFINE_MOD)
                return left;
        Affine *right = parse_factor(reader);
        if (affine_has_dimension(right) && (op != AFFINE_MUL || affine_has_dimension(left)))
            parse_error(parser, at, "non-affine expression: %s has to be constant or symbolic",
                        op == AFFINE_MUL ? "one of the factors" : "the divisor");
        left = combine(reader, op, left, right);
    }
}

static Affine *parse_sum(AffineReader *reader)
{
    for (Affine *left = parse_product(reader);;) {
        if (consume(reader->parser, '+'))
            left = combine(reader, AFFINE_ADD, left, parse_product(reader));
        else if (consume(reader->parser, '-'))
            left = subtract(reader, left, parse_product(reader));
        else
            return left;
    }
}

/* The names of the dimensions or symbols, after the opening bracket. Returns how many. */
static int64_t parse_names(AffineReader *reader, AffineOp op, const char brackets[2])
{
    Parser *parser = reader->parser;
    int64_t count = 0;
    bool shown = op == AFFINE_DIMENSION || !peek(parser, brackets[1]);
    print_str(&reader->text, (Str){brackets, shown});
    FOR_EACH_LISTED (parser, brackets[1]) {
        Str name = parse_word(parser);
        void **slot = map_str_slot(&reader->names, name);
        if (*slot)
            parse_error(parser, name.data, "redefinition of identifier '%.*s'", STR_ARGS(name));
        print_comma(&reader->text, (size_t)count);
        print_expr(&reader->text, *slot = affine_leaf(&reader->builder, op, count++), false);
    }
    print_str(&reader->text, (Str){brackets + 1, shown});
    return count;
}

static void parse_map_results(AffineReader *reader)
{
    uint32_t count = 0;
    expect_text(reader->parser, "-> (");
    print_text(&reader->text, " -> (");
    FOR_EACH_LISTED (reader->parser, ')') {
        const Affine *result = parse_sum(reader);
        print_comma(&reader->text, count++);
        print_expr(&reader->text, result, false);
        push_int(reader->parser, affine_op(result) == AFFINE_DIMENSION ? result->value : -1);
    }
    print_char(&reader->text, ')');
}

static void parse_set_constraints(AffineReader *reader)
{
    Parser *parser = reader->parser;
    uint32_t count = 0;
    expect_text(parser, ": (");
    print_text(&reader->text, " : (");
    FOR_EACH_LISTED (parser, ')') {
        Affine *left = parse_sum(reader);
        char relation = *parser->at;
        if (!consume(parser, '>') && !consume(parser, '<') && !consume(parser, '='))
            parse_expected(parser, "'>=', '<=' or '=='");
        expect(parser, '=');
        Affine *right = parse_sum(reader);
        print_comma(&reader->text, count++);
        print_expr(&reader->text,
                   relation == '<' ? subtract(reader, right, left) : subtract(reader, left, right),
                   false);
        print_text(&reader->text, relation == '=' ? " == 0" : " >= 0");
    }
    print_text(&reader->text, count ? ")" : "0 == 0)");
}

Attr *parse_bare_affine(Parser *parser, uint32_t kind)
{
    AffineReader reader = {.parser = parser,
                           .begin = parser->at,
                           .builder = {.context = parser->context},
                           .names = {.arena = parser->scratch},
                           .text = {.scratch = parser->scratch, .mode = PRINT_MESSAGE}};
    printer_init(&reader.text, 64);
    uint32_t base = parser->ints.count;
    Attr key = {.kind = kind};
    expect(parser, '(');
    key.value = parse_names(&reader, AFFINE_DIMENSION, "()");
    key.high = consume(parser, '[') ? parse_names(&reader, AFFINE_SYMBOL, "[]") : 0;
    if (kind == KIND_AFFINE_MAP)
        parse_map_results(&reader);
    else
        parse_set_constraints(&reader);
    key.str = str_between(reader.text.begin, reader.text.at);
    parser->context->has_aliases = true;
    return pop_node(parser, key, parser->attrs.count, base);
}

Attr *parse_affine(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    Attr *attr = parse_bare_affine(parser, kind);
    expect(parser, '>');
    return attr;
}

bool affine_map_is_identity(const Attr *map)
{
    bool identity = map->int_count == map->value;
    for (uint32_t i = 0; identity && i < map->int_count; i++)
        identity = map->ints[i] == i;
    return identity;
}
