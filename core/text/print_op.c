/* Ops in either form, and the regions and blocks that hold them. */
#include "core/ir/cfg.h"
#include "core/text/aliases.h"
#include "core/text/printer_internal.h"

void print_operands(Printer *printer, Uses uses)
{
    for (uint32_t i = 0; i < uses.count; i++) {
        print_comma(printer, i);
        print_value(printer, uses.items[i].value);
    }
}

void print_operand_types(Printer *printer, Uses uses)
{
    for (uint32_t i = 0; i < uses.count; i++) {
        print_comma(printer, i);
        print_type(printer, uses.items[i].value->type);
    }
}

void print_value_types(Printer *printer, Results values)
{
    for (uint32_t i = 0; i < values.count; i++) {
        print_comma(printer, i);
        print_type(printer, values.items[i].type);
    }
}

void print_typed_operands(Printer *printer, Uses uses)
{
    print_operands(printer, uses);
    print_text(printer, " : ");
    print_operand_types(printer, uses);
}

void print_signature(Printer *printer, Uses inputs, Op *op)
{
    print_char(printer, '(');
    print_operand_types(printer, inputs);
    print_text(printer, ") -> ");
    bool bare = op->result_count == 1 && op->results[0].type->kind != KIND_FUNCTION_TYPE;
    if (!bare)
        print_char(printer, '(');
    print_value_types(printer, (Results){op->results, op->result_count});
    if (!bare)
        print_char(printer, ')');
}

/* What the text gave no location is located where it stands in the source. */
static Attr *location_or_position(Context *context, Attr *location, uint32_t offset)
{
    if (location)
        return location;
    Position position = context_position(context, offset);
    return INTERN(context, .kind = KIND_FILE_LOC, .type = attr_string(context, context->file_name),
                  .value = position.line, .high = position.column);
}

static Attr *arg_location(Context *context, const Value *arg)
{
    const BlockArg *full = (const BlockArg *)arg;
    return location_or_position(context, full->location, full->offset);
}

void print_region_arg(Printer *printer, const Value *arg, Attr *dict_or_null)
{
    print_value(printer, arg);
    print_text(printer, ": ");
    print_type(printer, arg->type);
    if (dict_or_null && dict_or_null->count) {
        print_char(printer, ' ');
        print_attr(printer, dict_or_null);
    }
    if (!printer->options.debuginfo)
        return;
    Attr *location = arg_location(printer->context, arg);
    print_char(printer, ' ');
    if (printer->mode == PRINT_SURVEY)
        alias_survey(printer, location);
    else
        print_unaliased(printer, location);
}

void print_successor(Printer *printer, const Block *block)
{
    print_text(printer, "^bb");
    print_int(printer, block->index);
}

static void print_generic(Printer *printer, Op *op)
{
    if (op_is(op, OP_UNKNOWN)) {
        print_string(printer, op->info->name);
    } else {
        print_char(printer, '"');
        print_str(printer, op->info->name);
        print_char(printer, '"');
    }
    print_char(printer, '(');
    print_operands(printer, op_all_operands(op));
    print_char(printer, ')');
    for (uint32_t i = 0; i < op->successor_count; i++) {
        print_text(printer, i ? ", " : "[");
        print_successor(printer, op_successors(op)[i]);
    }
    if (op->successor_count)
        print_char(printer, ']');
    print_properties(printer, op);
    for (uint32_t i = 0; i < op->region_count; i++) {
        print_text(printer, i ? ", " : " (");
        print_region(printer, op_region(op, i), REGION_SHOW_TERMINATOR | REGION_SHOW_EMPTY_BLOCK);
    }
    if (op->region_count)
        print_char(printer, ')');
    print_discardable_attrs(printer, op);
    print_text(printer, " : ");
    print_signature(printer, op_all_operands(op), op);
}

/* Directly inside some ops, those of the same dialect drop its name. */
static Str custom_name(const Op *op)
{
    const Op *parent = op_parent(op);
    const OpInfo *outer = parent ? parent->info : op->info;
    Str name = op->info->name;
    size_t prefix = op->info->dialect_size + 1U;
    if (outer->traits >> TRAIT_DEFAULT_DIALECT & 1 && outer->dialect == op->info->dialect &&
        !memchr(name.data + prefix, '.', name.size - prefix))
        return (Str){name.data + prefix, name.size - prefix};
    return name;
}

