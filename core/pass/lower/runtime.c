/* The calls of a runtime that host code of a Fortran file needs. */
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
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

/* The one directive that a program on the host can observe: `set default_async`, through
 * acc_get_default_async. The call is weak, because a program that never asks links no runtime. */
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

static Value *emit_c_string(Lowering *lowering, Builder *builder, Str text)
{
    Context *context = lowering->context;
    Str ended = arena_format(lowering->scratch, "%.*s", STR_ARGS(text));
    ended.size++;
    Type *type = INTERN(context, .kind = KIND_FIR_CHAR, .value = 1, .high = (int64_t)ended.size);
    Op *literal = build_op(builder, OP_FIR_STRING_LIT, NO_VALUES, TYPES(type));
    op_set_attr(literal, SLOT_value, attr_string(context, ended));
    op_set_attr(literal, SLOT_size, attr_integer(context, context->types[TYPE_I64], ended.size));
    Value *slot = emit_stack_slot(builder, type);
    emit_store(builder, op_result(literal, 0), slot);
    return emit_convert(builder, slot, fir_wrap(context, KIND_FIR_REF, context->types[TYPE_I8]));
}

/* flang's own code for it aborts with the message still in the buffer of the standard output. */
void replace_assertion(Lowering *lowering, Op *assertion)
{
    Context *context = lowering->context;
    if (!is_flang_module(op_enclosing(assertion, TRAIT_SYMBOL_TABLE)))
        return;
    Builder builder = builder_before(context, assertion);
    Value *holds = assertion->operands[0].value;
    Guard fails = guard_begin(
        &builder,
        emit_binary(&builder, OP_ARITH_XORI, holds, emit_int(&builder, holds->type, true)),
        NO_VALUES);
    SourcePlace place = op_source_place(context, assertion);
    Value *arguments[3];
    arguments[0] = emit_c_string(lowering, &builder, op_attr(assertion, SLOT_msg)->str);
    arguments[1] = emit_c_string(lowering, &builder, place.file);
    arguments[2] = emit_int(&builder, context->types[TYPE_I32], place.line);
    emit_call(&builder, STR("_FortranAReportFatalUserError"),
              (Values){arguments, COUNT_OF(arguments)}, NULL);
    guard_end(&builder, fails, NO_VALUES);
    op_erase(assertion);
}
