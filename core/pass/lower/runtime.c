/* The one directive that a program on the host can observe: `set default_async`, through
 * acc_get_default_async. The call is weak, because a program that never asks links no runtime. */
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/fir.h"
#include "core/pass/lower/lowering.h"

static Op *declare_setter(Context *context, Op *module, Op *origin, Type *type)
{
    Attr *name = attr_string(context, STR("acc_set_default_async"));
    Op *setter = symbol_find(context, module, name);
    if (setter)
        return setter;
    setter = emit_function(context, module, name, type, origin);
    function_set_linkage(context, setter, LLVM_LINKAGE_EXTERN_WEAK);
    return setter;
}

bool keep_default_async(Lowering *lowering, Op *set)
{
    Context *context = lowering->context;
    Value *queue = op_operand(set, SLOT_default_async);
    Op *module = op_enclosing(set, TRAIT_SYMBOL_TABLE);
    if (!queue || !is_flang_module(module))
        return true;
    Type *type = type_function(context, TYPES(context->types[TYPE_I32]), NO_TYPES);
    Op *setter = declare_setter(context, module, set, type);
    if (op_attr(setter, SLOT_function_type) != type)
        return op_error(context, set, "needs acc_set_default_async, a name that is taken");
    Attr *symbol = attr_symbol(context, symbol_name(setter));

    Builder builder = builder_before(context, set);
    Guard asked = guard_begin(&builder, op_operand(set, SLOT_if_cond), NO_VALUES);
    Value *address = build_value(&builder, OP_FIR_ADDRESS_OF, NO_VALUES, type);
    op_set_attr(address->def, SLOT_symbol, symbol);
    Guard linked = guard_begin(&builder, emit_is_allocated(&builder, address), NO_VALUES);
    Op *call = build_op(&builder, OP_FIR_CALL,
                        VALUES(emit_convert(&builder, queue, type->items[0])), NO_TYPES);
    op_set_attr(call, SLOT_callee, symbol);
    guard_end(&builder, linked, NO_VALUES);
    guard_end(&builder, asked, NO_VALUES);
    return true;
}
