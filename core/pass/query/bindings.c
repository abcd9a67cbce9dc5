#include "core/pass/query/bindings.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/query/routines.h"

enum {
    MOST_ANCESTORS = 1000 /* the text may make a type its own */
};

Bindings bindings_of(Context *context, Arena *arena, Op *module)
{
    Bindings bindings = {context, module, {.arena = arena}};
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        const Type *parent = op_is(op, OP_FIR_TYPE_INFO) ? op_attr(op, SLOT_parent_type) : NULL;
        if (!parent)
            continue;
        void **slot = map_slot(&bindings.extensions, parent);
        OpList *list = *slot = *slot ? *slot : NEW(arena, OpList);
        VEC_PUSH(arena, list, op);
    }
    return bindings;
}

static Op *first_entry(const Op *info)
{
    const Block *table =
        op_is(info, OP_FIR_TYPE_INFO) ? op_named_region(info, SLOT_dispatch_table)->first : NULL;
    return table ? table->first : NULL;
}

static Op *entry_function(Context *context, Op *module, const Op *entry)
{
    Op *function = op_attr(entry, SLOT_deferred)
                       ? NULL
                       : symbol_find(context, module, symbol_leaf(op_attr(entry, SLOT_proc)));
    return op_is(function, OP_FUNC_FUNC) ? function : NULL;
}

static BoundProcedure find_binding(Context *context, Op *module, const Op *info, const Op *dispatch)
{
    uint32_t index = 0;
    for (const Op *entry = first_entry(info); op_is(entry, OP_FIR_DT_ENTRY); entry = entry->next) {
        if (op_attr(entry, SLOT_method) == op_attr(dispatch, SLOT_method))
            return (BoundProcedure){op_attr(info, SLOT_type),
                                    entry_function(context, module, entry), index};
        index++;
    }
    return (BoundProcedure){0};
}

static Op *type_info(Context *context, Op *module, const Type *type)
{
    Op *info = type && type->kind == KIND_FIR_TYPE
                   ? symbol_find(context, module, attr_string(context, type->str))
                   : NULL;
    return op_is(info, OP_FIR_TYPE_INFO) ? info : NULL;
}

static Op *declared_info(Context *context, Op *module, const Op *dispatch)
{
    return type_info(context, module, fir_scalar_type(op_operand(dispatch, SLOT_object)->type));
}

uint32_t ancestor_count(Context *context, Op *module, const Type *type)
{
    uint32_t count = 0;
    const Op *info = type_info(context, module, type);
    while (info && count < MOST_ANCESTORS &&
           (info = type_info(context, module, op_attr(info, SLOT_parent_type))))
        count++;
    return count;
}

BoundProcedure declared_binding(Context *context, Op *module, const Op *dispatch)
{
    return find_binding(context, module, declared_info(context, module, dispatch), dispatch);
}

BoundProcedures device_bindings(const Bindings *bindings, const Op *dispatch)
{
    Arena *arena = bindings->extensions.arena;
    Op *declared = declared_info(bindings->context, bindings->module, dispatch);
    OpList infos = {0};
    Map seen = {.arena = arena};
    BoundProcedures found = {0};
    if (declared)
        VEC_PUSH(arena, &infos, declared);
    for (uint32_t i = 0; i < infos.count; i++) {
        Op *info = infos.items[i];
        if (map_get(&seen, info))
            continue;
        map_put(&seen, info, info);
        BoundProcedure bound = find_binding(bindings->context, bindings->module, info, dispatch);
        if (bound.function && (function_has_body(bound.function) ||
                               dict_get(bound.function->extra, ACC_ROUTINE_INFO)))
            VEC_PUSH(arena, &found, bound);
        const OpList *extensions = map_get(&bindings->extensions, op_attr(info, SLOT_type));
        for (uint32_t j = 0; extensions && j < extensions->count; j++)
            VEC_PUSH(arena, &infos, extensions->items[j]);
    }
    return found;
}

Map bound_functions(Context *context, Arena *arena, Op *module)
{
    Map functions = {.arena = arena};
    FOR_EACH_OP (op, op_region(module, 0)->first)
        for (const Op *entry = first_entry(op); op_is(entry, OP_FIR_DT_ENTRY);
             entry = entry->next) {
            Op *function = entry_function(context, module, entry);
            if (function)
                map_put(&functions, function, function);
        }
    return functions;
}
