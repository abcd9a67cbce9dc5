/* What the op tables (core/dialect/X/X.ops) become: opgen writes the arrays declared here, and the
 * enums of tables.gen.h. docs/op-tables.md describes the tables' language. */
#pragma once

#include "core/ir/attr.h"
#include "core/ir/tables.gen.h"

typedef struct Op Op;
typedef struct OpState OpState;
typedef struct Parser Parser;
typedef struct Printer Printer;

/* Types that every context holds ready. */
typedef enum CommonType {
    TYPE_UNSET,
    TYPE_I1,
    TYPE_I8,
    TYPE_I16,
    TYPE_I32,
    TYPE_I64,
    TYPE_UI32,
    TYPE_UI64,
    TYPE_INDEX,
    TYPE_F32,
    TYPE_F64,
    COMMON_TYPE_COUNT
} CommonType;

typedef struct EnumCase {
    const char *name;
    int64_t value;
} EnumCase;

typedef struct EnumInfo {
    const EnumCase *cases; /* ended by one with no name */
    const char *separator; /* set if the cases are flags */
    bool spaced;           /* `#dialect<name case>`, not `#dialect.name<case>` */
} EnumInfo;

/* A dialect's type or attribute. With neither hooks nor cases it has no parameters. */
typedef struct KindInfo {
    Str name; /* with its sigil: "!fir.ref" */
    Attr *(*parse)(Parser *parser, uint32_t kind);
    void (*print)(Printer *printer, Attr *attr);
    const EnumInfo *cases;
    bool enclosed; /* `#dialect<name...>`: what the hook prints is not in angle brackets */
    bool (*verify)(Context *context, Op *op, Attr *attr); /* of an op that has it outside a slot */
} KindInfo;

/* Which types or attributes a slot takes. With no field but the summary set, any. */
typedef struct Constraint {
    const char *summary;
    bool (*accepts)(const Attr *attr);
    const struct Constraint *element; /* an array of these */
    const EnumInfo *cases;
    uint16_t kind;
    uint8_t type; /* a CommonType: that type, or an integer attribute or dense array of it */
} Constraint;

typedef enum Arity {
    ARITY_ONE,
    ARITY_OPTIONAL,
    ARITY_MANY,
} Arity;

/* A named group of operands, results, regions or successors, or an attribute. */
typedef struct Slot {
    Str name;
    const Constraint *constraint;
    uint8_t arity;
    uint8_t min_blocks, max_blocks; /* of a region; a maximum of 0 means none */
    uint8_t default_index;          /* in attr_defaults; 0 for none */
} Slot;

typedef struct AttrDefault {
    const Constraint *constraint;
    int64_t value;
} AttrDefault;

/* A bit for each of an op's slots, by index. */
typedef uint64_t SlotSet;

/* Slots that share one type, or, with `derive`, a slot whose type follows from another's. */
typedef struct TypeRule {
    SlotSet same;
    Type *(*derive)(Context *context, Type *source); /* NULL if the source is unfit */
    uint8_t target, source;
} TypeRule;

typedef enum StepCode {
    STEP_END,
    STEP_TEXT,
    STEP_BLANK, /* text that is only spaces */
    STEP_OPERANDS,
    STEP_TYPES, /* of an operand or result slot */
    STEP_ALL_OPERANDS,
    STEP_ALL_OPERAND_TYPES,
    STEP_ALL_RESULT_TYPES,
    STEP_SIGNATURE, /* (operand types) -> result types */
    STEP_SLOT_SIGNATURE,
    STEP_ATTR,
    STEP_FULL_ATTR,
    STEP_SYMBOL_NAME, /* a string attribute, as `@name` */
    STEP_DICT,
    STEP_KEYWORD_DICT,
    STEP_REGION,
    STEP_BARE_REGION, /* without its entry block's arguments */
    STEP_SUCCESSOR,
    STEP_HOOK,
    STEP_OPTIONAL, /* the next `length` steps, if an anchor is present */
    STEP_ELSE,     /* follows an optional group: the next `length` steps, if that was left out */
    STEP_CLAUSES,  /* optional groups, `length` steps in all, read in any order */
} StepCode;

typedef struct FormatHook {
    void (*parse)(Parser *parser, OpState *state, const SlotName *slots);
    void (*print)(Printer *printer, Op *op, const SlotName *slots);
    const SlotName *slots; /* its arguments in the table, ended by SLOT_NONE */
} FormatHook;

/* One step of a format program, which both the parser and the printer run. */
typedef struct Step {
    uint8_t code, slot;
    bool has_else;
    uint16_t length; /* of the text, or of a group in steps */
    union {
        const char *text;
        const FormatHook *hook;
        SlotSet anchors;
    };
} Step;

enum {
    OP_MAX_OPERAND_SLOTS = 16,
    OP_MAX_ATTRS = 56,
    OP_MAX_NAME_HINT = 96,
};

typedef struct CountRange {
    uint32_t least, most;
} CountRange;

