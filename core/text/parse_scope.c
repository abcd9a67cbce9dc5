/* What `%values` and `^labels` stand for. Each spelling has one Name that holds its meaning here
 * and now, and leaving a region undoes what the region bound. A value used before its definition
 * gets a placeholder. */
#include "core/text/parser_internal.h"
#include "core/text/printer.h"

typedef struct Placeholder {
    BlockArg arg; /* in no block */
    Value *resolved;
    struct Placeholder *next;
    const char *at;
    uint32_t member;
} Placeholder;

struct Name {
    Value *first; /* of `count` results, or one argument */
    uint32_t count;
    uint32_t serial; /* of the region that `block` is in */
    Placeholder *placeholders;
    Block *block;
};

typedef struct Label {
    NameRef ref;
    Block *shadowed;
    uint32_t shadowed_serial;
} Label;

typedef struct Scopes {
    NumberedTable numbered;
    Map named;
    VEC(Name *) values;
    VEC(Label) labels;
    VEC(Placeholder *) pending;
    uint32_t serial, last_serial;
} Scopes;

void scopes_init(Parser *parser)
{
    parser->scopes = NEW(parser->scratch, Scopes);
    parser->scopes->named.arena = parser->scratch;
}

/* Returns where the name ends, which starts with its sigil. */
ALWAYS_INLINE const char *scan_name(Parser *parser, const char *begin, Name **name)
{
    Scopes *scopes = parser->scopes;
    const char *end = begin + 1;
    void **slot = *begin == '%' ? numbered_slot(parser, &scopes->numbered, &end) : NULL;
    if (!slot) {
        end = skip_class(begin + 1, char_is(begin[1], CHAR_DIGIT) ? CHAR_DIGIT : CHAR_SUFFIX);
        if (end == begin + 1)
            parse_error(parser, begin, "invalid SSA name");
        slot = map_str_slot(&scopes->named, str_between(begin, end));
    }
    if (!*slot)
        *slot = NEW(parser->scratch, Name);
    *name = *slot;
    return end;
}

static Str spelling(const char *at)
{
    return str_between(at, skip_class(at + 1, CHAR_SUFFIX));
}

NameRef parse_new_name(Parser *parser)
{
    if (!peek(parser, '%'))
        parse_expected(parser, "SSA value name");
    NameRef ref = {.at = parser->at};
    advance_to(parser, scan_name(parser, ref.at, &ref.name));
    return ref;
}

static Value *placeholder_for(Parser *parser, NameRef ref, uint32_t member)
{
    Placeholder *placeholder = NEW(parser->scratch, Placeholder);
    *placeholder = (Placeholder){.next = ref.name->placeholders, .at = ref.at, .member = member};
    placeholder->arg.value.scratch = placeholder;
    ref.name->placeholders = placeholder;
    VEC_PUSH(parser->scratch, &parser->scopes->pending, placeholder);
    return &placeholder->arg.value;
}

/* Moves `*at` past the `#2` after a name, if there is one. */
ALWAYS_INLINE uint64_t scan_member(const char **at)
{
    const char *end = *at;
    uint64_t member = 0;
    if (*end == '#' && char_is(end[1], CHAR_DIGIT))
        for (end++; char_is(*end, CHAR_DIGIT) && member <= UINT32_MAX / 10 - 1; end++)
            member = member * 10 + (uint64_t)(*end - '0');
    *at = end;
    return member;
}

Value *scan_defined_value(Parser *parser, const char **at)
{
    Name *name;
    *at = scan_name(parser, *at, &name);
    uint64_t member = scan_member(at);
    return name->first && member < name->count ? name->first + member : NULL;
}

Value *parse_value(Parser *parser)
{
    if (!peek(parser, '%'))
        parse_expected(parser, "SSA operand");
    NameRef ref = {.at = parser->at};
    const char *end = scan_name(parser, ref.at, &ref.name);
    uint64_t member = scan_member(&end);
    advance_to(parser, end);

    if (!ref.name->first)
        return placeholder_for(parser, ref, (uint32_t)member);
    if (member >= ref.name->count)
        parse_error(parser, ref.at, "reference to invalid result number");
    return ref.name->first + member;
}

static _Noreturn void type_mismatch(Parser *parser, const char *at, Type *used, Type *defined)
{
    parse_error(parser, at,
                "use of value '%.*s' expects different type than prior uses: '%s' vs '%s'",
                STR_ARGS(spelling(at)), attr_text(parser->context, used),
                attr_text(parser->context, defined));
}

Value *resolve_operand(Parser *parser, const Entry *entry)
{
    Value *value = entry->value;
    const Placeholder *placeholder = value->scratch;
    if (placeholder && placeholder->resolved)
        value = placeholder->resolved;
    if (!value->type && !entry->type)
        parse_error(parser, entry->at, "use of undeclared SSA value name");
    if (!value->type)
        value->type = entry->type;
    if (entry->type && entry->type != value->type)
        type_mismatch(parser, entry->at, entry->type, value->type);
    return value;
}

void define_values(Parser *parser, NameRef ref, Value *first, uint32_t count)
{
    Name *name = ref.name;
    if (name->first)
        parse_error(parser, ref.at, "redefinition of SSA value '%.*s'", STR_ARGS(spelling(ref.at)));
    name->first = first;
    name->count = count;
    VEC_PUSH(parser->scratch, &parser->scopes->values, name);

    for (Placeholder *early = name->placeholders; early; early = early->next) {
        if (early->member >= count)
            parse_error(parser, early->at, "reference to invalid result number");
        Value *used = &early->arg.value;
        early->resolved = first + early->member;
        if (used->type && used->type != early->resolved->type)
            type_mismatch(parser, early->at, used->type, early->resolved->type);
        value_replace_uses(used, early->resolved);
    }
    name->placeholders = NULL;
}

Block *parse_label(Parser *parser)
{
    Scopes *scopes = parser->scopes;
    if (!peek(parser, '^'))
        parse_expected(parser, "block name");
    NameRef ref = {.at = parser->at};
    advance_to(parser, scan_name(parser, ref.at, &ref.name));

    Name *name = ref.name;
    if (name->serial != scopes->serial) {
        VEC_PUSH(parser->scratch, &scopes->labels, (Label){ref, name->block, name->serial});
        name->block = block_create(parser->context);
        name->serial = scopes->serial;
    }
    return name->block;
}

ScopeMark scope_enter(Parser *parser)
{
    Scopes *scopes = parser->scopes;
    ScopeMark mark = {scopes->values.count, scopes->labels.count, scopes->pending.count,
                      scopes->serial};
    scopes->serial = ++scopes->last_serial;
    return mark;
}

void scope_leave(Parser *parser, ScopeMark mark, bool isolated)
{
    Scopes *scopes = parser->scopes;
    for (uint32_t i = mark.labels; i < scopes->labels.count; i++) {
        const Label *label = &scopes->labels.items[i];
        if (!label->ref.name->block->region)
            parse_error(parser, label->ref.at, "reference to an undefined block");
        label->ref.name->block = label->shadowed;
        label->ref.name->serial = label->shadowed_serial;
    }
    scopes->labels.count = mark.labels;
    scopes->serial = mark.serial;

    while (scopes->values.count > mark.values)
        scopes->values.items[--scopes->values.count]->first = NULL;
    if (!isolated)
        return;
    for (uint32_t i = mark.pending; i < scopes->pending.count; i++)
        if (!scopes->pending.items[i]->resolved)
            parse_error(parser, scopes->pending.items[i]->at, "use of undeclared SSA value name");
    scopes->pending.count = mark.pending;
}
