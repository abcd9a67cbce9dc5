#include "core/device/legalize/legalizer.h"

#include "core/ir/symbol.h"

void refuse(Legalizer *legalizer, const Op *op, const char *what, ...)
{
    va_list args;
    va_start(args, what);
    Str text = arena_vformat(legalizer->scratch, what, args);
    va_end(args);
    error_at_op(legalizer->context, op, "device code cannot use %s", text.data);
    legalizer->failed = true;
}

Str callee_name(const Op *op)
{
    const Attr *callee = op ? op_attr(op, SLOT_callee) : NULL;
    return callee ? symbol_leaf(callee)->str : STR("");
}

static void declare_function(Legalizer *legalizer, Attr *name, Type *type, const Op *origin)
{
    Context *context = legalizer->context;
    const Op *known = symbol_find(context, legalizer->module, name);
    if (known) {
        if (!op_is(known, OP_FUNC_FUNC) || op_attr(known, SLOT_function_type) != type)
            refuse(legalizer, known, "the name '%.*s', which is the device library's",
                   STR_ARGS(name->str));
        return;
    }
    Builder builder = builder_at_end(context, op_region(legalizer->module, 0)->first, origin);
    Op *function = build_op(&builder, OP_FUNC_FUNC, NO_VALUES, NO_TYPES);
    op_set_attr(function, SLOT_sym_name, name);
    op_set_attr(function, SLOT_sym_visibility, attr_string(context, STR("private")));
    op_set_attr(function, SLOT_function_type, type);
    symbol_insert(context, legalizer->module, NULL, function);
}

Value *emit_library_call(Legalizer *legalizer, Builder *builder, Str name, Values arguments,
                         Type *result)
{
    Context *context = legalizer->context;
    Types inputs = {NEW_ARRAY(legalizer->scratch, Type *, arguments.count), arguments.count};
    for (uint32_t i = 0; i < inputs.count; i++)
        inputs.items[i] = arguments.items[i]->type;
    Types results = {&result, result != NULL};
    Attr *symbol = attr_string(context, name);
    declare_function(legalizer, symbol, type_function(context, inputs, results), builder->origin);
    Op *call = build_op(builder, OP_FUNC_CALL, arguments, results);
    op_set_attr(call, SLOT_callee, attr_symbol(context, symbol));
    return result ? op_result(call, 0) : NULL;
}

void replace_op(Op *op, Value *value)
{
    value_replace_uses(op_result(op, 0), value);
    op_erase(op);
}
