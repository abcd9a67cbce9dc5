/* The llvm dialect's calls. With no callee, the first operand points at the function. */
#include "core/analysis/verify.h"
#include "core/dialect/func/call.h"
#include "core/dialect/func/signature.h"
#include "core/dialect/llvm/types.h"
#include "core/ir/hooks.gen.h"
#include "core/ir/symbol.h"

/* An optional `["tag"(%a : type), ...]`. */
void parse_llvm_bundles(Parser *parser, OpState *state, const SlotName *slots)
{
    Context *context = parser->context;
    uint32_t attr_base = parser->attrs.count, int_base = parser->ints.count;
    if (consume(parser, '[')) {
        FOR_EACH_LISTED (parser, ']') {
            push_attr(parser, attr_string(context, parse_string(parser)));
            expect(parser, '(');
            push_int(parser, parse_typed_operands(parser, state, SLOT_op_bundle_operands));
            expect(parser, ')');
        }
    }
    Attrs tags = pop_attrs(parser, attr_base);
    state_set_attr(state, SLOT_op_bundle_tags, tags.count ? attr_array(context, tags) : NULL);
    Attr sizes = {.kind = KIND_DENSE_ARRAY, .type = context->types[TYPE_I32]};
    state_set_attr(state, SLOT_op_bundle_sizes, pop_node(parser, sizes, attr_base, int_base));
}

void print_llvm_bundles(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *sizes = op_attr(op, SLOT_op_bundle_sizes);
    Use *next = op_operands(op, SLOT_op_bundle_operands).items;
    for (uint32_t i = 0; i < sizes->int_count; next += sizes->ints[i++]) {
        print_text(printer, i ? ", " : " [");
        print_string(printer, op_attr(op, SLOT_op_bundle_tags)->items[i]->str);
        print_char(printer, '(');
        if (sizes->ints[i])
            print_typed_operands(printer, (Uses){next, (uint32_t)sizes->ints[i]});
        print_text(printer, i + 1 < sizes->int_count ? ")" : ")]");
    }
}

bool verify_llvm_bundles(Context *context, Op *op)
{
    return verify_segment_sizes(context, op, op_attr(op, SLOT_op_bundle_sizes),
                                attr_items(op_attr(op, SLOT_op_bundle_tags)).count,
                                op_operands(op, SLOT_op_bundle_operands).count);
}

void parse_llvm_call_types(Parser *parser, OpState *state, const SlotName *slots)
{
    uint32_t base = parser->attrs.count;
    if (state->info->code != OP_LLVM_CALL_INTRINSIC && !state_attr(state, SLOT_callee)) {
        push_attr(parser, parse_type(parser));
        expect(parser, ',');
    }
    const Type *function = parse_function_signature(parser, state, false).type;
    for (uint32_t i = 0; i < function_inputs(function).count; i++)
        push_attr(parser, function->items[i]);
    state_set_types(parser, state, SLOT_callee_operands, pop_attrs(parser, base));
    Types results = function_results(function);
    for (uint32_t i = 0; i < results.count; i++)
        state_add_result(parser, state, results.items[i]);
}

void print_llvm_call_types(Printer *printer, Op *op, const SlotName *slots)
{
    if (call_is_indirect(op)) {
        print_type(printer, op->operands[0].value->type);
        print_text(printer, ", ");
    }
    print_call_signature(printer, op);
}

bool verify_llvm_call_site(Context *context, Op *op)
{
    const Attr *arg_attrs = op_attr(op, SLOT_arg_attrs), *res_attrs = op_attr(op, SLOT_res_attrs);
    Uses operands = op_operands(op, SLOT_callee_operands);
    if (call_is_indirect(op) &&
        (!operands.count || operands.items[0].value->type->kind != KIND_LLVM_PTR))
        return op_error(context, op, "must have a callee, or a pointer as its first operand");
    if ((arg_attrs && arg_attrs->count < call_arguments(op).count) ||
        (res_attrs && res_attrs->count < op->result_count))
        return op_error(context, op, "expects an attribute dictionary for each argument or result");
    return verify_llvm_bundles(context, op);
}

bool verify_llvm_callee(Context *context, Op *op)
{
    Attr *name = op_attr(op, SLOT_callee);
    const Op *callee = name ? symbol_resolve(context, op, name) : NULL;
    if (!name || op_is(callee, OP_UNKNOWN) || op_is(op, OP_LLVM_INVOKE))
        return true;
    if (!op_is(callee, OP_LLVM_FUNC))
        return op_error(context, op, "'%s' does not reference a valid LLVM function",
                        attr_text(context, name));
    Type *type = op_attr(callee, SLOT_function_type);
    if (llvm_is_variadic(type) && !op_attr(op, SLOT_var_callee_type))
        return op_error(context, op, "missing var_callee_type attribute for vararg call");
    Uses fixed = call_arguments(op);
    fixed.count = llvm_is_variadic(type) && fixed.count > type->count ? type->count : fixed.count;
    Types results = llvm_function_results(type);
    return verify_types(context, op, "call operands", fixed, attr_items(type)) &&
           ((op->result_count == results.count &&
             (!results.count || op->results[0].type == type->type)) ||
            op_error(context, op, "result type does not match that of the callee"));
}

/* `(catch %a : type) (filter %b : type)`. A filter is an array. */
void parse_llvm_handlers(Parser *parser, OpState *state, const SlotName *slots)
{
    while (consume_text(parser, "(catch") || consume_text(parser, "(filter")) {
        parse_typed_operand(parser, state, SLOT_clauses);
        expect(parser, ')');
    }
}

void print_llvm_handlers(Printer *printer, Op *op, const SlotName *slots)
{
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        print_text(printer, use->value->type->kind == KIND_LLVM_ARRAY ? "(filter " : "(catch ");
        print_typed_operands(printer, (Uses){use, 1});
        print_text(printer, ") ");
    }
}
