/* The attributes may come from a user's text, so one of the wrong form reads as absent. */
#include "core/device/kernel.h"

#include "runtime/kernel/bindings.h"
#include "runtime/kernel/output.h"

#define LEVELS STR("acckiln.levels")
#define BLOCK STR("acckiln.block")
#define CALLS_ROUTINES STR("acckiln.calls_routines")
#define COMBINES STR("acckiln.combines")
#define VARIABLE STR("acckiln.variable")
#define ROLE STR("acckiln.role")
#define DIMENSION STR("acckiln.dimension")
#define DISTINCT STR("llvm.noalias")

enum {
    /* So many threads have room for all the registers that they can use. */
    MOST_FIXED_THREADS = 256
};

/* By their bits in Levels. */
static const char *const level_names[] = {"vector", "worker", "gang", "gang2", "gang3"};

static const Attr *attr_of_kind(const Attr *dict, Str name, uint32_t kind)
{
    const Attr *attr = dict_get(dict, name);
    return attr && attr->kind == kind ? attr : NULL;
}

static Str text_in(const Attr *dict, Str name)
{
    const Attr *text = attr_of_kind(dict, name, KIND_STRING);
    return text ? text->str : STR("");
}

static int64_t size_in(const Attr *dict, Str name, uint32_t index, int64_t least, int64_t most)
{
    const Attr *sizes = attr_of_kind(dict, name, KIND_DENSE_ARRAY);
    int64_t size = sizes && index < sizes->int_count ? sizes->ints[index] : 1;
    return size < least || size > most ? 1 : size;
}

Kernel kernel_read(const Op *function)
{
    const Attr *dict = function->extra;
    Kernel kernel = {
        .lanes = size_in(dict, BLOCK, 0, 0, MOST_THREADS),
        .workers = size_in(dict, BLOCK, 1, 0, MOST_THREADS),
        .calls_routines = dict_get(dict, CALLS_ROUTINES),
        .combines = dict_get(dict, COMBINES),
        .uses_heap = dict_get(dict, ACCKILN_USES_HEAP),
    };
    for (uint32_t i = 0; i < GANG_DIMENSIONS; i++)
        kernel.gangs[i] = size_in(dict, ACCKILN_GRID, i, GANGS_AT_RUN_TIME, INT64_MAX);
    Attrs levels = attr_items(attr_of_kind(dict, LEVELS, KIND_ARRAY));
    for (uint32_t i = 0; i < levels.count; i++)
        for (uint32_t bit = 0; bit < COUNT_OF(level_names); bit++)
            kernel.levels |= (Levels)str_is(levels.items[i]->str, level_names[bit]) << bit;
    return kernel;
}

static Attr *set_flag(Context *context, Attr *dict, Str name, bool value)
{
    return dict_set(context, dict, name, value ? attr_unit(context) : NULL);
}

void kernel_write(Context *context, Op *function, const Kernel *kernel)
{
    Type *word = context->types[TYPE_I64];
    Attrs levels = {(Attr * [COUNT_OF(level_names)]){0}, 0};
    for (uint32_t bit = COUNT_OF(level_names); bit--;)
        if (kernel->levels >> bit & 1)
            levels.items[levels.count++] = attr_string(context, str_from(level_names[bit]));
    Attr *dict = dict_set(context, function->extra, LEVELS, attr_array(context, levels));
    dict = dict_set(context, dict, ACCKILN_GRID,
                    attr_dense_array(context, word, kernel->gangs, GANG_DIMENSIONS));
    dict =
        dict_set(context, dict, BLOCK,
                 attr_dense_array(context, word, (int64_t[]){kernel->lanes, kernel->workers}, 2));
    dict = set_flag(context, dict, CALLS_ROUTINES, kernel->calls_routines);
    dict = set_flag(context, dict, COMBINES, kernel->combines);
    function->extra = set_flag(context, dict, ACCKILN_USES_HEAP, kernel->uses_heap);
}

bool kernel_has_fixed_block(const Kernel *kernel)
{
    int64_t threads = kernel->lanes * kernel->workers;
    return threads && threads <= MOST_FIXED_THREADS;
}

Parameters parameters_read(Arena *arena, const Op *function)
{
    Types types = function_inputs(op_attr(function, SLOT_function_type));
    Attrs dicts = attr_items(op_attr(function, SLOT_arg_attrs));
    Parameters parameters = {0};
    for (uint32_t i = 0; i < types.count; i++) {
        const Attr *dict = i < dicts.count ? dicts.items[i] : NULL;
        const Attr *dimension = attr_of_kind(dict, DIMENSION, KIND_INTEGER);
        VEC_PUSH(arena, &parameters,
                 (Parameter){types.items[i], text_in(dict, VARIABLE), text_in(dict, ROLE),
                             dimension ? (uint32_t)dimension->value : 0, dict_get(dict, DISTINCT)});
    }
    return parameters;
}

