/* The func dialect's syntax and checks. */
#include "core/analysis/verify.h"
#include "core/dialect/func/signature.h"
#include "core/ir/hooks.gen.h"
#include "core/ir/symbol.h"

static bool is_visibility(Str word)
{
    return str_is(word, "private") || str_is(word, "public") || str_is(word, "nested");
}

void parse_function(Parser *parser, OpState *state, const SlotName *slots)
{
    if (is_visibility(peek_word(parser)))
        state_set_attr(state, SLOT_sym_visibility,
                       attr_string(parser->context, parse_word(parser)));
    state_set_attr(state, SLOT_sym_name, parse_symbol_name(parser));
    Signature signature = parse_function_signature(parser, state, false);
    state_set_attr(state, SLOT_function_type, signature.type);
    parse_op_keyword_dict(parser, state);
    parse_function_body(parser, state, &signature);
}

void print_function(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *visibility = op_attr(op, SLOT_sym_visibility);
    if (visibility) {
        print_str(printer, visibility->str);
        print_char(printer, ' ');
    }
    print_symbol_name(printer, op_attr(op, SLOT_sym_name));
    const Type *type = op_attr(op, SLOT_function_type);
    print_function_signature(printer, op, function_inputs(type), function_results(type), false);
    print_op_dict(printer, op, (DictStyle){.keyword = true});
    print_function_body(printer, op);
}

bool verify_function(Context *context, Op *op)
{
    const Attr *visibility = op_attr(op, SLOT_sym_visibility);
    if (visibility && !is_visibility(visibility->str))
        return op_error(context, op, "visibility must be 'public', 'private' or 'nested'");
    if (!op_region(op, 0)->first && (!visibility || str_is(visibility->str, "public")))
        return op_error(context, op, "symbol declaration cannot have public visibility");
    const Type *type = op_attr(op, SLOT_function_type);
    return verify_function_signature(context, op, function_inputs(type), function_results(type));
}

bool verify_return(Context *context, Op *op)
{
    const Type *type = op_attr(op_parent(op), SLOT_function_type);
    return verify_types(context, op, "return operands", op_all_operands(op),
                        function_results(type));
}

static bool verify_call_types(Context *context, Op *op, const Type *callee)
{
    Types results = function_results(callee);
    bool matches = results.count == op->result_count;
    for (uint32_t i = 0; matches && i < results.count; i++)
        matches = results.items[i] == op->results[i].type;
    return verify_types(context, op, "call operands", op_operands(op, SLOT_args),
                        function_inputs(callee)) &&
           (matches || op_error(context, op, "result types do not match those of the callee"));
}

/* Returns NULL after an error. */
static const Type *referenced_type(Context *context, Op *op, SlotName slot)
{
    Attr *reference = op_attr(op, slot);
    const Op *function = reference->count == 1 ? symbol_resolve(context, op, reference) : NULL;
    if (op_is(function, OP_FUNC_FUNC))
        return op_attr(function, SLOT_function_type);
    op_error(context, op, "'%s' does not reference a valid function",
             attr_text(context, reference));
    return NULL;
}

bool verify_call(Context *context, Op *op)
{
    const Type *callee = referenced_type(context, op, SLOT_callee);
    return callee && verify_call_types(context, op, callee);
}

void parse_callee_type(Parser *parser, OpState *state, const SlotName *slots)
{
    const char *at = parser->at;
    Type *type = parse_type(parser);
    if (type->kind != KIND_FUNCTION_TYPE)
        parse_error(parser, at, "expected function type");
    state_set_type(parser, state, SLOT_target, type);
    state_set_signature(parser, state, SLOT_args, type);
}

void print_callee_type(Printer *printer, Op *op, const SlotName *slots)
{
    print_type(printer, op_operand(op, SLOT_target)->type);
}

bool verify_indirect_call(Context *context, Op *op)
{
    return verify_call_types(context, op, op_operand(op, SLOT_target)->type);
}

Str name_function_constant(Context *context, Op *op, uint32_t result,
                           char scratch[OP_MAX_NAME_HINT])
{
    return STR("f");
}

bool verify_function_constant(Context *context, Op *op)
{
    const Type *type = referenced_type(context, op, SLOT_value);
    return type && (type == op->results[0].type ||
                    op_error(context, op, "reference to function with mismatched type"));
}
