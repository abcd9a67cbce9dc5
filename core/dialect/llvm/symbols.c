/* The llvm dialect's globals, functions and comdats. */
#include "core/analysis/verify.h"
#include "core/dialect/func/signature.h"
#include "core/dialect/llvm/types.h"
#include "core/ir/hooks.gen.h"
#include "core/ir/symbol.h"

/* A global shows even the default linkage. */
void parse_llvm_external(Parser *parser, OpState *state, const SlotName *slots)
{
}

void print_llvm_external(Printer *printer, Op *op, const SlotName *slots)
{
    print_text(printer, " external");
}

/* What a global and a function have after their types. Their custom forms always set
 * unnamed_addr. */
static void parse_comdat_clause(Parser *parser, OpState *state)
{
    Context *context = parser->context;
    if (!state_attr(state, SLOT_unnamed_addr))
        state_set_attr(state, SLOT_unnamed_addr,
                       attr_integer(context, context->types[TYPE_I64], LLVM_UNNAMED_NONE));
    if (consume_text(parser, "comdat(")) {
        state_set_attr(state, SLOT_comdat, parse_symbol(parser));
        expect(parser, ')');
    }
}

static void print_comdat_clause(Printer *printer, const Op *op)
{
    if (!op_attr(op, SLOT_comdat))
        return;
    print_text(printer, " comdat(");
    print_attr(printer, op_attr(op, SLOT_comdat));
    print_char(printer, ')');
}

static bool verify_comdat_clause(Context *context, Op *op)
{
    const Attr *comdat = op_attr(op, SLOT_comdat);
    return !comdat || op_is(symbol_resolve(context, op, comdat), OP_LLVM_COMDAT_SELECTOR) ||
           error_at_op(context, op, "expected comdat symbol");
}

bool verify_llvm_comdat(Context *context, Op *op)
{
    FOR_EACH_OP (selector, op_region(op, 0)->first)
        if (!op_is(selector, OP_LLVM_COMDAT_SELECTOR))
            return error_at_op(context, selector,
                               "only comdat selector symbols can appear in a comdat region");
    return true;
}

/* The type of a global that holds a string goes without saying. NULL for another value. */
static Type *string_type(Context *context, const Attr *value)
{
    if (!value || value->kind != KIND_STRING)
        return NULL;
    return INTERN(context, .kind = KIND_LLVM_ARRAY, .type = context->types[TYPE_I8],
                  .value = (int64_t)value->str.size);
}

void parse_llvm_global(Parser *parser, OpState *state, const SlotName *slots)
{
    expect(parser, '(');
    Attr *value = peek(parser, ')') ? NULL : parse_attr(parser);
    expect(parser, ')');
    state_set_attr(state, SLOT_value, value);
    parse_comdat_clause(parser, state);
    parse_op_dict(parser, state);
    bool typed = consume(parser, ':');
    Type *type = typed ? parse_type(parser) : string_type(parser->context, value);
    if (!type)
        parse_error(parser, state->at, "type can only be omitted for string globals");
    state_set_attr(state, SLOT_global_type, type);
    if (typed)
        parse_function_body(parser, state, &(Signature){0});
}

void print_llvm_global(Printer *printer, Op *op, const SlotName *slots)
{
    Attr *value = op_attr(op, SLOT_value);
    print_char(printer, '(');
    if (value)
        print_attr(printer, value);
    print_char(printer, ')');
    print_comdat_clause(printer, op);
    print_op_dict(printer, op, (DictStyle){.defaults = true});
    if (string_type(printer->context, value))
        return;
    print_text(printer, " : ");
    print_type(printer, op_attr(op, SLOT_global_type));
    print_function_body(printer, op);
}

