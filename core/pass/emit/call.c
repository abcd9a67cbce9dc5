#include "core/pass/emit/call.h"

#include "core/ir/symbol.h"

Op *emit_function(Context *context, Op *module, Attr *name, Type *type, const Op *origin)
{
    Builder builder = builder_at_end(context, op_region(module, 0)->first, origin);
    Op *function = build_op(&builder, OP_FUNC_FUNC, NO_VALUES, NO_TYPES);
    op_set_attr(function, SLOT_sym_name, name);
    op_set_attr(function, SLOT_sym_visibility, attr_string(context, STR("private")));
    op_set_attr(function, SLOT_function_type, type);
    symbol_insert(context, module, NULL, function);
    return function;
}

Value *emit_call(Builder *builder, Str name, Values arguments, Type *result)
{
    Context *context = builder->context;
    Types results = {&result, result != NULL};
    Op *call = build_op(builder, OP_FUNC_CALL, arguments, results);
    Op *module = op_enclosing(call, TRAIT_SYMBOL_TABLE);
    Attr *symbol = attr_string(context, name);
    op_set_attr(call, SLOT_callee, attr_symbol(context, symbol));
    if (!symbol_find(context, module, symbol)) {
        Types inputs = {NEW_ARRAY(&context->arena, Type *, arguments.count), arguments.count};
        for (uint32_t i = 0; i < inputs.count; i++)
            inputs.items[i] = arguments.items[i]->type;
        emit_function(context, module, symbol, type_function(context, inputs, results), call);
    }
    return result ? op_result(call, 0) : NULL;
}

void function_set_linkage(Context *context, Op *function, int64_t linkage)
{
    function->extra = dict_set(context, function->extra, STR("llvm.linkage"),
                               INTERN(context, .kind = KIND_LLVM_LINKAGE, .value = linkage));
}
