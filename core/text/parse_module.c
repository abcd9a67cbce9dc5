/* The top level of a file, and what people send by mistake instead of one. */
#include <strings.h>

#include "core/ir/builder.h"
#include "core/text/parser_internal.h"

static bool looks_like_fortran(const Parser *parser)
{
    static const char *const openers[] = {"program",   "subroutine", "function", "use",
                                          "implicit",  "integer",    "real",     "pure",
                                          "recursive", "include"};
    const char *at = parser->at;
    if (*at == '!')
        return !char_is(at[1], CHAR_SUFFIX) || at[1] == '$' || at[1] == '-';
    if (*at == '#')
        return !strncmp(at, "#include", 8) || !strncmp(at, "#if", 3) || !strncmp(at, "#define ", 8);
    Str word = peek_word(parser);
    const char *next = word.data + word.size + strspn(word.data + word.size, " \t");
    if (word.size == 6 && !strncasecmp(word.data, "module", 6))
        return char_is(*next, CHAR_LETTER) && strncmp(next, "attributes", 10) != 0;
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        if (word.size == strlen(openers[i]) && !strncasecmp(word.data, openers[i], word.size))
            return true;
    return false;
}

static void refuse_other_formats(Parser *parser)
{
    Str source = parser->context->source;
    const char *problem = NULL;
    if (str_starts_with(source, STR("ML\xEFR")))
        problem = "this is MLIR bytecode; get text with 'fir-opt-22 FILE' or 'mlir-opt-22 FILE'";
    else if (str_is_utf16(source))
        problem = "this text is UTF-16; save it as UTF-8";
    else if (str_starts_with(source, STR("\x1F\x8B")) ||
             str_starts_with(source, STR("\x28\xB5\x2F\xFD")))
        problem = "this is compressed data; decompress it first";
    if (problem)
        parse_error(parser, source.data, "%s", problem);
    if (looks_like_fortran(parser))
        parse_error(parser, parser->at,
                    "this looks like Fortran source, not MLIR; get its IR with "
                    "'flang-22 -fc1 -fopenacc -emit-hlfir FILE'");
}

static void parse_top_level(Parser *parser, Block *block)
{
    ScopeMark mark = scope_enter(parser);
    while (parser->at < parser->end) {
        if (peek(parser, '#') || peek(parser, '!'))
            parse_alias_definition(parser);
        else if (!memcmp(parser->at, "{-#", 3))
            parse_resources(parser);
        else
            parse_op(parser, block);
    }
    scope_leave(parser, mark, true);
    resolve_late_locations(parser);
}

static _Noreturn void refuse_empty(Parser *parser)
{
    Str source = str_trim(parser->context->source);
    bool one_comment =
        str_starts_with(source, STR("//")) && !memchr(source.data, '\n', source.size);
    parse_error(parser, parser->context->source.data, "the input holds no operation%s",
                one_comment ? ", only one line that is a comment; 'curl -d' strips line ends, so "
                              "use --data-binary"
                            : "");
}

Op *parse_module(Context *context, Arena *scratch, bool reject_empty)
{
    Parser parser = {.context = context,
                     .scratch = scratch,
                     .end = context->source.data + context->source.size,
                     .enclosing = &op_infos[OP_BUILTIN_MODULE],
                     .spellings = {.arena = scratch},
                     .aliases = {.arena = scratch},
                     .distincts = {.arena = scratch}};
    scopes_init(&parser);
    /* The stacks start with storage, so that no pointer into them is ever NULL. */
    parser.entries.items = vec_grow(scratch, NULL, &parser.entries.capacity, sizeof(Entry));
    parser.successors.items = vec_grow(scratch, NULL, &parser.successors.capacity, sizeof(Block *));
    parser.sorted_values.items =
        vec_grow(scratch, NULL, &parser.sorted_values.capacity, sizeof(Value *));
    advance_to(&parser, context->source.data);
    refuse_other_formats(&parser);

    OpDraft draft = op_draft(OP_BUILTIN_MODULE);
    Op *module = op_create(context, &draft);
    Builder builder = {.context = context, .origin = module};
    Block *block = build_block(&builder, op_region(module, 0), NO_TYPES);
    parse_top_level(&parser, block);

    Op *only = block->first == block->last ? block->first : NULL;
    if (op_is(only, OP_BUILTIN_MODULE)) {
        op_detach(only);
        return only;
    }
    if (!block->first && reject_empty)
        refuse_empty(&parser);
    module->location =
        INTERN(context, .kind = KIND_FILE_LOC, .type = attr_string(context, context->file_name));
    return module;
}
