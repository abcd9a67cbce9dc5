/* What the parser's files share with each other and not with dialects. */
#pragma once

#include "core/text/parser.h"

/* The slot of an operand that is not yet dealt to one. */
#define UNSPLIT UINT8_MAX

/* The processor fetches ahead only within a page, and would wait at the start of each. */
static inline void prefetch_source(const Parser *parser)
{
    __builtin_prefetch(parser->at + 2048);
    __builtin_prefetch(parser->at + 2048 + 64);
    __builtin_prefetch(parser->at + 2048 + 128);
}

/* Moves `*at` past as many as eight decimal digits, and returns their value. They are found and
 * added up in one word: the processor could not foresee where a loop over them ends. */
ALWAYS_INLINE uint64_t scan_eight_digits(const char **at)
{
    uint64_t word = load_word(*at, 8) ^ 0x3030303030303030U;
    uint64_t others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
    int count = others ? __builtin_ctzll(others) / 8 : 8;
    *at += count;
    word = word << (32 - 4 * count) << (32 - 4 * count);
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
    return (word * 10000 + (word >> 32)) & 0xFFFFFFFFU;
}

/* Moves `*at` past digits, and returns their place in a table by number, so that `%12` and `#loc12`
 * need no hashing. NULL if no printer writes a number so, or the table would outgrow the source. */
ALWAYS_INLINE void **numbered_slot(Parser *parser, NumberedTable *table, const char **at)
{
    const char *begin = *at, *end = begin;
    if (!char_is(*begin, CHAR_DIGIT))
        return NULL;
    uint64_t number = scan_eight_digits(&end);
    *at = end;
    if (end - begin == 8 || (*begin == '0' && end - begin > 1) ||
        (number >= table->count && number > parser->context->source.size / 8))
        return NULL;
    while (table->count <= number)
        VEC_PUSH(parser->scratch, table, NULL);
    return &table->items[number];
}

/* parse_token.c */
/* Digits in base 10 or 16. Returns where they end. */
const char *scan_magnitude(Parser *parser, const char *at, UnsignedWide *magnitude);
/* Where the literal that starts at the quote ends. */
const char *scan_string(Parser *parser, const char *at);
/* A bare word or a string, as a string attribute. */
Attr *parse_attr_name(Parser *parser);
void enter_attr(Parser *parser);

/* parse_number.c */
/* A number with its optional `: type`. */
Attr *parse_typed_number(Parser *parser);
/* The bits of a number, `true` or `false` as a value of `type`. */
UnsignedWide parse_scalar_bits(Parser *parser, Type *type);
/* Pushes such a value on `ints`, as a dense array holds it. */
void parse_list_item(Parser *parser, Type *type);

/* parse_dense.c, parse_affine.c: each follows its keyword. */
Attr *parse_dense_array(Parser *parser);
Attr *parse_affine(Parser *parser, uint32_t kind);
bool affine_map_is_identity(const Attr *map);

/* Reads "0x..." if that is all there is to the literal. The digits come in upper case. */
bool consume_hex(Parser *parser, Str *hex);

/* resources.c */
void parse_resources(Parser *parser);

/* parse_attr.c */
/* Sorts the names and values pushed since `base` into a dictionary. */
Attr *pop_dict(Parser *parser, uint32_t base, const char *at);

/* parse_dialect.c */
/* Reads a type that is likely this one, which may be NULL. If so, one comparison reads it. */
static inline Type *parse_likely_type(Parser *parser, Type *likely)
{
    if (!peek(parser, '!') || !likely || !likely->spelling.size ||
        !str_starts_with(str_between(parser->at, parser->end), likely->spelling))
        return parse_type(parser);
    advance_to(parser, parser->at + likely->spelling.size);
    return likely;
}

/* Moves `*at` past an alias that is `#loc` and a number, and returns its place in `locations`.
 * Returns NULL for any other text. */
void **scan_location_alias(Parser *parser, const char **at);
/* What the alias at `at` stands for; NULL if it is not defined yet. */
Attr *alias_meaning(Parser *parser, const char *at);
/* What starts with '!' or '#'. */
Attr *parse_sigil(Parser *parser);
void parse_alias_definition(Parser *parser);

/* parse_location.c */
bool consume_location_opening(Parser *parser);
/* What follows `loc(`. */
Attr *parse_location(Parser *parser);
/* An optional `loc(...)`, which may name an alias that is defined later. */
void parse_trailing_location(Parser *parser, Attr **target);
void resolve_late_locations(Parser *parser);

/* parse_scope.c */
typedef struct ScopeMark {
    uint32_t values, labels, pending, serial;
} ScopeMark;

void scopes_init(Parser *parser);
ScopeMark scope_enter(Parser *parser);
/* No use in an isolated scope can be defined after it. */
void scope_leave(Parser *parser, ScopeMark mark, bool isolated);
void define_values(Parser *parser, NameRef ref, Value *first, uint32_t count);
/* Moves `*at` past the `%value` there, and returns it; or NULL if it is not defined yet. */
Value *scan_defined_value(Parser *parser, const char **at);
/* The value of an operand, whose type is checked against the one written. */
Value *resolve_operand(Parser *parser, const Entry *entry);
/* `^label`, as a block that is in no region until the label is defined. */
Block *parse_label(Parser *parser);

/* parse_state.c */
void push_entry(Parser *parser, Value *value, Type *type, const char *at, int slot);
uint32_t parse_operands_at(Parser *parser, int slot);
void parse_operand_types_at(Parser *parser, OpState *state, int slot);
void parse_all_operand_types(Parser *parser, OpState *state);
void state_set_attr_at(OpState *state, int slot, Attr *attr);
/* `{...}`. Properties are those of the generic form. */
void parse_op_attrs(Parser *parser, OpState *state, bool properties);
Region *state_region(Parser *parser, OpState *state, uint32_t index);
/* Orders the entries by slot. */
void sort_entries(Parser *parser, const OpState *state);

/* parse_finish.c */
/* Infers the types that were not written, makes the op, and pops its parts. */
Op *state_finish(Parser *parser, OpState *state);

/* parse_format.c */
void parse_format(Parser *parser, OpState *state);

/* parse_repeats.c */
/* The rest of the line from an op's name on, without its location. */
typedef struct OpLine {
    Pattern *pattern; /* its place in the table; NULL if it can have none */
    uint64_t hash;
    Str text;
    const char *next; /* the token after it */
    char follower;    /* that token's first byte, or '}' for one that no op can go on with */
} OpLine;

OpLine peek_op_line(Parser *parser);
/* Reads nothing, and returns NULL, unless the line repeats one that is remembered. */
Op *parse_repeated_op(Parser *parser, const OpLine *line);
/* Takes the op that has just been read, and the entries of its operands. */
void remember_op_line(Parser *parser, const OpLine *line, const Op *op, const Entry *operands);

/* parse_op.c */
void parse_op(Parser *parser, Block *block);
