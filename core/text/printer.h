/* Writes MLIR text, byte for byte as LLVM 22 does. */
#pragma once

#include "core/text/repeats.h"

typedef struct PrintOptions {
    bool generic, debuginfo;
    /* Receives the text in pieces. Returning false ends the job. */
    bool (*write)(void *user, Str bytes);
    void *user;
    const Op *gap; /* a NUL is written in place of this op */
} PrintOptions;

/* The module must be valid. */
void print_module(Context *context, Arena *scratch, Op *module, const PrintOptions *options);

/* Must follow print_module if the job prints again: nodes remember their texts and aliases. */
void printer_forget(Context *context);

/* A type or attribute for a message, cut short if it is long. */
const char *attr_text(Context *context, Attr *attr);

/* What follows is for the syntax hooks of dialects. */

enum {
    MAX_INT_TEXT = 41
};

typedef enum PrintMode {
    PRINT_MESSAGE, /* no aliases, no caching */
    PRINT_SURVEY,  /* finds what needs an alias; the text is dropped */
    PRINT_OUTPUT,
} PrintMode;

struct Printer {
    char *at, *end; /* some slack lies past `end`, for copies of a fixed size */
    char *begin;
    Context *context;
    Arena *scratch;
    PrintOptions options;
    PrintMode mode;
    uint32_t flush_count;
    uint32_t indent, attr_depth;
    const Op *op;           /* the one being printed, for errors */
    VEC(Type *) open_types; /* the named types whose bodies are being printed */
    struct Aliases *aliases;
    struct Namer *namer;
    Patterns patterns;
    struct Recording *recording; /* of the op that is becoming a pattern, or NULL */
    /* Distinct attributes and resources are ordered by when they are first printed. */
    Map ordinals;
    uint32_t distinct_count;
    VEC(Attr *) resource_keys;
};

/* Text */

void printer_make_room(Printer *printer, size_t size);

ALWAYS_INLINE void print_str(Printer *printer, Str text)
{
    if ((ptrdiff_t)text.size >= printer->end - printer->at)
        printer_make_room(printer, text.size);
    /* Most text is a few bytes, which two overlapping moves copy faster than a call does. */
    char *out = printer->at;
    size_t size = text.size;
    printer->at += size;
    if (size > 16) {
        memcpy(out, text.data, size);
    } else if (size >= 8) {
        memcpy(out, text.data, 8);
        memcpy(out + size - 8, text.data + size - 8, 8);
    } else if (size >= 4) {
        memcpy(out, text.data, 4);
        memcpy(out + size - 4, text.data + size - 4, 4);
    } else if (size) {
        out[0] = text.data[0];
        out[size / 2] = text.data[size / 2];
        out[size - 1] = text.data[size - 1];
    }
}

ALWAYS_INLINE void print_text(Printer *printer, const char *text)
{
    print_str(printer, str_from(text));
}

ALWAYS_INLINE void print_char(Printer *printer, char c)
{
    print_str(printer, (Str){&c, 1});
}

/* ", " before every item but the first. */
ALWAYS_INLINE void print_comma(Printer *printer, size_t index)
{
    if (index)
        print_text(printer, ", ");
}

/* These write at most MAX_INT_TEXT bytes, and return where they end. */
char *write_unsigned(char *out, uint64_t value);
char *write_wide(char *out, UnsignedWide value);

void print_int(Printer *printer, int64_t value);
/* In quotes, with escapes. */
void print_string(Printer *printer, Str text);
/* Bare if it is a word, else in quotes. */
void print_word_or_string(Printer *printer, Str text);
/* `@name` */
void print_symbol_name(Printer *printer, const Attr *name);
/* A line end, and the current indentation. */
void print_newline(Printer *printer);

/* Types and attributes */

void print_attr(Printer *printer, Attr *attr);

static inline void print_type(Printer *printer, Type *type)
{
    print_attr(printer, type);
}

/* A type, without `!dialect.` if it is one of the dialect's. */
void print_type_within(Printer *printer, Type *type, Str dialect);
/* A number with no type after it. */
void print_number(Printer *printer, const Attr *number);
/* A builtin attribute with no type after it. */
void print_without_type(Printer *printer, const Attr *attr);
/* What follows the name of a dialect's type or attribute. */
void print_attr_body(Printer *printer, Attr *attr);
void print_enum(Printer *printer, const EnumInfo *info, int64_t value);
/* Separated by commas. */
void print_attrs(Printer *printer, Attrs attrs);
/* `4x?x` */
void print_dimensions(Printer *printer, const int64_t *sizes, uint32_t count);

/* A named type prints its body only outside itself. If the first returns true, print the body and
 * call the second. */
bool print_enter_named(Printer *printer, Type *type);
void print_leave_named(Printer *printer);

/* The parts of an op */

void print_value(Printer *printer, const Value *value);
/* These separate by commas. */
void print_operands(Printer *printer, Uses uses);
void print_operand_types(Printer *printer, Uses uses);
void print_value_types(Printer *printer, Results values);
/* `%a, %b : type, type` */
void print_typed_operands(Printer *printer, Uses uses);
/* `(types of inputs) -> types of the op's results` */
void print_signature(Printer *printer, Uses inputs, Op *op);
/* `%name: type`, with its attributes if any, and its location if asked for. */
void print_region_arg(Printer *printer, const Value *arg, Attr *dict_or_null);
void print_successor(Printer *printer, const Block *block);

typedef enum RegionStyle {
    REGION_PLAIN = 0,
    REGION_HIDE_ARGS = 1,       /* of the entry block */
    REGION_SHOW_TERMINATOR = 2, /* even if the op's table lets an empty one be left out */
    REGION_SHOW_EMPTY_BLOCK = 4,
} RegionStyle;

void print_region(Printer *printer, Region *region, unsigned style);

/* Which of an op's attributes a dictionary shows. By default, those that its format does not
 * mention and that differ from their defaults. */
typedef struct DictStyle {
    bool keyword;     /* ` attributes {...}`, not ` {...}` */
    bool segments;    /* show operandSegmentSizes */
    bool defaults;    /* show attributes that have their default value */
    SlotSet shown;    /* show these slots even though the format mentions them */
    Str hidden_extra; /* leave out this attribute, which has no slot */
} DictStyle;

/* Prints nothing if there is nothing to show. */
void print_op_dict(Printer *printer, const Op *op, DictStyle style);