typedef bool VerifyHook(Context *context, Op *op);
/* The name of the group of results that starts at `result`; empty if none starts there. */
typedef Str NameHook(Context *context, Op *op, uint32_t result, char scratch[OP_MAX_NAME_HINT]);

typedef struct OpInfo {
    Str name;
    uint64_t traits;
    /* Operands, then results, attributes (sorted by name), regions and successors. */
    const Slot *slots;
    const SlotName *slot_names;
    const uint8_t *slot_numbers; /* by name: one more than the slot's index, or 0 */
    uint8_t first_result, first_attr, first_region, first_successor, slot_count;
    uint8_t dialect_size; /* of the name's first part */
    uint8_t rule_count;
    uint8_t varying_result; /* the result slot that varies in size; `first_attr` if none does */
    Dialect dialect;
    OpCode code;
    OpCode terminator; /* the one that its regions may leave out; OP_UNKNOWN for none */
    CountRange results, regions, successors;

    SlotSet in_format;   /* attributes that the format shows outside the dictionary */
    SlotSet defaulted;   /* attributes that get their default when none is given */
    SlotSet discardable; /* attributes that the generic form does not show as properties */
    SlotSet implied_in; /* if any, only these regions imply `terminator`, and others may end them */
    SlotSet reads, writes, atomic; /* operands through which it does so to memory */
    const Step *format;
    const TypeRule *rules;
    const OpCode *parents;     /* ended by OP_UNKNOWN; NULL for any */
    VerifyHook *const *verify; /* ended by NULL */
    NameHook *name_hook;
} OpInfo;

typedef struct DialectInfo {
    Str name;
    bool complete; /* an op that its table lacks is an error, not a foreign op */
} DialectInfo;

extern const OpInfo op_infos[OP_COUNT];
extern const uint16_t op_name_table[OP_NAME_TABLE_SIZE]; /* by hash_str, probed linearly */
extern const KindInfo kind_infos[KIND_COUNT - KIND_BUILTIN_END];
extern const AttrDefault attr_defaults[ATTR_DEFAULT_COUNT];
extern const DialectInfo dialect_infos[DIALECT_COUNT];

/* These return NULL for a name that no table has. */
const OpInfo *op_info_find(Str name);
const DialectInfo *dialect_find(Str name);
const KindInfo *kind_find(char sigil, Str dialect, Str mnemonic);

/* Describes an op that no table has: any operands, results, regions and successors, and one
 * attribute, its properties. */
const OpInfo *op_info_foreign(Context *context, Str name);

static inline const KindInfo *kind_info(uint32_t kind)
{
    return &kind_infos[kind - KIND_BUILTIN_END];
}

static inline bool attr_is_type(const Attr *attr)
{
    if (attr->kind < KIND_BUILTIN_END)
        return attr->kind <= KIND_OPAQUE_TYPE;
    return kind_info(attr->kind)->name.data[0] == '!';
}

/* Whether a dialect's type or attribute comes from the named one. */
bool attr_in_dialect(const Attr *attr, Str dialect);

/* Returns -1 if the op has no such slot. */
static inline int slot_index(const OpInfo *info, SlotName name)
{
    return info->slot_numbers[name] - 1;
}

/* The op has this slot. */
static inline const Slot *slot_named(const OpInfo *info, SlotName name)
{
    return &info->slots[slot_index(info, name)];
}

/* Returns the index of the attribute slot with this spelling, or -1. */
int attr_slot_index(const OpInfo *info, Str name);

/* The last region slot may stand for several regions. */
static inline const Slot *region_slot(const OpInfo *info, uint32_t region)
{
    uint32_t slot = info->first_region + region;
    return &info->slots[slot < info->first_successor ? slot : info->first_successor - 1U];
}

static inline SlotSet slot_bit(int index)
{
    return (SlotSet)1 << index;
}

static inline SlotSet region_slot_bit(const OpInfo *info, uint32_t region)
{
    bool has_regions = info->first_region < info->first_successor;
    return has_regions ? slot_bit((int)(region_slot(info, region) - info->slots)) : 0;
}

/* The terminator that the region may leave out; OP_UNKNOWN for none. */
static inline OpCode implied_terminator(const OpInfo *info, uint32_t region)
{
    SlotSet slot = region_slot_bit(info, region);
    return !info->implied_in || info->implied_in & slot ? info->terminator : OP_UNKNOWN;
}

bool constraint_accepts_type(Context *context, const Constraint *constraint, const Type *type);
bool constraint_accepts_attr(Context *context, const Constraint *constraint, const Attr *attr);
/* The only type that the constraint accepts, or NULL. */
Type *constraint_only_type(Context *context, const Constraint *constraint);
/* The enum or integer attribute of the constraint that holds `value`. */
Attr *constraint_attr(Context *context, const Constraint *constraint, int64_t value);
/* NULL for a slot with no default. */
Attr *slot_default(Context *context, const Slot *slot);
/* NULL if no one case has the value. */
const char *enum_case_name(const EnumInfo *info, int64_t value);