static void print_op(Printer *printer, Op *op)
{
    printer->op = op;
    Attr *location = NULL;
    if (printer->options.debuginfo)
        location = location_or_position(printer->context, op->location, op->offset);
    if (location && printer->mode == PRINT_SURVEY)
        alias_survey_deferred(printer, location);
    if (printer->mode == PRINT_SURVEY && !printer->context->has_aliases && !op->region_count)
        return;

    if (op->result_count && printer->mode == PRINT_OUTPUT)
        print_result_names(printer, op);
    if (printer->options.generic || !op->info->format) {
        print_or_repeat(printer, op, print_generic);
    } else {
        print_str(printer, custom_name(op));
        print_or_repeat(printer, op, print_format);
    }
    if (location && printer->mode == PRINT_OUTPUT) {
        print_text(printer, " loc(");
        alias_print(printer, location);
        print_char(printer, ')');
    }
}

static void print_predecessors(Printer *printer, const Block *block, const Cfg *cfg)
{
    Edges edges = cfg ? cfg_predecessors(cfg, block->index) : (Edges){0};
    if (!edges.count) {
        print_text(printer, block->prev ? "  // no predecessors" : "");
        return;
    }
    print_text(printer, "  // ");
    if (edges.count > 1)
        print_int(printer, edges.count);
    print_text(printer, edges.count > 1 ? " preds: " : "pred: ");
    for (uint32_t i = 0; i < edges.count; i++) {
        print_comma(printer, i);
        print_successor(printer, cfg->blocks[edges.items[i]]);
    }
}

static void print_block_header(Printer *printer, const Block *block, const Cfg *cfg)
{
    print_newline(printer);
    print_successor(printer, block);
    for (uint32_t i = 0; i < block->args.count; i++) {
        print_text(printer, i ? ", " : "(");
        print_region_arg(printer, block_arg(block, i), NULL);
    }
    print_text(printer, block->args.count ? "):" : ":");
    print_predecessors(printer, block, cfg);
}

void print_region(Printer *printer, Region *region, unsigned style)
{
    Cfg graph, *cfg = NULL;
    if (region->first != region->last) {
        graph = cfg_of(printer->scratch, region);
        cfg = &graph;
    }
    print_char(printer, '{');
    FOR_EACH_BLOCK (block, region) {
        if (block->prev || (block->args.count && !(style & REGION_HIDE_ARGS)) ||
            (!block->first && style & REGION_SHOW_EMPTY_BLOCK))
            print_block_header(printer, block, cfg);
        printer->indent++;
        FOR_EACH_OP (op, block) {
            if (!op->next && !(style & REGION_SHOW_TERMINATOR) && op_is_implied(op))
                break;
            if (!region->op->block && printer->mode == PRINT_OUTPUT)
                name_values_inside(printer, op);
            print_newline(printer);
            if (op == printer->options.gap)
                print_char(printer, '\0');
            else
                print_op(printer, op);
            printer_flush_if_full(printer);
        }
        printer->indent--;
    }
    print_newline(printer);
    print_char(printer, '}');
}

/* Where only locations have aliases, the generic form's survey needs no text: it shows them all, in
 * the order of the IR. */
static void survey_locations(Printer *printer, Op *parent)
{
    Context *context = printer->context;
    printer->op = parent;
    alias_survey_deferred(printer, location_or_position(context, parent->location, parent->offset));
    FOR_EACH_REGION (region, parent)
        FOR_EACH_BLOCK (block, region) {
            VEC_FOR_EACH (arg, &block->args)
                alias_survey(printer, arg_location(context, *arg));
            FOR_EACH_OP (op, block)
                survey_locations(printer, op);
            printer_flush_if_full(printer);
        }
}

void print_module(Context *context, Arena *scratch, Op *module, const PrintOptions *options)
{
    Printer printer = {.context = context, .scratch = scratch, .options = *options, .op = module};
    printer.ordinals.arena = scratch;
    printer_init(&printer, PRINT_FLUSH_SIZE + 4096);
    name_module_values(&printer, module);
    aliases_init(&printer);
    if (context->has_aliases || options->debuginfo) {
        printer.mode = PRINT_SURVEY;
        if (options->generic && !context->has_aliases)
            survey_locations(&printer, module);
        else
            print_op(&printer, module);
        printer_flush(&printer);
        aliases_assign_names(&printer);
    }
    printer.mode = PRINT_OUTPUT;
    aliases_print_definitions(&printer, false);
    print_op(&printer, module);
    print_char(&printer, '\n');
    aliases_print_definitions(&printer, true);
    print_resources(&printer);
    print_char(&printer, '\n');
    printer_flush(&printer);
}
