#include "core/dialect/func/signature.h"

/* Pushes the optional dictionary after a type that has just been pushed. */
static void parse_item_dict(Parser *parser)
{
    push_attr(parser, peek(parser, '{') ? parse_dict(parser) : NULL);
}

/* Leaves the types of the pairs pushed since `base`. Returns their dictionaries, if any has one. */
static Attr *pop_item_dicts(Parser *parser, uint32_t base)
{
    uint32_t count = (parser->attrs.count - base) / 2, top = parser->attrs.count;
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        Attr *dict = parser->attrs.items[base + 2 * i + 1];
        any |= dict && dict->count;
    }
    for (uint32_t i = 0; i < count; i++) {
        Attr *dict = parser->attrs.items[base + 2 * i + 1];
        if (any)
            push_attr(parser, dict ? dict : INTERN(parser->context, .kind = KIND_DICT));
        parser->attrs.items[base + i] = parser->attrs.items[base + 2 * i];
    }
    Attr *dicts = any ? attr_array(parser->context, pop_attrs(parser, top)) : NULL;
    parser->attrs.count = base + count;
    return dicts;
}

static void parse_inputs(Parser *parser, Signature *signature, bool allow_variadic)
{
    expect(parser, '(');
    bool named = peek(parser, '%');
    FOR_EACH_LISTED (parser, ')') {
        if (signature->variadic)
            parse_error(parser, parser->at,
                        "variadic arguments must be in the end of the argument list");
        if (allow_variadic && consume_text(parser, "...")) {
            signature->variadic = true;
            continue;
        }
        Value *arg = named ? parse_region_arg(parser, &signature->args) : NULL;
        push_attr(parser, arg ? arg->type : parse_type(parser));
        parse_item_dict(parser);
        if (arg || peek(parser, 'l'))
            parse_arg_location(parser, arg ? arg : block_arg_create(parser->context, NULL));
    }
}

static void parse_outputs(Parser *parser)
{
    if (!consume(parser, '(')) {
        push_attr(parser, parse_type(parser));
        push_attr(parser, NULL);
        return;
    }
    FOR_EACH_LISTED (parser, ')') {
        push_attr(parser, parse_type(parser));
        parse_item_dict(parser);
    }
}

Signature parse_function_signature(Parser *parser, OpState *state, bool allow_variadic)
{
    Signature signature = {0};
    uint32_t base = parser->attrs.count;
    parse_inputs(parser, &signature, allow_variadic);
    state_set_attr(state, SLOT_arg_attrs, pop_item_dicts(parser, base));
    uint32_t inputs_end = parser->attrs.count;
    if (consume_text(parser, "->"))
        parse_outputs(parser);
    state_set_attr(state, SLOT_res_attrs, pop_item_dicts(parser, inputs_end));
    signature.type =
        pop_node(parser, (Attr){.kind = KIND_FUNCTION_TYPE, .value = inputs_end - base}, base,
                 parser->ints.count);
    return signature;
}

void parse_function_body(Parser *parser, OpState *state, const Signature *signature)
{
    const char *at = parser->at;
    if (!peek(parser, '{') || at[1] == '-')
        return;
    if (!parse_region(parser, state, 0, &signature->args)->first)
        parse_error(parser, at, "expected non-empty function body");
}

static Attr *item_dict(const Attr *dicts, uint32_t index)
{
    return dicts && dicts->items[index]->count ? dicts->items[index] : NULL;
}

static void print_item(Printer *printer, Type *type, Attr *dict)
{
    print_type(printer, type);
    if (dict) {
        print_char(printer, ' ');
        print_attr(printer, dict);
    }
}

void print_function_signature(Printer *printer, const Op *op, Types inputs, Types results,
                              bool variadic)
{
    const Block *entry = op->region_count ? op_region(op, 0)->first : NULL;
    const Attr *arg_attrs = op_attr(op, SLOT_arg_attrs), *res_attrs = op_attr(op, SLOT_res_attrs);
    print_char(printer, '(');
    for (uint32_t i = 0; i < inputs.count; i++) {
        print_comma(printer, i);
        if (entry)
            print_region_arg(printer, block_arg(entry, i), item_dict(arg_attrs, i));
        else
            print_item(printer, inputs.items[i], item_dict(arg_attrs, i));
    }
    print_text(printer, !variadic ? ")" : inputs.count ? ", ...)" : "...)");
    if (!results.count)
        return;

    bool bare = results.count == 1 && results.items[0]->kind != KIND_FUNCTION_TYPE &&
                !item_dict(res_attrs, 0);
    print_text(printer, bare ? " -> " : " -> (");
    for (uint32_t i = 0; i < results.count; i++) {
        print_comma(printer, i);
        print_item(printer, results.items[i], item_dict(res_attrs, i));
    }
    print_text(printer, bare ? "" : ")");
}

void print_function_body(Printer *printer, const Op *op)
{
    if (!op_region(op, 0)->first)
        return;
    print_char(printer, ' ');
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGS);
}

static bool verify_item_dicts(Context *context, const Op *op, const Attr *dicts, uint32_t count,
                              const char *what)
{
    if (dicts && dicts->count != count)
        return op_error(context, op, "expects one attribute dictionary for each of its %u %s",
                        count, what);
    for (uint32_t i = 0; dicts && i < count; i++)
        for (uint32_t name = 0; name < dicts->items[i]->count; name += 2)
            if (!str_contains(dicts->items[i]->items[name]->str, STR(".")))
                return op_error(context, op, "%s may only have dialect attributes", what);
    return true;
}

bool verify_function_signature(Context *context, const Op *op, Types inputs, Types results)
{
    const Block *entry = op_region(op, 0)->first;
    if (entry && entry->args.count != inputs.count)
        return op_error(context, op,
                        "entry block must have %u arguments to match function signature",
                        inputs.count);
    for (uint32_t i = 0; entry && i < inputs.count; i++)
        if (block_arg(entry, i)->type != inputs.items[i])
            return op_error(
                context, op,
                "type of entry block argument #%u must match the function signature's '%s'", i,
                attr_text(context, inputs.items[i]));
    return verify_item_dicts(context, op, op_attr(op, SLOT_arg_attrs), inputs.count, "arguments") &&
           verify_item_dicts(context, op, op_attr(op, SLOT_res_attrs), results.count, "results");
}
