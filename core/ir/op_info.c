#include "core/ir/op_info.h"

#include "core/base/hash.h"
#include "core/ir/context.h"

const OpInfo *op_info_find(Str name)
{
    for (uint64_t i = hash_str(name);; i++) {
        uint16_t code = op_name_table[i % OP_NAME_TABLE_SIZE];
        if (code == OP_UNKNOWN)
            return NULL;
        if (str_equal(op_infos[code].name, name))
            return &op_infos[code];
    }
}

const DialectInfo *dialect_find(Str name)
{
    for (size_t i = 0; i < DIALECT_COUNT; i++)
        if (str_equal(dialect_infos[i].name, name))
            return &dialect_infos[i];
    return NULL;
}

/* `name` starts with a sigil. */
static bool names_dialect(Str name, Str dialect)
{
    return name.size > dialect.size + 1 && !memcmp(name.data + 1, dialect.data, dialect.size) &&
           (name.data[dialect.size + 1] == '.' || name.data[dialect.size + 1] == '<');
}

const KindInfo *kind_find(char sigil, Str dialect, Str mnemonic)
{
    for (size_t i = 0; i < COUNT_OF(kind_infos); i++) {
        Str name = kind_infos[i].name;
        if (name.size == dialect.size + mnemonic.size + 2 && name.data[0] == sigil &&
            names_dialect(name, dialect) &&
            !memcmp(name.data + dialect.size + 2, mnemonic.data, mnemonic.size))
            return &kind_infos[i];
    }
    return NULL;
}

bool attr_in_dialect(const Attr *attr, Str dialect)
{
    if (attr->kind >= KIND_BUILTIN_END)
        return names_dialect(kind_info(attr->kind)->name, dialect);
    return (attr->kind == KIND_OPAQUE || attr->kind == KIND_OPAQUE_TYPE) &&
           names_dialect(attr->str, dialect);
}

const OpInfo *op_info_foreign(Context *context, Str name)
{
    name = attr_string(context, name)->str;
    void **known = map_str_slot(&context->foreign_ops, name);
    if (!*known) {
        OpInfo *info = NEW(&context->arena, OpInfo);
        *info = op_infos[OP_UNKNOWN];
        info->name = name;
        *known = info;
    }
    return *known;
}

int attr_slot_index(const OpInfo *info, Str name)
{
    if (info->code == OP_UNKNOWN)
        return -1;
    for (int i = info->first_attr; i < info->first_region; i++)
        if (str_equal(info->slots[i].name, name))
            return i;
    return -1;
}

bool constraint_accepts_type(Context *context, const Constraint *constraint, const Type *type)
{
    if (constraint->accepts)
        return constraint->accepts(type);
    if (constraint->type)
        return type == context->types[constraint->type];
    return !constraint->kind || type->kind == constraint->kind;
}

static bool is_enum_value(const EnumInfo *info, int64_t value)
{
    if (!info->separator)
        return enum_case_name(info, value) != NULL;
    for (const EnumCase *each = info->cases; each->name; each++)
        value &= ~each->value;
    return value == 0;
}

bool constraint_accepts_attr(Context *context, const Constraint *constraint, const Attr *attr)
{
    if (constraint->element) {
        if (attr->kind != KIND_ARRAY)
            return false;
        for (uint32_t i = 0; i < attr->count; i++)
            if (!constraint_accepts_attr(context, constraint->element, attr->items[i]))
                return false;
        return true;
    }
    if (!constraint->type)
        return constraint_accepts_type(context, constraint, attr);
    return attr->kind == (constraint->kind ? constraint->kind : KIND_INTEGER) &&
           attr->type == context->types[constraint->type] &&
           (!constraint->cases || is_enum_value(constraint->cases, attr->value));
}

Type *constraint_only_type(Context *context, const Constraint *constraint)
{
    if (constraint->type)
        return context->types[constraint->type];
    if (constraint->kind >= KIND_BUILTIN_END && !kind_info(constraint->kind)->parse)
        return INTERN(context, .kind = constraint->kind);
    return NULL;
}

Attr *constraint_attr(Context *context, const Constraint *constraint, int64_t value)
{
    if (constraint->type)
        return attr_integer(context, context->types[constraint->type], value);
    return INTERN(context, .kind = constraint->element ? KIND_ARRAY : constraint->kind,
                  .value = value);
}

Attr *slot_default(Context *context, const Slot *slot)
{
    Attr **made = &context->defaults[slot->default_index];
    if (!*made && slot->default_index) {
        const AttrDefault *spec = &attr_defaults[slot->default_index];
        *made = constraint_attr(context, spec->constraint, spec->value);
    }
    return *made;
}

const char *enum_case_name(const EnumInfo *info, int64_t value)
{
    const EnumCase *each = info->cases;
    while (each->name && each->value != value)
        each++;
    return each->name;
}
