#include "core/ir/attr.h"

#include "core/base/hash.h"
#include "core/ir/context.h"
#include "core/ir/floats.h"

static uint32_t hash_node(const Attr *key)
{
    uint64_t scalars[] = {key->kind, (uint64_t)key->value, (uint64_t)key->high,
                          (uintptr_t)key->type};
    uint64_t hash = key->kind;
    if (key->value || key->high || key->type || !(key->str.size || key->count))
        hash = hash_bytes(scalars, sizeof scalars, 0);
    if (key->str.size)
        hash = hash_bytes(key->str.data, key->str.size, hash);
    if (key->count)
        hash = hash_bytes(key->items, key->count * sizeof(Attr *), hash);
    if (key->int_count)
        hash = hash_bytes(key->ints, key->int_count * sizeof(int64_t), hash);
    return (uint32_t)hash;
}

static bool nodes_equal(const Attr *a, const Attr *b)
{
    return a->kind == b->kind && a->value == b->value && a->high == b->high && a->type == b->type &&
           a->count == b->count && a->int_count == b->int_count && str_equal(a->str, b->str) &&
           (!a->count || !memcmp(a->items, b->items, a->count * sizeof(Attr *))) &&
           (!a->int_count || !memcmp(a->ints, b->ints, a->int_count * sizeof(int64_t)));
}

static void grow_table(Context *context)
{
    InternTable old = context->interned;
    InternTable *table = &context->interned;
    table->capacity = old.capacity ? old.capacity * 4 : 512;
    table->hashes = NEW_ARRAY(&context->arena, uint32_t, table->capacity);
    table->nodes = NEW_ARRAY(&context->arena, Attr *, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (!old.hashes[i])
            continue;
        uint32_t at = old.hashes[i] & (table->capacity - 1);
        while (table->hashes[at])
            at = (at + 1) & (table->capacity - 1);
        table->hashes[at] = old.hashes[i];
        table->nodes[at] = old.nodes[i];
    }
}

static void inherit(Attr *node, const Attr *child)
{
    if (!child)
        return;
    if (child->depth >= node->depth && child->depth < UINT16_MAX)
        node->depth = child->depth + 1;
    node->has_named |= child->has_named;
}

static Attr *copy_node(Context *context, const Attr *key)
{
    Arena *arena = &context->arena;
    Attr *node = NEW(arena, Attr);
    *node = *key;
    node->depth = 0;
    node->body = NULL;
    node->spelling = node->text = (Str){0};
    node->alias = NULL;
    if (key->count)
        node->items = arena_copy(arena, key->items, key->count * sizeof(Attr *));
    if (key->int_count)
        node->ints = arena_copy(arena, key->ints, key->int_count * sizeof(int64_t));
    /* The source outlives the job, so megabytes of constants need no copy. */
    if ((uintptr_t)key->str.data - (uintptr_t)context->source.data >= context->source.size)
        node->str.data = arena_copy(arena, key->str.data, key->str.size);

    inherit(node, node->type);
    for (uint32_t i = 0; i < node->count; i++)
        inherit(node, node->items[i]);
    return node;
}

Attr *attr_intern(Context *context, const Attr *key)
{
    InternTable *table = &context->interned;
    if (table->count >= table->capacity / 4 * 3)
        grow_table(context);

    uint32_t hash = hash_node(key) | 1U << 31; /* zero marks a free entry */
    uint32_t at = hash & (table->capacity - 1);
    for (; table->hashes[at]; at = (at + 1) & (table->capacity - 1))
        if (table->hashes[at] == hash && nodes_equal(table->nodes[at], key))
            return table->nodes[at];

    table->nodes[at] = copy_node(context, key);
    table->hashes[at] = hash;
    table->count++;
    return table->nodes[at];
}

Type *type_named(Context *context, uint32_t kind, Str name)
{
    return INTERN(context, .kind = kind, .str = name, .has_named = true);
}

