#include "core/pass/emit/scalar_recipe.h"

#include "core/dialect/fir/types.h"
#include <ctype.h>

#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/section.h"
#include "core/text/printer.h"

typedef struct RecipeKey {
    OpCode code;
    Type *type;
    int64_t combiner;
    bool optional;
} RecipeKey;

#define KEEPS_CHANGES STR("acckiln.keeps_changes")

static bool is_for_changes(const RecipeKey *key)
{
    return key->code == OP_ACC_REDUCTION_RECIPE && !key->combiner;
}

bool recipe_keeps_changes(const Op *recipe)
{
    return recipe && dict_get(recipe->extra, KEEPS_CHANGES);
}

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
static Str recipe_name(Context *context, Arena *arena, const RecipeKey *key)
{
    Type *type = key->type;
    const char *kind = key->code == OP_ACC_PRIVATE_RECIPE ? "privatization" : "firstprivatization";
    if (is_for_changes(key))
        kind = "changes";
    else if (key->code == OP_ACC_REDUCTION_RECIPE)
        kind = arena_format(arena, "reduction_%s",
                            enum_case_name(kind_info(KIND_ACC_OPERATOR)->cases, key->combiner))
                   .data;
    if (type->kind == KIND_MEMREF_TYPE)
        return arena_format(arena, "%s_%s", kind, flat_text(context, arena, type));
    Type *scalar = type->type;
    const char *element =
        scalar->kind == KIND_FIR_LOGICAL
            ? arena_format(arena, "l%d", 8 * (int)fir_kind(scalar)).data
        : scalar->kind == KIND_COMPLEX_TYPE
            ? arena_format(arena, "z%s", flat_text(context, arena, scalar->type) + 1).data
            : flat_text(context, arena, scalar);
    const char *address = type->kind == KIND_FIR_REF   ? "ref"
                          : type->kind == KIND_FIR_PTR ? "ptr"
                                                       : "heap";
    return arena_format(arena, "%s_%s%s_%s%s", kind, key->optional ? "optional_" : "", address,
                        element, fir_is_volatile(type) ? "_volatile" : "");
}

static Value *emit_storage(Builder *builder, Type *type)
{
    if (type->kind == KIND_MEMREF_TYPE)
        return build_value(builder, OP_MEMREF_ALLOCA, NO_VALUES, type);
    Value *slot = emit_stack_slot(builder, type->type);
    return fir_is_volatile(type) ? build_value(builder, OP_FIR_VOLATILE_CAST, VALUES(slot), type)
                                 : emit_convert(builder, slot, type);
}

static void emit_transfer(Builder *builder, const RecipeKey *key, Value *source, Value *target)
{
    Variable variable = {.value = source, .optional = key->optional};
    Guard guard = guard_begin(builder, emit_is_present(builder, &variable), NO_VALUES);
    emit_store(builder, emit_load(builder, source, key->type->type), target);
    guard_end(builder, guard, NO_VALUES);
}

/* The copy of an absent argument is absent. */
static void build_init(Builder builder, Op *recipe, const RecipeKey *key)
{
    Type *type = key->type;
    builder.block = build_block(&builder, op_named_region(recipe, SLOT_init), TYPES(type));
    Variable original = {.value = block_arg(builder.block, 0), .optional = key->optional};
    Value *copy = emit_storage(&builder, type);
    if (is_for_changes(key))
        emit_transfer(&builder, key, original.value, copy);
    else if (key->combiner)
        emit_store(
            &builder,
            emit_identity(&builder, key->combiner, emit_load(&builder, original.value, type->type)),
            copy);
    if (key->optional)
        copy = emit_select(&builder, emit_is_present(&builder, &original), copy, original.value);
    build_op(&builder, OP_ACC_YIELD, VALUES(copy), NO_TYPES);
}

static void build_copy(Builder builder, Op *recipe, const RecipeKey *key)
{
    Type *type = key->type;
    builder.block = build_block(&builder, op_named_region(recipe, SLOT_copy), TYPES(type, type));
    emit_transfer(&builder, key, block_arg(builder.block, 0), block_arg(builder.block, 1));
    build_op(&builder, OP_ACC_TERMINATOR, NO_VALUES, NO_TYPES);
}

static void build_combiner(Builder builder, Op *recipe, const RecipeKey *key)
{
    Type *type = key->type;
    op_set_attr(recipe, SLOT_reductionOperator,
                INTERN(builder.context, .kind = KIND_ACC_OPERATOR, .value = key->combiner));
    builder.block =
        build_block(&builder, op_named_region(recipe, SLOT_combiner), TYPES(type, type));
    Value *total = block_arg(builder.block, 0), *part = block_arg(builder.block, 1);
    if (is_for_changes(key)) {
        recipe->extra = dict_set(builder.context, NULL, KEEPS_CHANGES, attr_unit(builder.context));
        emit_transfer(&builder, key, part, total);
    } else {
        Value *left = emit_load(&builder, total, type->type);
        Value *right = emit_load(&builder, part, type->type);
        emit_store(&builder, emit_combine(&builder, key->combiner, left, right), total);
    }
    build_op(&builder, OP_ACC_YIELD, VALUES(total), NO_TYPES);
}

static Op *find_or_add(Context *context, Arena *arena, Op *module, const Op *entry,
                       const RecipeKey *key)
{
    Str name = recipe_name(context, arena, key);
    Op *recipe = symbol_find(context, module, attr_string(context, name));
    if (op_is(recipe, key->code) && op_attr(recipe, SLOT_type) == key->type &&
        op_attr_value(recipe, SLOT_reductionOperator) == key->combiner &&
        recipe_keeps_changes(recipe) == is_for_changes(key))
        return recipe;

    Builder builder = builder_at_start(context, op_region(module, 0)->first, entry);
    Attr *fresh = symbol_fresh_name(context, module, name);
    recipe = build_op(&builder, key->code, NO_VALUES, NO_TYPES);
    op_set_attr(recipe, SLOT_sym_name, fresh);
    op_set_attr(recipe, SLOT_type, key->type);
    symbol_insert(context, module, builder.before, recipe);
    builder = builder_at_end(context, NULL, entry);
    build_init(builder, recipe, key);
    if (key->code == OP_ACC_FIRSTPRIVATE_RECIPE)
        build_copy(builder, recipe, key);
    if (key->code == OP_ACC_REDUCTION_RECIPE)
        build_combiner(builder, recipe, key);
    return recipe;
}

Attr *scalar_recipe(Context *context, Map *known, Op *module, const Op *entry, int64_t combiner)
{
    Variable variable;
    Value *value = acc_entry_var(entry);
    RecipeKey key = {acc_recipe_code(entry), value->type, combiner,
                     variable_of(value, &variable) && variable.optional};
    const int64_t numbers[] = {key.code, combiner, key.optional};
    Attr *both =
        attr_array(context, ATTRS(key.type, attr_dense_array(context, context->types[TYPE_I64],
                                                             numbers, COUNT_OF(numbers))));
    if (!map_get(known, both))
        map_put(known, both, find_or_add(context, known->arena, module, entry, &key));
    return attr_symbol(context, symbol_name(map_get(known, both)));
}
