/* Reads an op that repeats an earlier one: see repeats.h. Only an op that fills a line can. */
#include "core/base/hash.h"
#include "core/text/parser_internal.h"

/* Where the text before a plain `loc(...)` at the end of the line ends. */
static const char *end_before_location(const char *begin, const char *end)
{
    const char *open = end[-1] == ')' ? memrchr(begin, '(', (size_t)(end - begin)) : NULL;
    return open && open - begin > 4 && !memcmp(open - 4, " loc", 4) ? open - 4 : end;
}

/* An op ends where the next token cannot go on with it, and some go on with a value or a string.
 * None does with a location or an op's name, since no keyword or type has a dot in it. Returns 0
 * for any other token. */
static char follower_of(const char *at)
{
    if (*at == '%' || *at == '"' || *at == '^' || *at == '}')
        return *at;
    return !memcmp(at, "loc(", 4) || *skip_class(at, CHAR_LETTER) == '.' ? '}' : '\0';
}

/* What stands between the first and the last operand is left for the comparison. */
static uint64_t hash_line(Str text)
{
    const char *first = memchr(text.data, '%', text.size), *end = text.data + text.size;
    if (!first)
        return hash_bytes(text.data, text.size, 0);
    const char *last = memrchr(first, '%', (size_t)(end - first));
    last = skip_class(last + 1, CHAR_SUFFIX);
    last = *last == '#' ? skip_class(last + 1, CHAR_DIGIT) : last;
    uint64_t head = hash_bytes(text.data, (size_t)(first - text.data), 0);
    return hash_bytes(last, (size_t)(end - last), head);
}

OpLine peek_op_line(Parser *parser)
{
    const char *begin = parser->at;
    size_t left = (size_t)(parser->end - begin);
    const char *end = memchr(begin, '\n', left < LONGEST_PATTERN ? left : LONGEST_PATTERN);
    if (!end || end[-1] == '{')
        return (OpLine){0};
    end = end_before_location(begin, end - (end[-1] == '\r'));
    OpLine line = {.text = str_between(begin, end), .next = skip_blanks_slow(parser, end)};
    line.follower = follower_of(line.next);
    if (line.follower) {
        line.hash = hash_line(line.text);
        line.pattern = pattern_at(parser->scratch, &parser->patterns, line.hash);
    }
    return line;
}

static bool match_operands(Parser *parser, const OpLine *line, Value *operands[MAX_HOLES])
{
    const Pattern *pattern = line->pattern;
    const char *at = line->text.data, *end = at + line->text.size, *piece = pattern->text;
    for (uint32_t i = 0; i < pattern->model->operand_count; i++) {
        Hole hole = pattern->holes[i];
        Str before = str_between(piece, pattern->text + hole.begin + 1);
        if (!str_starts_with(str_between(at, end), before))
            return false;
        at += before.size - 1;
        Value *value = operands[hole.operand] = scan_defined_value(parser, &at);
        if (!value || value->type != pattern->model->operands[hole.operand].value->type)
            return false;
        piece = pattern->text + hole.begin + hole.size;
    }
    return str_equal(str_between(at, end), str_between(piece, pattern->text + pattern->size));
}

Op *parse_repeated_op(Parser *parser, const OpLine *line)
{
    Pattern *pattern = line->pattern;
    Value *operands[MAX_HOLES];
    if (!pattern || pattern->hash != line->hash || !pattern->model ||
        (line->follower != '}' && line->follower != pattern->follower) ||
        !match_operands(parser, line, operands))
        return NULL;
    /* Those in use lie together, and not each in a page of the source. */
    if (pattern->text == parser->context->source.data + pattern->model->offset)
        pattern->text = arena_copy(parser->scratch, pattern->text, pattern->size);
    pattern->was_used = true;
    Op *op = op_create_like(parser->context, pattern->model, operands);
    op->offset = parser_offset(parser, line->text.data);
    op->location = NULL;
    if (!parser->is_out_of_order)
        op->verified = VERIFIED_BY_LIKENESS;
    parser->at = line->next;
    return op;
}

void remember_op_line(Parser *parser, const OpLine *line, const Op *op, const Entry *operands)
{
    const char *begin = line->text.data;
    /* A name without its dialect means what the op around it says. */
    if (!line->pattern || parser->at != line->next || !op_fits_pattern(op) ||
        (*begin != '"' && !str_starts_with(line->text, op->info->name)) ||
        (line->pattern->hash != line->hash && !pattern_gives_way(line->pattern)))
        return;
    Pattern *pattern = line->pattern;
    pattern->hash = line->hash;
    pattern->model = op;
    pattern->follower = line->follower;
    pattern->text = begin;
    pattern->size = (uint16_t)line->text.size;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const char *end = operands[i].at;
        if (*end != '%' || !scan_defined_value(parser, &end) || end - operands[i].at > UINT8_MAX) {
            pattern->model = NULL;
            return;
        }
        Hole hole = {(uint16_t)(operands[i].at - begin), (uint8_t)(end - operands[i].at),
                     (uint8_t)i};
        uint32_t place = i;
        for (; place && pattern->holes[place - 1].begin > hole.begin; place--)
            pattern->holes[place] = pattern->holes[place - 1];
        pattern->holes[place] = hole;
    }
}