Type *type_integer(Context *context, int64_t width, Signedness signedness)
{
    return INTERN(context, .kind = KIND_INTEGER_TYPE, .value = width, .high = signedness);
}

Type *type_function(Context *context, Types inputs, Types results)
{
    Type *few[16];
    uint32_t count = inputs.count + results.count;
    Type **items = count <= COUNT_OF(few) ? few : NEW_ARRAY(&context->arena, Type *, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = i < inputs.count ? inputs.items[i] : results.items[i - inputs.count];
    return INTERN(context, .kind = KIND_FUNCTION_TYPE, .items = count ? items : NULL,
                  .count = count, .value = inputs.count);
}

uint32_t type_bit_width(const Type *type)
{
    if (type->kind == KIND_FLOAT_TYPE)
        return float_format(type)->width;
    return type->kind == KIND_INTEGER_TYPE ? (uint32_t)type->value : 64;
}

Attr *attr_unit(Context *context)
{
    return context->unit;
}

Attr *attr_bool(Context *context, bool value)
{
    return attr_integer(context, context->types[TYPE_I1], value);
}

static Attr *intern_wide(Context *context, uint32_t kind, Type *type, UnsignedWide bits)
{
    return INTERN(context, .kind = kind, .type = type, .value = (int64_t)bits,
                  .high = (int64_t)(bits >> 64));
}

Wide type_wrap(const Type *type, Wide value)
{
    uint32_t width = type_bit_width(type);
    UnsignedWide bits = (UnsignedWide)value;
    if (width < 128) {
        /* `true` is 1, which is what callers expect of a flag. */
        bool is_unsigned =
            type_signedness(type) == UNSIGNED || (width == 1 && type_signedness(type) == SIGNLESS);
        UnsignedWide mask = ((UnsignedWide)1 << width) - 1;
        bool negative = !is_unsigned && width && (bits >> (width - 1) & 1);
        bits = negative ? bits | ~mask : bits & mask;
    }
    return (Wide)bits;
}

Attr *attr_integer(Context *context, Type *type, Wide value)
{
    return intern_wide(context, KIND_INTEGER, type, (UnsignedWide)type_wrap(type, value));
}

Attr *attr_float_bits(Context *context, Type *type, UnsignedWide bits)
{
    return intern_wide(context, KIND_FLOAT, type, bits);
}

Attr *attr_string(Context *context, Str text)
{
    return INTERN(context, .kind = KIND_STRING, .str = text);
}

Attr *attr_symbol(Context *context, Attr *name)
{
    return INTERN(context, .kind = KIND_SYMBOL, .items = &name, .count = 1);
}

Attr *attr_array(Context *context, Attrs items)
{
    return INTERN(context, .kind = KIND_ARRAY, .items = items.items, .count = items.count);
}

Attr *attr_dense_array(Context *context, Type *element, const int64_t *values, uint32_t count)
{
    return INTERN(context, .kind = KIND_DENSE_ARRAY, .type = element, .ints = values,
                  .int_count = count);
}

Attr *dict_get(const Attr *dict, Str name)
{
    for (uint32_t i = 0; dict && i < dict->count; i += 2)
        if (str_equal(dict->items[i]->str, name))
            return dict->items[i + 1];
    return NULL;
}

Attr *dict_set(Context *context, Attr *dict, Str name, Attr *value_or_null)
{
    if (dict_get(dict, name) == value_or_null)
        return dict;
    Attrs old = attr_items(dict);
    Attr **items = NEW_ARRAY(&context->arena, Attr *, old.count + 2);
    uint32_t count = 0, i = 0;
    for (; i < old.count && str_compare(old.items[i & ~1U]->str, name) < 0; i++)
        items[count++] = old.items[i];
    if (i < old.count && str_equal(old.items[i]->str, name))
        i += 2;
    if (value_or_null) {
        items[count++] = attr_string(context, name);
        items[count++] = value_or_null;
    }
    while (i < old.count)
        items[count++] = old.items[i++];
    return count ? INTERN(context, .kind = KIND_DICT, .items = items, .count = count) : NULL;
}
