/* Ops in either form, and the regions and blocks that hold them. */
#include "core/ir/builder.h"
#include "core/text/parser_internal.h"

void add_region_arg(Parser *parser, RegionArgs *args, NameRef ref, Type *type)
{
    Value *value = block_arg_create(parser->context, type);
    ((BlockArg *)value)->offset = parser_offset(parser, ref.at);
    VEC_PUSH(parser->scratch, args, (RegionArg){ref, value});
}

Value *parse_region_arg(Parser *parser, RegionArgs *args)
{
    NameRef ref = parse_new_name(parser);
    expect(parser, ':');
    add_region_arg(parser, args, ref, parse_type(parser));
    return args->items[args->count - 1].value;
}

void parse_arg_location(Parser *parser, Value *arg)
{
    parse_trailing_location(parser, &((BlockArg *)arg)->location);
}

static void define_args(Parser *parser, Block *block, const RegionArgs *args)
{
    VEC_FOR_EACH (arg, args) {
        block_adopt_arg(parser->context, block, arg->value);
        define_values(parser, arg->ref, arg->value, 1);
    }
}

static Block *parse_block_header(Parser *parser, Region *region)
{
    const char *at = parser->at;
    Block *block = parse_label(parser);
    if (block->region)
        parse_error(parser, at, "redefinition of block '%.*s'",
                    (int)(skip_class(at + 1, CHAR_SUFFIX) - at), at);
    region_insert(region, region->last, block);
    RegionArgs args = {0};
    if (consume(parser, '('))
        FOR_EACH_LISTED (parser, ')')
            parse_arg_location(parser, parse_region_arg(parser, &args));
    define_args(parser, block, &args);
    expect(parser, ':');
    return block;
}

static void parse_blocks(Parser *parser, Region *region, const RegionArgs *args)
{
    bool has_args = args && args->count;
    if (has_args && peek(parser, '^'))
        parse_error(parser, parser->at, "invalid block name in region with named arguments");
    Block *block = NULL;
    if (has_args || !(peek(parser, '^') || peek(parser, '}'))) {
        block = block_create(parser->context);
        region_insert(region, NULL, block);
        if (has_args)
            define_args(parser, block, args);
    }
    while (!peek(parser, '}')) {
        if (!block || peek(parser, '^'))
            block = parse_block_header(parser, region);
        else
            parse_op(parser, block);
    }
}

Region *parse_region(Parser *parser, OpState *state, uint32_t index, const RegionArgs *args)
{
    if (++parser->depth > MAX_NESTING)
        parse_error(parser, parser->at, "regions may nest at most %d deep", MAX_NESTING);
    if (!consume(parser, '{'))
        parse_expected(parser, "'{' to begin a region");

    const OpInfo *outer = parser->enclosing;
    parser->enclosing = state->info;
    ScopeMark mark = scope_enter(parser);
    parser->is_out_of_order |= state->first_region + index < parser->regions.count;
    Region *region = state_region(parser, state, index);
    state->shown |= region_slot_bit(state->info, index);
    parse_blocks(parser, region, args);
    scope_leave(parser, mark, state->info->traits >> TRAIT_ISOLATED & 1);
    parser->enclosing = outer;
    parser->depth--;
    expect(parser, '}');
    return region;
}

static bool needs_operands(const OpInfo *info)
{
    for (int slot = 0; slot < info->first_result; slot++)
        if (info->slots[slot].arity == ARITY_ONE)
            return true;
    return false;
}

/* The custom form may leave out a terminator that says nothing, or a body that holds nothing. */
static void complete_regions(Parser *parser, Op *op, SlotSet shown)
{
    const OpInfo *info = op->info;
    for (uint32_t i = 0; i < op->region_count; i++) {
        Region *region = op_region(op, i);
        OpCode implied = implied_terminator(info, i);
        bool needs_block = (region_slot(info, i)->min_blocks || shown & region_slot_bit(info, i)) &&
                           (implied || op_has(op, TRAIT_NO_TERMINATOR));
        Builder builder = builder_at_end(parser->context, region->last, op);
        if (!builder.block && needs_block)
            builder.block = build_block(&builder, region, NO_TYPES);
        if (implied && builder.block && !op_has(builder.block->last, TRAIT_TERMINATOR) &&
            !needs_operands(&op_infos[implied]))
            complete_regions(parser, build_op(&builder, implied, NO_VALUES, NO_TYPES), 0);
    }
}

static Str dialect_of(Str name)
{
    const char *dot = memchr(name.data, '.', name.size);
    return dot ? str_between(name.data, dot) : name;
}

static const OpInfo *find_in_dialect(Str dialect, Str name)
{
    char full[OP_MAX_NAME_HINT];
    if (dialect.size + 1 + name.size > sizeof full)
        return NULL;
    char *end = mempcpy(full, dialect.data, dialect.size);
    *end++ = '.';
    return op_info_find(str_between(full, mempcpy(end, name.data, name.size)));
}

