/* The tokens of MLIR text, and the parser's error exit. */
#include "core/text/hex.h"
#include "core/text/parser_internal.h"

#define B CHAR_BLANK
#define S CHAR_SUFFIX
#define W (CHAR_WORD | S)
#define D (CHAR_DIGIT | CHAR_HEX | W)
#define L (CHAR_LETTER | W)
#define H (CHAR_HEX | L)
/* clang-format off */
const uint8_t char_classes[256] = {
    ['\t'] = B, ['\n'] = B, ['\r'] = B, [' '] = B, ['/'] = B,
    ['$'] = W, ['-'] = S, ['.'] = W, ['_'] = L,
    ['0'] = D, D, D, D, D, D, D, D, D, D,
    ['A'] = H, H, H, H, H, H, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L,
    ['a'] = H, H, H, H, H, H, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L,
};
/* clang-format on */

void parse_error(Parser *parser, const char *at, const char *format, ...)
{
    Context *context = parser->context;
    va_list args;
    va_start(args, format);
    Str message = arena_vformat(&context->arena, format, args);
    va_end(args);
    report_at(context, SEVERITY_ERROR, parser_offset(parser, at), NULL, message);
    longjmp(context->budget.escape, ESCAPE_REJECTED);
}

/* What is missing at the end of a line belongs to that line, not to the next token's. */
static const char *where_missing(const Parser *parser)
{
    const char *begin = parser->context->source.data, *at = parser->at;
    bool crossed = at == parser->end;
    for (;;) {
        while (at > begin && at[-1] != '/' && char_is(at[-1], CHAR_BLANK))
            crossed |= *--at == '\n';
        if (at == begin || !crossed)
            return parser->at;
        const char *line = memrchr(begin, '\n', (size_t)(at - begin));
        line = line ? line : begin;
        const char *comment = memmem(line, (size_t)(at - line), "//", 2);
        if (!comment)
            return at;
        at = comment;
    }
}

void parse_expected(Parser *parser, const char *what)
{
    unsigned char next = (unsigned char)*parser->at;
    if (parser->at == parser->end)
        parse_error(parser, where_missing(parser), "expected %s, but the input ends here", what);
    if (next >= 0x80)
        parse_error(parser, parser->at,
                    "expected %s, but found a non-ASCII character (byte 0x%02X); those may stand "
                    "only in strings and comments",
                    what, next);
    if (next < ' ')
        parse_error(parser, parser->at, "expected %s, but found the control character 0x%02X", what,
                    next);
    parse_error(parser, where_missing(parser), "expected %s", what);
}

void parse_expected_char(Parser *parser, char c)
{
    parse_expected(parser, (char[]){'\'', c, '\'', '\0'});
}

const char *skip_blanks_slow(const Parser *parser, const char *at)
{
    for (;;) {
        /* Indentation is most of the blanks, so spaces go eight at a time. */
        uint64_t bytes;
        memcpy(&bytes, at, 8);
        bytes ^= 0x2020202020202020U;
        at += bytes ? __builtin_ctzll(bytes) / 8 : 8;
        if (!char_is(*at, CHAR_BLANK))
            return at;
        if (*at != '/')
            at++;
        else if (at[1] != '/')
            return at;
        else
            while (at < parser->end && *at != '\n' && *at != '\r')
                at++;
    }
}

/* Reads the tokens of `text` while they match, and returns the rest of it. */
static inline const char *match_text(Parser *parser, const char *text)
{
    for (;;) {
        while (*text == ' ')
            text++;
        const char *at = parser->at;
        if (!*text || *at != *text)
            return text;
        size_t size = 1;
        if (char_is(*text, CHAR_LETTER)) {
            while (char_is(text[size], CHAR_WORD) && at[size] == text[size])
                size++;
            if (char_is(text[size], CHAR_WORD) || char_is(at[size], CHAR_WORD))
                return text;
        } else if (text[0] == '-' && text[1] == '>' && at[size++] != '>') {
            return text;
        }
        text += size;
        advance_to(parser, at + size);
    }
}

bool consume_text(Parser *parser, const char *text)
{
    const char *start = parser->at;
    if (!*match_text(parser, text))
        return true;
    parser->at = start;
    return false;
}

void expect_text(Parser *parser, const char *text)
{
    text = match_text(parser, text);
    if (!*text)
        return;
    int size = char_is(*text, CHAR_LETTER) ? (int)(skip_class(text, CHAR_WORD) - text)
                                           : 1 + (text[0] == '-' && text[1] == '>');
    parse_expected(parser, arena_format(parser->scratch, "'%.*s'", size, text).data);
}

