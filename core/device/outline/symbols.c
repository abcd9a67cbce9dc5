/* Copies what device code names. Nothing in the copies may depend on the rest of the host's module,
 * or an edit there would miss the cache of device results. */
#include "core/device/outline/outline.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/slot.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/symbol_uses.h"

static bool is_defined_constant(const Op *global)
{
    return op_attr(global, SLOT_constant) && global_has_value(global) &&
           !str_contains(symbol_name(global)->str, STR("E.dt."));
}

static Op *declare_global(Builder *builder, const Op *global)
{
    static const SlotName dropped[] = {SLOT_initVal, SLOT_initial_value, SLOT_value, SLOT_linkName};
    Op *copy = build_like(builder, global->info->code, global, NO_TYPES);
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        if (op_attr(copy, dropped[i]))
            op_set_attr(copy, dropped[i], NULL);
    return copy;
}

Op *copy_symbol(Context *context, Arena *scratch, Op *module, Op *symbol)
{
    Builder builder = builder_at_end(context, op_region(module, 0)->first, symbol);
    bool is_declared =
        (op_is_global(symbol) && !is_defined_constant(symbol)) || op_is(symbol, OP_FIR_TYPE_INFO);
    Op *copy = is_declared ? declare_global(&builder, symbol)
                           : build_clone(&builder, symbol, &(Map){.arena = scratch});
    if (op_is(copy, OP_FIR_GLOBAL) && !is_declared)
        op_set_attr(copy, SLOT_linkName, attr_string(context, STR("internal")));
    copy->extra = dict_set(context, copy->extra, STR("fir.host_symbol"), NULL);
    symbol_insert(context, module, NULL, copy);
    return copy;
}

typedef struct Copier {
    Context *context;
    Arena *scratch;
    Op *module, *host;
    Map renamed;
} Copier;

/* flang numbers its array constants through the whole file. */
static Attr *stable_name(Copier *copier, Attr *name)
{
    if (!str_starts_with(name->str, STR("_QQro.")))
        return name;
    void **slot = map_slot(&copier->renamed, name);
    if (!*slot)
        *slot = attr_string(copier->context, arena_format(copier->scratch, "_QQro.constant.%u",
                                                          copier->renamed.count));
    return *slot;
}

static void need(Copier *copier, Attr *name)
{
    Context *context = copier->context;
    Attr *own = stable_name(copier, name);
    Op *symbol = symbol_find(context, copier->host, name);
    if (!symbol || symbol_find(context, copier->module, own))
        return;
    Op *copy = copy_symbol(context, copier->scratch, copier->module, symbol);
    if (own != name) {
        op_set_attr(copy, SLOT_sym_name, own);
        op_set_attr(copy, SLOT_symref, attr_symbol(context, own));
        symbol_insert(context, copier->module, NULL, copy);
    }
}

static void need_all(Copier *copier, const Attr *symbols)
{
    for (uint32_t i = 0; symbols && i < symbols->count; i++)
        need(copier, symbol_leaf(symbols->items[i]));
}

static void follow(Copier *copier, Op *op)
{
    Context *context = copier->context;
    SlotName slot = acc_is_private_entry(op) ? SLOT_recipe : symbol_use_slot(op);
    Attr *name = slot && op_attr(op, slot) ? symbol_leaf(op_attr(op, slot)) : NULL;
    if (name) {
        need(copier, name);
        op_set_attr(op, slot, attr_symbol(context, stable_name(copier, name)));
    }
    if (op_is_declare(op)) {
        op_set_attr(op, SLOT_uniq_name, stable_name(copier, op_attr(op, SLOT_uniq_name)));
        declare_forget_storage(context, op);
    }
    if (op_is(op, OP_FIR_DO_CONCURRENT_LOOP)) {
        need_all(copier, op_attr(op, SLOT_local_syms));
        need_all(copier, op_attr(op, SLOT_reduce_syms));
    }
    /* Private copies depend on whether their type has default values. */
    const Type *element = acc_is_private_entry(op) ? fir_scalar_type(op->results[0].type) : NULL;
    if (element && element->kind == KIND_FIR_TYPE)
        need(copier, attr_string(context, element->str));
}

void copy_symbols(Context *context, Arena *scratch, Op *module, Op *host)
{
    Copier copier = {context, scratch, module, host, {.arena = scratch}};
    /* The copies go to the module's end, where this walk reaches them in turn. */
    FOR_EACH_NESTED_OP (op, module)
        follow(&copier, op);
}