static _Noreturn void unknown_op(Parser *parser, const char *at, Str name)
{
    Suggestion suggestion = {.word = name};
    for (int code = OP_UNKNOWN + 1; code < OP_COUNT; code++)
        suggestion_offer(&suggestion, op_infos[code].name.data);
    const DialectInfo *dialect = dialect_find(dialect_of(name));
    if (memchr(name.data, '.', name.size) && !(dialect && dialect->complete) &&
        (!suggestion.best || suggestion.distance > 1))
        parse_error(parser, at,
                    "custom op '%.*s' is unknown; ops of other dialects pass through in generic "
                    "form: print the module with --mlir-print-op-generic (for flang, "
                    "-mmlir --mlir-print-op-generic)",
                    STR_ARGS(name));
    if (suggestion.best)
        parse_error(parser, at, "op '%.*s' is unknown; did you mean '%s'?", STR_ARGS(name),
                    suggestion.best);
    parse_error(parser, at, "op '%.*s' is unknown", STR_ARGS(name));
}

static const OpInfo *parse_custom_name(Parser *parser)
{
    Str name = peek_word(parser);
    if (!name.size)
        parse_expected(parser, parser->depth ? "an operation or '}'" : "an operation");
    const OpInfo *info = op_info_find(name), *outer = parser->enclosing;
    if (!info && outer->traits >> TRAIT_DEFAULT_DIALECT & 1)
        info = find_in_dialect((Str){outer->name.data, outer->dialect_size}, name);
    if (!info)
        info = find_in_dialect(STR("builtin"), name);
    if (!info)
        unknown_op(parser, name.data, name);
    if (!info->format)
        parse_error(parser, name.data, "'%.*s' has no custom form", STR_ARGS(name));
    advance_to(parser, name.data + name.size);
    return info;
}

static const OpInfo *parse_generic_name(Parser *parser)
{
    const char *at = parser->at;
    Str name = parse_string(parser);
    const OpInfo *info = op_info_find(name);
    if (info)
        return info;
    if (!name.size)
        parse_error(parser, at, "empty operation name is invalid");
    const DialectInfo *dialect = dialect_find(dialect_of(name));
    if (dialect && dialect->complete)
        unknown_op(parser, at, name);
    return op_info_foreign(parser->context, name);
}

static void parse_generic(Parser *parser, OpState *state)
{
    state->unsplit = true;
    expect(parser, '(');
    parse_operands_at(parser, UNSPLIT);
    expect(parser, ')');
    if (consume(parser, '['))
        FOR_EACH_LISTED (parser, ']')
            parse_successor(parser);
    if (consume(parser, '<')) {
        if (state->info->code == OP_UNKNOWN)
            state_set_attr(state, SLOT_properties, parse_attr(parser));
        else
            parse_op_attrs(parser, state, true);
        expect(parser, '>');
    }
    uint32_t regions = 0;
    if (consume(parser, '('))
        FOR_EACH_LISTED (parser, ')')
            parse_region(parser, state, regions++, NULL);
    parse_op_dict(parser, state);
    expect(parser, ':');
    parse_signature(parser, state);
}

static void parse_result_names(Parser *parser)
{
    do {
        VEC_PUSH(parser->scratch, &parser->result_names, parse_new_name(parser));
        const char *at = parser->at;
        int64_t size = consume(parser, ':') ? parse_int(parser) : 1;
        if (size < 1 || size > INT32_MAX)
            parse_error(parser, at, "expected named operation to have at least 1 result");
        VEC_PUSH(parser->scratch, &parser->result_sizes, (uint32_t)size);
    } while (consume(parser, ','));
    expect(parser, '=');
}

static void bind_results(Parser *parser, Op *op, uint32_t base)
{
    const NameRef *names = parser->result_names.items;
    const uint32_t *sizes = parser->result_sizes.items;
    uint64_t total = 0;
    for (uint32_t i = base; i < parser->result_names.count; i++)
        total += sizes[i];
    if (total != op->result_count)
        parse_error(parser, names[base].at,
                    "operation defines %u results but was provided %llu to bind", op->result_count,
                    (unsigned long long)total);
    for (uint32_t i = base, next = 0; i < parser->result_names.count; next += sizes[i++])
        define_values(parser, names[i], op_result(op, next), sizes[i]);
    parser->result_names.count = parser->result_sizes.count = base;
}

static Op *parse_new_op(Parser *parser, const OpLine *line)
{
    /* `attrs` is large and guarded by `given`, so it is left unset. */
    OpState state;
    memset(&state, 0, offsetof(OpState, attrs));
    state.at = parser->at;
    state.first_entry = parser->entries.count;
    state.first_region = parser->regions.count;
    state.first_successor = parser->successors.count;

    bool generic = peek(parser, '"');
    state.info = generic ? parse_generic_name(parser) : parse_custom_name(parser);
    if (generic)
        parse_generic(parser, &state);
    else
        parse_format(parser, &state);

    Op *op = state_finish(parser, &state);
    remember_op_line(parser, line, op, parser->entries.items + state.first_entry);
    if (!generic && op->region_count)
        complete_regions(parser, op, state.shown);
    return op;
}

void parse_op(Parser *parser, Block *block)
{
    prefetch_source(parser);
    uint32_t name_base = parser->result_names.count;
    if (peek(parser, '%'))
        parse_result_names(parser);
    OpLine line = peek_op_line(parser);
    Op *op = parse_repeated_op(parser, &line);
    if (!op)
        op = parse_new_op(parser, &line);
    block_insert(block, NULL, op);
    if (parser->result_names.count > name_base)
        bind_results(parser, op, name_base);
    parse_trailing_location(parser, &op->location);
}
