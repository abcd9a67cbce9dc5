#include "tests/generated/template.h"

#include <assert.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void bind_name(Bindings *bindings, const char *name, const char *text)
{
    assert(bindings->count < MAX_BINDINGS);
    bindings->items[bindings->count].name = name;
    bindings->items[bindings->count++].text = text ? text : "";
}

static const char *look_up(const Bindings *bindings, const char *name, size_t length)
{
    for (size_t i = bindings->count; i--;)
        if (strncmp(bindings->items[i].name, name, length) == 0 && !bindings->items[i].name[length])
            return bindings->items[i].text;
    fprintf(stderr, "a template has the unknown name {%.*s}\n", (int)length, name);
    abort();
}

static void expand(FILE *file, const Bindings *bindings, const char *text)
{
    for (; *text; text++) {
        if (*text == '{') {
            size_t length = strcspn(++text, "}");
            expand(file, bindings, look_up(bindings, text, length));
            text += length;
        } else if (*text == '[' || *text == ']') {
            expand(file, bindings, *text == '[' ? "{open}" : "{close}");
        } else {
            fputc(*text, file);
        }
    }
}

static bool matches(const char *line, const char *pattern)
{
    return fnmatch(pattern, line, FNM_EXTMATCH) == 0;
}

static void write_line(FILE *file, const char *line, int *depth)
{
    *depth -= matches(line, "@(end|end *|contains)");
    fprintf(file, "%*s", 2 * *depth, "");
    for (const char *next = line; *next; next++)
        if (*next != ' ' || (next[1] && next[1] != ' '))
            fputc(*next, file);
    fputc('\n', file);
    *depth +=
        matches(line, "@(contains|block|* then|@(module|subroutine|function|type|do|associate) *)");
}

char *template_expand(const Bindings *bindings, const char *text)
{
    char *result;
    size_t size;
    FILE *buffer = open_memstream(&result, &size);
    if (!buffer)
        abort();
    expand(buffer, bindings, text);
    fclose(buffer);
    return result;
}

void template_write(FILE *file, const Bindings *bindings, const char *text)
{
    char *lines = template_expand(bindings, text), *rest;
    int depth = 0;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        write_line(file, line, &depth);
    free(lines);
}