Str parse_word(Parser *parser)
{
    Str word = peek_word(parser);
    if (!word.size)
        parse_expected(parser, "a keyword");
    advance_to(parser, word.data + word.size);
    return word;
}

const char *scan_magnitude(Parser *parser, const char *at, UnsignedWide *magnitude)
{
    const char *begin = at;
    bool hex = at[0] == '0' && at[1] == 'x' && char_is(at[2], CHAR_HEX);
    unsigned base = hex ? 16 : 10;
    UnsignedWide value = hex ? 0 : scan_eight_digits(&at);
    for (at += hex ? 2 : 0; char_is(*at, hex ? CHAR_HEX : CHAR_DIGIT); at++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, hex_digit_value(*at), &value))
            parse_error(parser, begin, "integer constant out of range: the limit is 128 bits");
    *magnitude = value;
    return at;
}

int64_t parse_int(Parser *parser)
{
    const char *begin = parser->at;
    bool negative = consume(parser, '-');
    if (!char_is(*parser->at, CHAR_DIGIT))
        parse_expected(parser, "integer value");
    UnsignedWide magnitude;
    advance_to(parser, scan_magnitude(parser, parser->at, &magnitude));
    if (magnitude > (uint64_t)INT64_MAX + negative)
        parse_error(parser, begin, "integer value too large");
    return (int64_t)(negative ? -magnitude : magnitude);
}

const char *scan_string(Parser *parser, const char *at)
{
    for (at++;;) {
        at += strcspn(at, "\"\\\n");
        if (*at == '"')
            return at + 1;
        if (*at == '\n' || at >= parser->end)
            parse_error(parser, at, "expected '\"' in string literal");
        if (*at == '\0')
            at++;
        else if (char_is(at[1], CHAR_HEX) && char_is(at[2], CHAR_HEX))
            at += 3;
        else if (at[1] && strchr("\"\\nt", at[1]))
            at += 2;
        else
            parse_error(parser, at, "unknown escape in string literal");
    }
}

static Str unescape(Parser *parser, Str text)
{
    char *plain = arena_alloc(parser->scratch, text.size), *out = plain;
    for (const char *at = text.data; at < text.data + text.size; at++) {
        if (*at != '\\') {
            *out++ = *at;
        } else if (char_is(*++at, CHAR_HEX)) {
            *out++ = (char)hex_byte(at++);
        } else {
            *out++ = (char)(*at == 'n' ? '\n' : *at == 't' ? '\t' : *at);
        }
    }
    return str_between(plain, out);
}

Str parse_string(Parser *parser)
{
    if (!peek(parser, '"'))
        parse_expected(parser, "string");
    const char *end = scan_string(parser, parser->at);
    Str text = str_between(parser->at + 1, end - 1);
    advance_to(parser, end);
    return memchr(text.data, '\\', text.size) ? unescape(parser, text) : text;
}

Attr *parse_attr_name(Parser *parser)
{
    return attr_string(parser->context,
                       peek(parser, '"') ? parse_string(parser) : parse_word(parser));
}

Attr *parse_symbol_name(Parser *parser)
{
    if (!peek(parser, '@') || !(parser->at[1] == '"' || char_is(parser->at[1], CHAR_LETTER)))
        parse_expected(parser, "valid '@'-identifier for symbol name");
    parser->at++;
    return parse_attr_name(parser);
}

void enter_attr(Parser *parser)
{
    if (++parser->attr_depth > MAX_NESTING)
        parse_error(parser, parser->at, "types and attributes may nest at most %d deep",
                    MAX_NESTING);
}

void push_attr(Parser *parser, Attr *attr)
{
    VEC_PUSH(parser->scratch, &parser->attrs, attr);
}

void push_int(Parser *parser, int64_t value)
{
    VEC_PUSH(parser->scratch, &parser->ints, value);
}

Attrs pop_attrs(Parser *parser, uint32_t base)
{
    uint32_t count = parser->attrs.count - base;
    parser->attrs.count = base;
    return (Attrs){count ? parser->attrs.items + base : NULL, count};
}

Attr *pop_node(Parser *parser, Attr key, uint32_t attr_base, uint32_t int_base)
{
    Attrs items = pop_attrs(parser, attr_base);
    key.items = items.items;
    key.count = items.count;
    key.int_count = parser->ints.count - int_base;
    key.ints = key.int_count ? parser->ints.items + int_base : NULL;
    parser->ints.count = int_base;
    return attr_intern(parser->context, &key);
}
