/* Affine maps and sets, which no pass looks into. */
#include "core/text/parser_internal.h"

Attr *parse_affine(Parser *parser, uint32_t kind)
{
    if (!peek(parser, '<'))
        parse_expected_char(parser, '<');
    Str text = parse_opaque(parser, parser->at, parser->at)->str;
    parser->context->has_aliases = true;
    return INTERN(parser->context, .kind = kind, .str = {text.data + 1, text.size - 2});
}

bool affine_map_is_identity(const Attr *map, uint32_t rank)
{
    const char *arrow = memmem(map->str.data, map->str.size, "->", 2);
    (void)rank;
    return arrow && str_equal(str_trim(str_between(map->str.data, arrow)),
                              str_trim(str_between(arrow + 2, map->str.data + map->str.size)));
}