bool verify_llvm_global(Context *context, Op *op)
{
    Type *type = op_attr(op, SLOT_global_type);
    const Attr *value = op_attr(op, SLOT_value);
    const Block *initializer = op_region(op, 0)->first;
    if (string_type(context, value) && string_type(context, value) != type)
        return op_error(context, op, "requires an i8 array type of the length of the string");
    if (initializer && value)
        return op_error(context, op, "cannot have both initializer value and region");
    if (initializer && (initializer->args.count || !op_is(initializer->last, OP_LLVM_RETURN)))
        return op_error(context, op, "initializer must take nothing and end with 'llvm.return'");
    return (!initializer || verify_types(context, op, "initial values",
                                         op_all_operands(initializer->last), TYPES(type))) &&
           verify_comdat_clause(context, op);
}

bool verify_llvm_address(Context *context, Op *op)
{
    const Op *symbol = symbol_resolve(context, op, op_attr(op, SLOT_global_name));
    if (!op_is(symbol, OP_LLVM_MLIR_GLOBAL))
        return op_is(symbol, OP_LLVM_FUNC) || op_is(symbol, OP_UNKNOWN) ||
               op_error(context, op, "must reference a global or function of the llvm dialect");
    return op_attr_value(symbol, SLOT_addr_space) == llvm_address_space(op->results[0].type) ||
           op_error(context, op, "pointer address space must match that of the referenced global");
}

static void parse_vscale_clause(Parser *parser, OpState *state)
{
    Context *context = parser->context;
    Attr *ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = parse_number(parser, context->types[TYPE_I32]);
        expect(parser, i ? ')' : ',');
    }
    state_set_attr(state, SLOT_vscale_range,
                   INTERN(context, .kind = KIND_LLVM_VSCALE_RANGE, .items = ends, .count = 2));
}

void parse_llvm_definition(Parser *parser, OpState *state, const SlotName *slots)
{
    Context *context = parser->context;
    Signature signature = parse_function_signature(parser, state, true);
    Types inputs = function_inputs(signature.type), results = function_results(signature.type);
    if (results.count > 1)
        parse_error(parser, state->at, "expected zero or one function result");
    state_set_attr(
        state, SLOT_function_type,
        INTERN(context, .kind = KIND_LLVM_FUNC, .items = inputs.items, .count = inputs.count,
               .type = results.count ? results.items[0] : INTERN(context, .kind = KIND_LLVM_VOID),
               .value = signature.variadic));
    if (consume_text(parser, "vscale_range("))
        parse_vscale_clause(parser, state);
    parse_comdat_clause(parser, state);
    parse_op_keyword_dict(parser, state);
    parse_function_body(parser, state, &signature);
}

void print_llvm_definition(Printer *printer, Op *op, const SlotName *slots)
{
    Type *type = op_attr(op, SLOT_function_type);
    print_function_signature(printer, op, attr_items(type), llvm_function_results(type),
                             llvm_is_variadic(type));
    const Attr *range = op_attr(op, SLOT_vscale_range);
    for (int i = 0; range && i < 2; i++) {
        print_text(printer, i ? ", " : " vscale_range(");
        print_int(printer, (int32_t)range->items[i]->value);
        print_text(printer, i ? ")" : "");
    }
    print_comdat_clause(printer, op);
    print_op_dict(printer, op, (DictStyle){.keyword = true});
    print_function_body(printer, op);
}

bool verify_llvm_definition(Context *context, Op *op)
{
    Type *type = op_attr(op, SLOT_function_type);
    int64_t linkage = op_attr_value(op, SLOT_linkage);
    if (linkage == LLVM_LINKAGE_COMMON)
        return op_error(context, op, "functions cannot have 'common' linkage");
    if (!op_region(op, 0)->first && linkage != LLVM_LINKAGE_EXTERNAL &&
        linkage != LLVM_LINKAGE_EXTERN_WEAK)
        return op_error(context, op,
                        "external functions must have 'external' or 'extern_weak' linkage");
    return verify_function_signature(context, op, attr_items(type), llvm_function_results(type)) &&
           verify_comdat_clause(context, op);
}

bool verify_llvm_return(Context *context, Op *op)
{
    const Op *function = op_enclosing(op, TRAIT_ISOLATED);
    return !op_is(function, OP_LLVM_FUNC) ||
           verify_types(context, op, "return operands", op_all_operands(op),
                        llvm_function_results(op_attr(function, SLOT_function_type)));
}
