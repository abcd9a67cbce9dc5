#include "core/ir/symbol.h"

Attr *symbol_name(const Op *op)
{
    Attr *name = op_attr(op, SLOT_sym_name);
    if (!name && op->info->code == OP_UNKNOWN) {
        Attr *properties = op_attr(op, SLOT_properties);
        if (properties && properties->kind == KIND_DICT)
            name = dict_get(properties, STR("sym_name"));
    }
    if (!name)
        name = dict_get(op->extra, STR("sym_name"));
    return name && name->kind == KIND_STRING ? name : NULL;
}

static Map *table_index(Context *context, Op *table)
{
    Map *index = map_get(&context->symbol_tables, table);
    if (index)
        return index;
    index = NEW(&context->arena, Map);
    index->arena = &context->arena;
    map_put(&context->symbol_tables, table, index);
    FOR_EACH_REGION (region, table)
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (op, block) {
                Attr *name = symbol_name(op);
                void **slot = name ? map_slot(index, name) : NULL;
                if (slot && !*slot)
                    *slot = op;
            }
    return index;
}

Op *symbol_find(Context *context, Op *table, Attr *name)
{
    Op *op = map_get(table_index(context, table), name);
    return op && op->block ? op : NULL;
}

Op *symbol_resolve(Context *context, Op *from, const Attr *reference)
{
    for (Op *table = from; table; table = op_parent(table)) {
        /* A foreign op with a name, such as gpu.module, may be a table too. */
        bool foreign = op_is(table, OP_UNKNOWN) && symbol_name(table);
        if (!foreign && !op_has(table, TRAIT_SYMBOL_TABLE))
            continue;
        Op *op = table;
        for (uint32_t i = 0; op && i < reference->count; i++)
            op = symbol_find(context, op, reference->items[i]);
        if (op || !foreign)
            return op;
    }
    return NULL;
}

Attr *symbol_fresh_name(Context *context, Op *table, Str wanted)
{
    Attr *plain = attr_string(context, wanted), *name = plain;
    while (symbol_find(context, table, name)) {
        /* Counting on from the last finds a free name at once, however many share `wanted`. */
        void **slot = map_slot(&context->name_counts, plain);
        uint32_t *count = *slot = *slot ? *slot : NEW(&context->arena, uint32_t);
        name = attr_string(context,
                           arena_format(&context->arena, "%.*s_%u", STR_ARGS(wanted), ++*count));
    }
    return name;
}

void symbol_restart_numbering(Context *context)
{
    if (context->name_counts.count)
        context->name_counts = (Map){.arena = &context->arena};
}

void symbol_insert(Context *context, Op *table, Op *before, Op *symbol)
{
    block_insert(op_region(table, 0)->first, before, symbol);
    map_put(table_index(context, table), symbol_name(symbol), symbol);
}