void parameters_write(Context *context, Arena *scratch, Op *function, Parameters parameters)
{
    Attrs dicts = {NEW_ARRAY(scratch, Attr *, parameters.count), parameters.count};
    for (uint32_t i = 0; i < dicts.count; i++) {
        const Parameter *parameter = &parameters.items[i];
        Attr *dict = dict_set(context, NULL, ROLE, attr_string(context, parameter->role));
        if (parameter->dimension)
            dict = dict_set(context, dict, DIMENSION,
                            attr_integer(context, context->types[TYPE_I64], parameter->dimension));
        dict = set_flag(context, dict, DISTINCT, parameter->is_distinct);
        dicts.items[i] =
            dict_set(context, dict, VARIABLE, attr_string(context, parameter->variable));
    }
    op_set_attr(function, SLOT_arg_attrs, dicts.count ? attr_array(context, dicts) : NULL);
}

static OpList *list_for(DeviceSymbols *symbols, const Op *op)
{
    if (is_kernel(op))
        return &symbols->kernels;
    if (dict_get(op->extra, ACCKILN_EXPORT))
        return &symbols->exports;
    if (dict_get(op->extra, ACCKILN_IMPORT))
        return &symbols->imports;
    if (attr_of_kind(op->extra, ACCKILN_POINTS_AT, KIND_STRING))
        return &symbols->pointers;
    if (attr_of_kind(op->extra, ACCKILN_TYPE, KIND_FIR_TYPE))
        return &symbols->types;
    return attr_of_kind(op->extra, ACCKILN_STANDS_FOR, KIND_STRING) ? &symbols->bound_procedures
                                                                    : NULL;
}

DeviceSymbols device_symbols(Arena *arena, Op *module)
{
    DeviceSymbols symbols = {0};
    for (Op *op = module ? op_region(module, 0)->first->first : NULL; op; op = op->next) {
        const Attr *name = op_attr(op, SLOT_sym_name);
        if (!name)
            continue;
        OpList *list = list_for(&symbols, op);
        if (list)
            VEC_PUSH(arena, list, op);
        symbols.prints |= str_is(name->str, OUTPUT_LOG_NAME);
        symbols.looks_up_bindings |= str_is(name->str, BINDING_TABLE_NAME);
    }
    return symbols;
}

static Attr *without_ours(Context *context, Attr *dict)
{
    const Attr *all = dict;
    for (uint32_t i = 0; all && i < all->count; i += 2)
        if (str_starts_with(all->items[i]->str, STR("acckiln.")))
            dict = dict_set(context, dict, all->items[i]->str, NULL);
    return dict;
}

void strip_kernel_attrs(Context *context, Op *module)
{
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        Attrs old = attr_items(is_kernel(op) ? op_attr(op, SLOT_arg_attrs) : NULL);
        Attrs dicts = {NEW_ARRAY(&context->arena, Attr *, old.count), old.count};
        for (uint32_t i = 0; i < dicts.count; i++) {
            Attr *dict = without_ours(context, old.items[i]);
            dicts.items[i] = dict ? dict : INTERN(context, .kind = KIND_DICT);
        }
        if (dicts.count)
            op_set_attr(op, SLOT_arg_attrs, attr_array(context, dicts));
        op->extra = without_ours(context, op->extra);
    }
}

Str plain_name(Arena *arena, Str symbol)
{
    bool is_mangled = str_starts_with(symbol, STR("_Q"));
    char *name = arena_alloc(arena, 2 * symbol.size + 1);
    size_t size = 0;
    for (size_t i = is_mangled ? 2 : 0; i < symbol.size; i++) {
        char c = symbol.data[i];
        bool is_capital = c >= 'A' && c <= 'Z', is_digit = c >= '0' && c <= '9';
        if (is_mangled && is_capital) {
            /* flang starts each part of a name with a capital. */
            for (int count = size ? 2 : 0; count; count--)
                name[size++] = '_';
        } else {
            bool is_allowed = is_capital || (c >= 'a' && c <= 'z') || (is_digit && size);
            name[size++] = (char)(is_allowed ? c : '_');
        }
    }
    return (Str){name, size};
}
