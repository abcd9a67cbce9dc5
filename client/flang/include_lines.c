#include "client/flang/include_lines.h"

#include <ctype.h>

bool consume_word(Str *line, const char *word)
{
    Str rest = *line;
    for (; *word; word++, rest.data++, rest.size--) {
        while (rest.size && (*rest.data == ' ' || *rest.data == '\t'))
            rest = (Str){rest.data + 1, rest.size - 1};
        if (!rest.size || tolower((unsigned char)*rest.data) != (unsigned char)*word)
            return false;
    }
    *line = str_trim(rest);
    return true;
}

/* An INCLUDE line may be conditional, or have 0 in the continuation column. */
Inclusion read_include_line(Str line, Str *name)
{
    static const char *const prefixes[] = {BYTE_ORDER_MARK, "#", "!$", "c$", "*$", "0"};
    line = str_trim(line);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        consume_word(&line, prefixes[i]);
    if (!consume_word(&line, "include"))
        return INCLUDES_NOTHING;
    const char *end = NULL;
    if (line.size && strchr("\"'<", line.data[0]))
        end = memchr(line.data + 1, line.data[0] == '<' ? '>' : line.data[0], line.size - 1);
    if (!end) /* unless this assigns to a variable */
        return str_contains(line, STR("=")) ? INCLUDES_NOTHING : INCLUDES_UNKNOWN;
    *name = str_between(line.data + 1, end);
    return INCLUDES_NAME;
}
