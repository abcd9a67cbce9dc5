/* What starts with '!' or '#': an alias, or a dialect's type or attribute. These are a quarter of
 * flang's bytes and nearly all repeat, so each spelling is parsed once and then looked up. */
#include "core/text/aliases.h"
#include "core/text/parser_internal.h"

/* Guesses where the `<...>` at `at` ends, or returns NULL. A wrong guess only misses the cache. */
static const char *guess_end(const char *at)
{
    enum {
        OPEN = 1,
        CLOSE,
        GIVE_UP
    };
    static const uint8_t roles[256] = {['<'] = OPEN,     ['>'] = CLOSE,   ['\0'] = GIVE_UP,
                                       ['\n'] = GIVE_UP, ['"'] = GIVE_UP, ['='] = GIVE_UP};
    for (size_t depth = 0;; at++) {
        while (!roles[(unsigned char)*at])
            at++;
        if (*at == '<')
            depth++;
        else if (*at != '>')
            return NULL;
        else if (at[-1] != '-' && --depth == 0)
            return at + 1;
    }
}

static Str scan_sigil_name(const char *at)
{
    return str_between(at, skip_class(at + 1, CHAR_SUFFIX));
}

static bool is_alias_name(Str name)
{
    return name.data[name.size] != '<' && !memchr(name.data, '.', name.size);
}

void **scan_location_alias(Parser *parser, const char **at)
{
    const char *end = *at + strlen("#loc");
    void **slot = memcmp(*at, "#loc", 4) ? NULL : numbered_slot(parser, &parser->locations, &end);
    if (!slot || char_is(*end, CHAR_SUFFIX))
        return NULL;
    *at = end;
    return slot;
}

static void **alias_slot(Parser *parser, const char *at)
{
    void **slot = scan_location_alias(parser, &at);
    return slot ? slot : map_str_slot(&parser->aliases, scan_sigil_name(at));
}

Attr *alias_meaning(Parser *parser, const char *at)
{
    return *alias_slot(parser, at);
}

static Attr *find_alias(Parser *parser, Str name)
{
    Attr *attr = alias_meaning(parser, name.data);
    if (!attr)
        parse_error(parser, name.data, "undefined symbol alias id '%.*s'", (int)name.size - 1,
                    name.data + 1);
    return attr;
}

static bool spans_lines(Str text)
{
    return memchr(text.data, '\n', text.size) || memchr(text.data, '\r', text.size);
}

/* Text that spans lines becomes one line, so that line ends and indentation do not matter. */
static Str join_lines(Parser *parser, Str text)
{
    if (!spans_lines(text))
        return text;
    char *joined = arena_alloc(parser->scratch, text.size), *out = joined;
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        const char *next = *at == '"' ? scan_string(parser, at) : skip_blanks_slow(parser, at);
        next = next == at ? at + 1 : next;
        if (*at != '"' && spans_lines(str_between(at, next)))
            *out++ = ' ';
        else
            out = mempcpy(out, at, (size_t)(next - at));
        at = next;
    }
    return str_between(joined, out);
}

/* Pushes the bracket that is awaited, or pops the one that has come. */
static void track_bracket(Parser *parser, const char *at)
{
    static const char brackets[] = "<>()[]{}";
    const char *bracket = *at ? strchr(brackets, *at) : NULL;
    if (!bracket || (*at == '>' && at[-1] == '-') ||
        ((*at == '>' || *at == '<') && at[1] == '=' && at[-1] == ' '))
        return;
    if ((bracket - brackets) % 2 == 0)
        push_int(parser, bracket[1]);
    else if (parser->ints.items[--parser->ints.count] != *at)
        parse_error(parser, at, "unbalanced '%c' character in pretty dialect name", *at);
}

static bool starts_word(const char *at, Str text)
{
    return *at == text.data[0] && !char_is(at[-1], CHAR_WORD) && !strncmp(at, text.data, text.size);
}

