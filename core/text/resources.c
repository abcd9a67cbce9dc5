/* A file's `{-# ... #-}` sections: blobs for `dense_resource`, and entries that other tools keep
 * there. No pass reads them. As in MLIR, a blob that the output does not use is dropped. */
#include "core/text/parser_internal.h"
#include "core/text/printer_internal.h"

typedef struct Resource {
    Attr *key;
    Attr *value; /* a string or a bool; NULL for a blob */
    Str blob;    /* in hex: four bytes of alignment, then the data */
} Resource;

typedef struct ResourceGroup {
    Attr *name;
    VEC(Resource *) entries;
    Map by_key;
} ResourceGroup;

typedef struct ResourceSection {
    VEC(ResourceGroup *) groups;
    Map by_name;
} ResourceSection;

static const char *const section_names[] = {"dialect_resources", "external_resources"};

static bool holds_blobs(size_t section, const ResourceGroup *group)
{
    return section == 0 && str_is(group->name->str, "builtin");
}

static ResourceGroup *find_group(Arena *arena, ResourceSection *section, Attr *name)
{
    section->by_name.arena = arena;
    ResourceGroup *group = map_get(&section->by_name, name);
    if (group)
        return group;
    group = NEW(arena, ResourceGroup);
    *group = (ResourceGroup){.name = name, .by_key = {.arena = arena}};
    map_put(&section->by_name, name, group);
    VEC_PUSH(arena, &section->groups, group);
    return group;
}

static void parse_entry(Parser *parser, ResourceGroup *group, bool blob_only)
{
    Context *context = parser->context;
    Resource *entry = NEW(&context->arena, Resource);
    entry->key = parse_attr_name(parser);
    expect(parser, ':');
    const char *at = parser->at;
    bool is_blob = consume_hex(parser, &entry->blob);
    if (is_blob ? entry->blob.size < 8 || entry->blob.size % 2 : blob_only)
        parse_error(parser, at, "expected hex string blob that starts with its alignment");
    if (!is_blob)
        entry->value = peek(parser, '"') ? attr_string(context, parse_string(parser))
                                         : parse_number(parser, context->types[TYPE_I1]);
    else if (entry->blob.data != at + 3)
        entry->blob.data = arena_copy(&context->arena, entry->blob.data, entry->blob.size);
    map_put(&group->by_key, entry->key, entry);
    VEC_PUSH(&context->arena, &group->entries, entry);
}

static void parse_group(Parser *parser, size_t section)
{
    Context *context = parser->context;
    ResourceGroup *group = find_group(&context->arena, &context->resources[section],
                                      attr_string(context, parse_word(parser)));
    expect_text(parser, ": {");
    FOR_EACH_LISTED (parser, '}')
        parse_entry(parser, group, holds_blobs(section, group));
}

static void parse_section(Parser *parser)
{
    size_t section = 0;
    while (!consume_text(parser, section_names[section]))
        if (++section == COUNT_OF(section_names))
            parse_expected(parser, "'dialect_resources' or 'external_resources'");
    expect_text(parser, ": {");
    FOR_EACH_LISTED (parser, '}')
        parse_group(parser, section);
}

void parse_resources(Parser *parser)
{
    Context *context = parser->context;
    if (!context->resources)
        context->resources = NEW_ARRAY(&context->arena, ResourceSection, COUNT_OF(section_names));
    expect_text(parser, "{-#");
    for (bool more = !peek(parser, '#'); more; more = consume(parser, ','))
        parse_section(parser);
    expect_text(parser, "#-}");
}

/* The output nests file, section and group, and opens each only when an entry needs it. */
typedef struct ResourceWriter {
    Printer *printer;
    Str names[3];
    uint32_t open; /* how many of the three */
    bool first;    /* nothing has been written in the innermost yet */
} ResourceWriter;

static void begin_line(ResourceWriter *writer)
{
    print_text(writer->printer, writer->first ? "" : ",");
    writer->printer->indent = writer->open;
    print_newline(writer->printer);
}

static void close_down_to(ResourceWriter *writer, uint32_t depth)
{
    while (writer->open > depth) {
        writer->printer->indent = --writer->open;
        print_newline(writer->printer);
        print_text(writer->printer, writer->open ? "}" : "#-}\n");
    }
}

static void write_resource(ResourceWriter *writer, const Resource *entry)
{
    Printer *printer = writer->printer;
    for (; writer->open < COUNT_OF(writer->names); writer->open++, writer->first = true) {
        begin_line(writer);
        print_str(printer, writer->names[writer->open]);
        print_text(printer, writer->open ? ": {" : "");
    }
    begin_line(writer);
    writer->first = false;
    print_word_or_string(printer, entry->key->str);
    print_text(printer, ": ");
    if (entry->value) {
        print_attr(printer, entry->value);
    } else {
        print_text(printer, "\"0x");
        print_large(printer, entry->blob);
        print_char(printer, '"');
    }
    printer_flush_if_full(printer);
}

static void write_group(ResourceWriter *writer, size_t section, const ResourceGroup *group)
{
    Printer *printer = writer->printer;
    writer->names[1] = str_from(section_names[section]);
    writer->names[2] = group->name->str;
    if (holds_blobs(section, group) && !printer->context->has_opaque_resource_uses) {
        VEC_FOR_EACH (key, &printer->resource_keys)
            if (map_get(&group->by_key, *key))
                write_resource(writer, map_get(&group->by_key, *key));
    } else {
        VEC_FOR_EACH (entry, &group->entries)
            write_resource(writer, *entry);
    }
    close_down_to(writer, 2);
}

void print_resources(Printer *printer)
{
    ResourceSection *sections = printer->context->resources;
    ResourceWriter writer = {.printer = printer, .names = {STR("{-#")}, .first = true};
    for (size_t section = 0; sections && section < COUNT_OF(section_names); section++) {
        VEC_FOR_EACH (group, &sections[section].groups)
            write_group(&writer, section, *group);
        close_down_to(&writer, 1);
    }
    close_down_to(&writer, 0);
}
