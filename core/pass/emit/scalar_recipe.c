#include "core/pass/emit/scalar_recipe.h"

#include <ctype.h>

#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/section.h"
#include "core/text/printer.h"

/* The type's text with `_` for punctuation. */
static const char *flat_text(Context *context, Arena *arena, Type *type)
{
    const char *text = attr_text(context, type);
    char *flat = arena_copy(arena, text, strlen(text) + 1);
    for (char *at = flat; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    return flat;
}

/* These are flang's and LLVM's names, so that their recipes are found and used. */
static Str recipe_name(Context *context, Arena *arena, Type *type, bool optional)
{
    if (type->kind == KIND_MEMREF_TYPE)
        return arena_format(arena, "firstprivatization_%s", flat_text(context, arena, type));
    Type *scalar = type->type;
    const char *element =
        scalar->kind == KIND_FIR_LOGICAL ? arena_format(arena, "l%d", 8 * (int)scalar->value).data
        : scalar->kind == KIND_COMPLEX_TYPE
            ? arena_format(arena, "z%s", flat_text(context, arena, scalar->type) + 1).data
            : flat_text(context, arena, scalar);
    const char *address = type->kind == KIND_FIR_REF   ? "ref"
                          : type->kind == KIND_FIR_PTR ? "ptr"
                                                       : "heap";
    return arena_format(arena, "firstprivatization_%s%s_%s%s", optional ? "optional_" : "", address,
                        element, type->value ? "_volatile" : "");
}

static Value *emit_storage(Builder *builder, Type *type)
{
    if (type->kind == KIND_MEMREF_TYPE)
        return build_value(builder, OP_MEMREF_ALLOCA, NO_VALUES, type);
    Value *slot = emit_stack_slot(builder, type->type);
    return type->value ? build_value(builder, OP_FIR_VOLATILE_CAST, VALUES(slot), type)
                       : emit_convert(builder, slot, type);
}

/* The copy of an absent argument is absent. */
static void build_regions(Builder builder, Op *recipe, Type *type, bool optional)
{
    builder.block = build_block(&builder, op_named_region(recipe, SLOT_init), TYPES(type));
    Variable original = {.value = block_arg(builder.block, 0), .optional = optional};
    Value *copy = emit_storage(&builder, type);
    if (optional)
        copy = emit_select(&builder, emit_is_present(&builder, &original), copy, original.value);
    build_op(&builder, OP_ACC_YIELD, VALUES(copy), NO_TYPES);

    builder.block = build_block(&builder, op_named_region(recipe, SLOT_copy), TYPES(type, type));
    original.value = block_arg(builder.block, 0);
    copy = block_arg(builder.block, 1);
    Guard guard = guard_begin(&builder, emit_is_present(&builder, &original), NO_VALUES);
    emit_store(&builder, emit_load(&builder, original.value, type->type), copy);
    guard_end(&builder, guard, NO_VALUES);
    build_op(&builder, OP_ACC_TERMINATOR, NO_VALUES, NO_TYPES);
}

static Op *find_or_add(Context *context, Arena *arena, Op *module, const Op *entry, bool optional)
{
    Type *type = acc_entry_var(entry)->type;
    Str name = recipe_name(context, arena, type, optional);
    Op *recipe = symbol_find(context, module, attr_string(context, name));
    if (op_is(recipe, OP_ACC_FIRSTPRIVATE_RECIPE) && op_attr(recipe, SLOT_type) == type)
        return recipe;

    Builder builder = builder_at_start(context, op_region(module, 0)->first, entry);
    Attr *fresh = symbol_fresh_name(context, module, name);
    recipe = build_op(&builder, OP_ACC_FIRSTPRIVATE_RECIPE, NO_VALUES, NO_TYPES);
    op_set_attr(recipe, SLOT_sym_name, fresh);
    op_set_attr(recipe, SLOT_type, type);
    symbol_insert(context, module, builder.before, recipe);
    build_regions(builder_at_end(context, NULL, entry), recipe, type, optional);
    return recipe;
}

Attr *scalar_recipe(Context *context, Map *known, Op *module, const Op *firstprivate)
{
    Variable variable;
    Value *value = acc_entry_var(firstprivate);
    bool optional = variable_of(value, &variable) && variable.optional;
    Attr *key = attr_array(context, ATTRS(value->type, attr_bool(context, optional)));
    if (!map_get(known, key))
        map_put(known, key, find_or_add(context, known->arena, module, firstprivate, optional));
    return attr_symbol(context, symbol_name(map_get(known, key)));
}