/* The output names aliases and numbers distinct attributes anew, so even in text that is otherwise
 * kept they must be read. */
static bool is_renamed(const char *at)
{
    if (*at != '#' && *at != '!')
        return starts_word(at, STR("distinct["));
    return char_is(at[1], CHAR_LETTER) && is_alias_name(scan_sigil_name(at));
}

static Attr *parse_renamed(Parser *parser, const char **at)
{
    if (**at != 'd') {
        Str name = scan_sigil_name(*at);
        *at += name.size;
        return find_alias(parser, name);
    }
    parser->at = *at;
    Attr *distinct = parse_attr(parser);
    *at = parser->at;
    return distinct;
}

/* The text from `begin` to the end of the `<...>` that starts at `open`. */
static Attr *parse_opaque(Parser *parser, const char *begin, const char *open)
{
    uint32_t attr_base = parser->attrs.count, int_base = parser->ints.count;
    const char *piece = begin, *at = open + 1;
    push_int(parser, '>');
    while (parser->ints.count > int_base) {
        if (at >= parser->end)
            parse_error(parser, open, "unbalanced '<' character in pretty dialect name");
        if (*at == '"') {
            at = scan_string(parser, at);
        } else if (at[0] == '/' && at[1] == '/') {
            at = skip_blanks_slow(parser, at);
        } else if (is_renamed(at)) {
            push_attr(parser,
                      attr_string(parser->context, join_lines(parser, str_between(piece, at))));
            push_attr(parser, parse_renamed(parser, &at));
            piece = at;
        } else {
            parser->context->has_opaque_resource_uses |= starts_word(at, STR("dense_resource<"));
            track_bracket(parser, at++);
        }
    }
    push_attr(parser, attr_string(parser->context, join_lines(parser, str_between(piece, at))));
    advance_to(parser, at);

    Attrs pieces = pop_attrs(parser, attr_base);
    return INTERN(parser->context, .kind = *begin == '!' ? KIND_OPAQUE_TYPE : KIND_OPAQUE,
                  .str = pieces.items[0]->str, .items = pieces.items + 1,
                  .count = pieces.count - 1);
}

/* Reads what follows the name of a known kind. */
static Attr *parse_body(Parser *parser, uint32_t kind)
{
    const KindInfo *info = kind_info(kind);
    if (info->parse)
        return info->parse(parser, kind);
    int64_t value = 0;
    if (info->cases) {
        expect_text(parser, info->cases->spaced ? "" : "<");
        value = parse_enum(parser, info->cases);
        expect_text(parser, info->cases->spaced ? "" : ">");
    }
    return INTERN(parser->context, .kind = kind, .value = value);
}

Attr *parse_of_kind(Parser *parser, uint32_t kind)
{
    if (!peek(parser, '#') && !peek(parser, '!'))
        return parse_body(parser, kind);
    const char *at = parser->at;
    Attr *attr = parse_sigil(parser);
    if (attr->kind != kind)
        parse_error(parser, at, "expected '%.*s'", STR_ARGS(kind_info(kind)->name));
    return attr;
}

Type *parse_type_within(Parser *parser, Str dialect)
{
    Str word = peek_word(parser);
    if (!word.size || peek_type(parser))
        return parse_type(parser);
    const KindInfo *info = kind_find('!', dialect, word);
    if (!info)
        parse_error(parser, word.data, "unknown type '%.*s'", STR_ARGS(word));
    advance_to(parser, word.data + word.size);
    enter_attr(parser);
    Type *type = parse_body(parser, KIND_BUILTIN_END + (uint32_t)(info - kind_infos));
    parser->attr_depth--;
    return type;
}

static Attr *parse_foreign(Parser *parser, Str name)
{
    const char *end = name.data + name.size;
    if (*end == '<')
        return parse_opaque(parser, name.data, end);
    advance_to(parser, end);
    return INTERN(parser->context, .kind = name.data[0] == '!' ? KIND_OPAQUE_TYPE : KIND_OPAQUE,
                  .str = name);
}

