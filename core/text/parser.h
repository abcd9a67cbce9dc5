/* Reads MLIR text. There is no token stream: `at` always rests on the first byte of the next
 * token. An error is reported and jumps to the job's exit, so callers check nothing. */
#pragma once

#include "core/ir/report.h"
#include "core/text/repeats.h"

/* Returns the source's module, or a new one around its top-level ops. */
Op *parse_module(Context *context, Arena *scratch, bool reject_empty);

/* What follows is for the syntax hooks of dialects. */

typedef struct Name Name;

/* A `%value` or `^label` as written. */
typedef struct NameRef {
    Name *name;
    const char *at;
} NameRef;

/* An operand, or with no value a result, of an op being read. */
typedef struct Entry {
    Value *value;
    Type *type; /* NULL until it is read or inferred */
    const char *at;
    uint8_t slot;
} Entry;

typedef struct RegionArg {
    NameRef ref;
    Value *value;
} RegionArg;

typedef VEC(RegionArg) RegionArgs;

typedef VEC(void *) NumberedTable;

struct Parser {
    const char *at, *end;
    Context *context;
    Arena *scratch; /* lasts until the module is read */
    uint32_t depth, attr_depth;
    const OpInfo *enclosing; /* the op whose region is being read */

    /* Stacks shared by the ops and attributes being read, innermost last. */
    VEC(Entry) entries;
    VEC(Region *) regions;
    VEC(Block *) successors;
    VEC(Attr *) attrs;
    VEC(int64_t) ints;
    VEC(NameRef) result_names;
    VEC(uint32_t) result_sizes;
    VEC(Value *) sorted_values;

    struct Scopes *scopes;
    Patterns patterns;
    bool is_out_of_order; /* some op's regions have come in another order than the verifier's */
    Map spellings;        /* the text of a dialect's type or attribute, to its node */
    Map aliases;
    NumberedTable locations; /* the aliases that are `#loc` and a number */
    Attr *last_file;         /* of a location */
    Map distincts;           /* by number */
    VEC(struct LateLocation {
        Attr **target;
        uint32_t offset; /* of the alias */
        uint32_t number; /* its place in `locations`, and one more; 0 if it has none */
    })
    late_locations;
};

/* An op being read. */
struct OpState {
    const OpInfo *info;
    const char *at;
    uint32_t first_entry, first_region, first_successor;
    bool unsplit;        /* the operands came as one list */
    bool results_listed; /* the result types came as one list */
    SlotSet given;       /* the attribute slots that are set in `attrs` */
    SlotSet shown;       /* the region slots that the text has */
    Attr *extra;
    Attr *segments;
    Attr *attrs[OP_MAX_ATTRS];
};

/* Errors */

PRINTF_LIKE(3) _Noreturn void parse_error(Parser *parser, const char *at, const char *format, ...);
/* "expected <what>", placed after the last token if the next is on another line. */
_Noreturn void parse_expected(Parser *parser, const char *what);

/* Tokens */

enum {
    CHAR_BLANK = 1, /* also '/', which may start a comment */
    CHAR_DIGIT = 2,
    CHAR_LETTER = 4,  /* and '_' */
    CHAR_WORD = 8,    /* continues a bare word */
    CHAR_SUFFIX = 16, /* continues a name after a sigil */
    CHAR_HEX = 32,
};
extern const uint8_t char_classes[256];

static inline bool char_is(char c, int classes)
{
    return char_classes[(unsigned char)c] & classes;
}

const char *skip_blanks_slow(const Parser *parser, const char *at);

/* Moves on to the token at or after `at`. */
ALWAYS_INLINE void advance_to(Parser *parser, const char *at)
{
    at += *at == ' ';
    parser->at = char_is(*at, CHAR_BLANK) ? skip_blanks_slow(parser, at) : at;
}

static inline const char *skip_class(const char *at, int classes)
{
    while (char_is(*at, classes))
        at++;
    return at;
}

static inline uint32_t parser_offset(const Parser *parser, const char *at)
{
    return (uint32_t)(at - parser->context->source.data);
}

static inline bool peek(const Parser *parser, char c)
{
    return *parser->at == c;
}

ALWAYS_INLINE bool consume(Parser *parser, char c)
{
    if (*parser->at != c)
        return false;
    advance_to(parser, parser->at + 1);
    return true;
}

_Noreturn void parse_expected_char(Parser *parser, char c);

ALWAYS_INLINE void expect(Parser *parser, char c)
{
    if (!consume(parser, c))
        parse_expected_char(parser, c);
}

/* `text` is any run of words and punctuation, such as "step (". All of it is read, or none. */
bool consume_text(Parser *parser, const char *text);
void expect_text(Parser *parser, const char *text);

/* The bare word that comes next; empty if there is none. */
static inline Str peek_word(const Parser *parser)
{
    const char *at = parser->at;
    return str_between(at, char_is(*at, CHAR_LETTER) ? skip_class(at, CHAR_WORD) : at);
}

