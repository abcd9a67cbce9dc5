/* Attributes and types. Both are immutable, interned nodes of one shape, so equality is a pointer
 * comparison, and a type can stand wherever an attribute can. A kind uses the fields that its
 * comment names and leaves the others zero. */
#pragma once

#include <stdint.h>

#include "core/base/str.h"

typedef struct Context Context;
typedef struct Attr Attr;
typedef Attr Type;

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

/* Dialects number their kinds from KIND_BUILTIN_END: see the `type`, `attr` and `enum` rows of
 * their tables. */
enum {
    KIND_INVALID,

    KIND_INTEGER_TYPE,  /* value: width; high: Signedness */
    KIND_INDEX_TYPE,    /* no fields */
    KIND_FLOAT_TYPE,    /* value: index in float_formats */
    KIND_NONE_TYPE,     /* no fields */
    KIND_COMPLEX_TYPE,  /* type: of a part */
    KIND_TUPLE_TYPE,    /* items */
    KIND_FUNCTION_TYPE, /* items: inputs, then results; value: number of inputs */
    KIND_VECTOR_TYPE,   /* ints: shape; type: element; value: a bit for each scalable dimension */
    KIND_TENSOR_TYPE,   /* ints: shape; type: element; value: 1 if unranked; items: encoding */
    KIND_MEMREF_TYPE,   /* as a tensor; items: layout and memory space, each NULL by default */
    KIND_OPAQUE_TYPE,   /* as KIND_OPAQUE */

    KIND_UNIT,          /* no fields */
    KIND_INTEGER,       /* value, high: see attr_wide; type */
    KIND_FLOAT,         /* value, high: the bits; type */
    KIND_STRING,        /* str; type: rarely set */
    KIND_SYMBOL,        /* items: the names from the root to the leaf, as strings */
    KIND_ARRAY,         /* items */
    KIND_DICT,          /* items: name, value, name, value..., sorted by name */
    KIND_DENSE_ARRAY,   /* ints: values or float bits; type: element */
    KIND_DENSE,         /* str: little-endian data in hex; type: shaped; value: 1 for a splat */
    KIND_DENSE_STRINGS, /* items; type: shaped; value: 1 for a splat */
    KIND_SPARSE,        /* items: dense indices and values; type: shaped */
    KIND_RESOURCE,      /* items: the key, a string; type: shaped */
    KIND_DISTINCT,      /* value: its number in the source; items: what it refers to */
    KIND_STRIDED,       /* ints: strides; value: offset */
    /* str: the text between the angle brackets; value, high: how many dimensions and symbols;
     * ints: for each result the dimension that it is, or -1 */
    KIND_AFFINE_MAP,
    KIND_AFFINE_SET,  /* the same, with no ints */
    KIND_AFFINE_EXPR, /* see affine.h */
    /* Kept as text. str: up to the first nested attribute; items: each nested attribute and the
     * string that follows it; type: after a colon, if any. */
    KIND_OPAQUE,

    KIND_UNKNOWN_LOC,  /* no fields */
    KIND_FILE_LOC,     /* type: file name; value: line; high: column; ints: end line and column */
    KIND_NAME_LOC,     /* items: name and child */
    KIND_CALLSITE_LOC, /* items: callee and caller */
    KIND_FUSED_LOC,    /* items: locations; type: metadata */

    KIND_BUILTIN_END
};

typedef enum Signedness {
    SIGNLESS,
    SIGNED,
    UNSIGNED,
} Signedness;

/* The `?` of a shape, a stride or an offset. */
#define DYNAMIC_SIZE INT64_MIN

struct Attr {
    /* These fields are the node's identity. */
    uint32_t kind;
    uint16_t depth;     /* of nesting; set by attr_intern */
    uint16_t has_named; /* a named type is in the tree; set by attr_intern */
    uint32_t count, int_count;
    int64_t value, high;
    Type *type;
    Attr **items;
    const int64_t *ints;
    Str str;

    Attr *body;          /* of a named type, once it is defined */
    Str spelling;        /* the parser's: how the source has written a dialect's type or a file */
    Str text;            /* the printer's copy of how the node prints */
    struct Alias *alias; /* the printer's */
};

typedef struct Attrs {
    Attr **items;
    uint32_t count;
} Attrs;
typedef Attrs Types;

#define ATTRS(...) ((Attrs){(Attr *[]){__VA_ARGS__}, COUNT_OF(((Attr *[]){__VA_ARGS__}))})
#define TYPES ATTRS
#define NO_TYPES ((Types){0})

/* Returns the one node equal to `key`, copying what `key` points at if it is new. */
Attr *attr_intern(Context *context, const Attr *key);
#define INTERN(context, ...) attr_intern(context, &(Attr){__VA_ARGS__})

/* A type that is identified by its name and gets its `body` later, so it can contain itself. */
Type *type_named(Context *context, uint32_t kind, Str name);

Type *type_integer(Context *context, int64_t width, Signedness signedness);
Type *type_function(Context *context, Types inputs, Types results);

Attr *attr_unit(Context *context);
Attr *attr_bool(Context *context, bool value);
/* Wraps the value to the type's width. */
Attr *attr_integer(Context *context, Type *type, Wide value);
Attr *attr_float_bits(Context *context, Type *type, UnsignedWide bits);
Attr *attr_string(Context *context, Str text);
/* `name` is a string attribute. */
Attr *attr_symbol(Context *context, Attr *name);
Attr *attr_array(Context *context, Attrs items);
Attr *attr_dense_array(Context *context, Type *element, const int64_t *values, uint32_t count);

/* Dictionaries. NULL is accepted for an empty one, and `dict_set` returns it for one. */
Attr *dict_get(const Attr *dict, Str name);
Attr *dict_set(Context *context, Attr *dict, Str name, Attr *value_or_null);

/* An integer's value, extended as its type says (signless counts as signed), or a float's bits. */
static inline Wide attr_wide(const Attr *attr)
{
    return (Wide)((UnsignedWide)(uint64_t)attr->high << 64 | (uint64_t)attr->value);
}

static inline Attrs attr_items(const Attr *attr)
{
    return attr ? (Attrs){attr->items, attr->count} : (Attrs){0};
}

static inline Types function_inputs(const Type *function)
{
    return (Types){function->items, (uint32_t)function->value};
}

static inline Types function_results(const Type *function)
{
    uint32_t inputs = (uint32_t)function->value;
    return function->count ? (Types){function->items + inputs, function->count - inputs} : NO_TYPES;
}

static inline Attr *symbol_leaf(const Attr *symbol)
{
    return symbol->items[symbol->count - 1];
}

/* Of a vector, tensor or memref. */
static inline bool shaped_has_rank(const Type *type)
{
    return type->kind == KIND_VECTOR_TYPE || !type->value;
}

/* A bit for each scalable dimension. */
static inline int64_t vector_scalable_dimensions(const Type *vector)
{
    return vector->value;
}

/* Of an integer or index type. */
static inline Signedness type_signedness(const Type *type)
{
    return (Signedness)type->high;
}

/* Of an integer, index or float type. */
uint32_t type_bit_width(const Type *type);
/* The value that the low bits have in an integer or index type. */
Wide type_wrap(const Type *type, Wide value);

static inline bool attr_is_location(const Attr *attr)
{
    return attr->kind >= KIND_UNKNOWN_LOC && attr->kind <= KIND_FUSED_LOC;
}