/* `#dialect.mnemonic<...>`, or `#dialect<mnemonic...>`. */
static Attr *parse_spelled(Parser *parser, Str name)
{
    const char *end = name.data + name.size, *dot = memchr(name.data, '.', name.size);
    Str dialect = str_between(name.data + 1, dot ? dot : end), mnemonic;
    if (dot) {
        mnemonic = str_between(dot + 1, end);
    } else {
        advance_to(parser, end + 1);
        mnemonic = peek_word(parser);
    }
    const KindInfo *info = kind_find(name.data[0], dialect, mnemonic);
    if (!info) {
        const DialectInfo *known = dialect_find(dialect);
        if (known && known->complete)
            parse_error(parser, name.data, "unknown %s '%.*s' in dialect '%.*s'",
                        name.data[0] == '!' ? "type" : "attribute", STR_ARGS(mnemonic),
                        STR_ARGS(dialect));
        return parse_foreign(parser, name);
    }
    advance_to(parser, mnemonic.data + mnemonic.size);
    Attr *attr = parse_body(parser, KIND_BUILTIN_END + (uint32_t)(info - kind_infos));
    expect_text(parser, dot ? "" : ">");
    return attr;
}

static Attr *parse_through_cache(Parser *parser)
{
    Str name = scan_sigil_name(parser->at);
    const char *end = name.data + name.size;
    if (is_alias_name(name)) {
        advance_to(parser, end);
        return find_alias(parser, name);
    }
    end = *end == '<'                                                          ? guess_end(end)
          : char_is(*end, CHAR_BLANK) && *skip_blanks_slow(parser, end) == '<' ? NULL
                                                                               : end;
    Attr *attr = end ? map_str_get(&parser->spellings, str_between(name.data, end)) : NULL;
    if (attr) {
        advance_to(parser, end);
        return attr;
    }
    enter_attr(parser);
    attr = parse_spelled(parser, name);
    parser->attr_depth--;
    if (end && skip_blanks_slow(parser, end) == parser->at) {
        *map_str_slot(&parser->spellings, str_between(name.data, end)) = attr;
        if (end[-1] == '>' && end - name.data > (ptrdiff_t)attr->spelling.size)
            attr->spelling = str_between(name.data, end);
    }
    return attr;
}

Attr *parse_sigil(Parser *parser)
{
    Attr *attr = parse_through_cache(parser);
    /* This one's type follows from its parts, and may be written after it all the same. */
    if (attr->kind == KIND_COMPLEX_NUMBER && consume(parser, ':'))
        parse_type(parser);
    if (attr->kind != KIND_OPAQUE || attr->type || !consume(parser, ':'))
        return attr;
    Attr key = *attr;
    key.type = parse_type(parser);
    return attr_intern(parser->context, &key);
}

void parse_alias_definition(Parser *parser)
{
    prefetch_source(parser);
    Str name = scan_sigil_name(parser->at);
    if (name.size == 1 || !is_alias_name(name))
        parse_error(parser, name.data, "expected an alias name, which has no '.'");
    advance_to(parser, name.data + name.size);
    expect(parser, '=');

    Attr *attr;
    if (name.data[0] == '!') {
        attr = parse_type(parser);
    } else if (consume_location_opening(parser)) {
        attr = parse_location(parser);
        expect(parser, ')');
    } else {
        attr = parse_attr(parser);
    }
    if (attr->depth > MAX_NESTING)
        parse_error(parser, name.data, "types and attributes may nest at most %d deep",
                    MAX_NESTING);
    void **slot = alias_slot(parser, name.data);
    if (*slot)
        parse_error(parser, name.data, "redefinition of alias id '%.*s'", STR_ARGS(name));
    *slot = attr;
    alias_remember(parser->context, attr, (Str){name.data + 1, name.size - 1});
}