Str parse_word(Parser *parser);
/* Decimal or hexadecimal, with an optional minus. */
int64_t parse_int(Parser *parser);
/* A literal in quotes, with its escapes undone. */
Str parse_string(Parser *parser);
/* `@name` or `@"name"`, as a string attribute. */
Attr *parse_symbol_name(Parser *parser);

/* Runs the statement after it once for each item of a comma-separated list, which may be empty,
 * and then reads the closing bracket. The opening one has been read. */
#define FOR_EACH_LISTED(parser, close)                                                             \
    for (bool more_ = !consume(parser, close); more_;                                              \
         more_ = consume(parser, ',') || (expect(parser, close), false))

/* Types and attributes */

bool peek_type(const Parser *parser);
Type *parse_type(Parser *parser);
Attr *parse_attr(Parser *parser);
/* A number with no type after it. */
Attr *parse_number(Parser *parser, Type *type);
Attr *parse_symbol(Parser *parser);
/* `dense<...>` and the like, and then `: type` unless that is known. */
Attr *parse_elements(Parser *parser, Type *known);
/* A KIND_AFFINE_MAP or KIND_AFFINE_SET without its keyword and angle brackets. */
Attr *parse_bare_affine(Parser *parser, uint32_t kind);
/* `{name = value, ...}` */
Attr *parse_dict(Parser *parser);
/* One case, or for flags several. */
int64_t parse_enum(Parser *parser, const EnumInfo *info);
/* A dialect's type or attribute of a known kind, in full or as what follows its name. */
Attr *parse_of_kind(Parser *parser, uint32_t kind);
/* A type, which if it is one of the dialect's may lack `!dialect.`. */
Type *parse_type_within(Parser *parser, Str dialect);
/* Pushes the sizes of `4x?x` on `ints`, and leaves the element type. */
void parse_dimensions(Parser *parser);

/* Lists are gathered on the parser's stacks: note the count, push, then pop. What a pop returns
 * lasts until the next push. */
void push_attr(Parser *parser, Attr *attr);
void push_int(Parser *parser, int64_t value);
Attrs pop_attrs(Parser *parser, uint32_t base);
/* Interns `key` with the items and ints pushed since those counts. */
Attr *pop_node(Parser *parser, Attr key, uint32_t attr_base, uint32_t int_base);
/* Pushes `type` or `(types)`, as after an arrow. */
void parse_result_types(Parser *parser);

/* Values and regions */

Value *parse_value(Parser *parser);
/* The `%name` that a region's argument is to have. */
NameRef parse_new_name(Parser *parser);
void add_region_arg(Parser *parser, RegionArgs *args, NameRef ref, Type *type);
/* `%name: type` */
Value *parse_region_arg(Parser *parser, RegionArgs *args);
/* An optional `loc(...)` after a region's argument. */
void parse_arg_location(Parser *parser, Value *arg);

/* The parts of an op. Operands of different slots may come in any order. */

void state_add_operand(Parser *parser, OpState *state, SlotName slot, Entry operand);
/* `%value`; its type must follow, or be inferred, or else is the value's own. */
void parse_operand(Parser *parser, OpState *state, SlotName slot);
/* `%a, %b, ...`, perhaps none. Returns how many. */
uint32_t parse_operands(Parser *parser, OpState *state, SlotName slot);
/* A type for each of the slot's operands that has none yet, separated by commas. */
void parse_operand_types(Parser *parser, OpState *state, SlotName slot);
/* `%value : type` */
void parse_typed_operand(Parser *parser, OpState *state, SlotName slot);
/* `%a, %b : type, type`, perhaps none. Returns how many. */
uint32_t parse_typed_operands(Parser *parser, OpState *state, SlotName slot);
/* `(types) -> types`, for all operands in slot order and all results. */
void parse_signature(Parser *parser, OpState *state);
/* Gives the type to each of the slot's operands that has none yet. */
void state_set_type(Parser *parser, OpState *state, SlotName slot, Type *type);
/* Gives one type each to the slot's operands that have none yet. */
void state_set_types(Parser *parser, OpState *state, SlotName slot, Types types);
/* Types the slot's operands and adds the results, from a function type. */
void state_set_signature(Parser *parser, OpState *state, SlotName slot, const Type *function);
/* The slot's entry with this index, or NULL. It moves when another is added. */
Entry *state_entry(Parser *parser, OpState *state, SlotName slot, uint32_t index);
/* A hook that adds one result adds them all. */
void state_add_result(Parser *parser, OpState *state, Type *type);

void state_set_attr(OpState *state, SlotName slot, Attr *attr);
/* NULL if it has not been given. */
Attr *state_attr(const OpState *state, SlotName slot);
/* An optional `{...}`, and an optional `attributes {...}`. */
void parse_op_dict(Parser *parser, OpState *state);
void parse_op_keyword_dict(Parser *parser, OpState *state);

/* `^label` */
void parse_successor(Parser *parser);
/* The op's region with this index. `args`, which may be NULL, become its entry block's. */
Region *parse_region(Parser *parser, OpState *state, uint32_t index, const RegionArgs *args);
