#include "client/flang/source_repairs.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/flang/do_nests.h"

typedef struct Source {
    Words lines; /* each has its continuations, whose own lines are empty */
    bool warns;
    Repaired result;
} Source;

bool may_need_repairs(const char *path)
{
    static const char *const words[] = {"self", "collapse", "tile", "include"};
    struct stat status;
    int file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY) : -1;
    const char *text = file < 0 ? "" : read_file(file);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasestr(text, words[i]))
            return true;
    return false;
}

/* The preprocessor ends a line with `&`, and goes on after the next line's. */
static Words join_lines(char *text)
{
    Words lines = {0};
    while (*text) {
        char *end = text;
        size_t continuations = 0;
        words_push(&lines, text);
        for (; *text && *text != '\n'; text++) {
            char *next = text[0] == '&' && text[1] == '\n' ? strchr(text + 2, '&') : NULL;
            continuations += next != NULL;
            if (next)
                text = next;
            else
                *end++ = *text;
        }
        text += *text != '\0';
        *end = '\0';
        while (continuations--)
            words_push(&lines, "");
    }
    return lines;
}

static void report(const Source *source, size_t at, const char *message)
{
    size_t mark = at;
    while (mark && !has_prefix(source->lines.items[mark], "#line "))
        mark--;
    const char *marker = source->lines.items[mark];
    const char *open = strchr(marker, '"'), *close = strrchr(marker, '"');
    /* A marker names the file only when that changes. */
    size_t line = strtoul(close ? close + 1 : marker + strlen("#line"), NULL, 10) + at - mark - 1;
    while (!open && mark--)
        if (has_prefix(marker = source->lines.items[mark], "#line "))
            open = strchr(marker, '"');
    Str path = open ? str_between(open + 1, strrchr(open, '"')) : STR("-");
    fprintf(stderr, "%.*s:%zu:1: %s\n", STR_ARGS(path), line, message);
}

/* Sets `list` to what is in the parentheses of the directive's next clause of this name. */
static bool next_clause(const char *from, const char *name, Str *list)
{
    for (const char *at = from; *at; at = *at == '(' ? past_parentheses(at) : at + 1) {
        if (strncasecmp(at, name, strlen(name)) != 0)
            continue;
        const char *open = at + strlen(name) + strspn(at + strlen(name), " ");
        if (*open == '(' && past_parentheses(open)[-1] == ')') {
            *list = str_between(open + 1, past_parentheses(open) - 1);
            return true;
        }
    }
    return false;
}

/* Puts text around the clause's list, and returns where the directive goes on. */
static const char *surround(Source *source, size_t at, Str list, const char *before,
                            const char *after)
{
    const char *line = source->lines.items[at], *rest = list.data + list.size;
    line = source->lines.items[at] = format("%.*s%s%.*s%s%s", (int)(list.data - line), line, before,
                                            STR_ARGS(list), after, rest);
    if (source->result == REPAIRED_NOTHING)
        source->result = REPAIRED_SOURCE;
    return line + strlen(line) - strlen(rest);
}

/* flang takes `self(x%flag)`, `self(flags(1))` and `self(f(x))` for a list of variables, as on
 * `update`, and drops the clause. */
static void repair_self(Source *source, size_t at)
{
    Str list;
    if (!next_clause(source->lines.items[at], "self", &list))
        return;
    list = str_trim(list);
    bool has_parts = false;
    for (const char *c = list.data; c < list.data + list.size;
         c = *c == '(' ? past_parentheses(c) : c + 1) {
        has_parts |= *c == '(' || *c == '%';
        if (!isalnum((unsigned char)*c) && !strchr("_$ (%", *c))
            return;
    }
    if (has_parts && *list.data != '(')
        surround(source, at, list, "(", ")");
}

/* Between the loops of a `collapse` without `force:`, flang drops the statements that follow the
 * inner loop, and crashes on those before it. */
static void repair_collapse(Source *source, size_t at)
{
    Str list;
    for (const char *rest = source->lines.items[at]; next_clause(rest, "collapse", &list);) {
        rest = list.data + list.size;
        char *end;
        size_t depth = strtoul(list.data, &end, 10);
        bool is_literal = !str_trim(str_between(end, rest)).size;
        if (str_contains(list, STR(":")) ||
            nest_is_tight(source->lines.items + at + 1, is_literal ? depth : ANY_DEPTH))
            continue;
        if (source->warns && is_literal)
            report(source, at,
                   "warning: the collapsed loops are not tightly nested; assuming 'force:'");
        rest = surround(source, at, list, "force:", "");
    }
}

/* It drops them in a `tile` too, which has no `force:`. */
static void check_tile(Source *source, size_t at)
{
    Str list;
    for (const char *rest = source->lines.items[at]; next_clause(rest, "tile", &list);) {
        rest = list.data + list.size;
        size_t depth = 1;
        for (const char *c = list.data; c < rest; c = *c == '(' ? past_parentheses(c) : c + 1)
            depth += *c == ',';
        if (nest_is_tight(source->lines.items + at + 1, depth))
            continue;
        report(source, at, "error: the loops of a tile clause must be tightly nested");
        source->result = REPAIRED_TOO_LITTLE;
    }
}

static bool is_directive(const char *line, const char *name)
{
    line += strspn(line, " ");
    if (strncasecmp(line, "!$acc", strlen("!$acc")) != 0)
        return false;
    line += strlen("!$acc");
    return strncasecmp(line + strspn(line, " "), name, strlen(name)) == 0;
}

static int write_lines(const Words *lines)
{
    int file = memory_file();
    FILE *stream = fdopen(dup(file), "w");
    for (size_t i = 0; stream && i < lines->count; i++)
        fprintf(stream, "%s\n", lines->items[i]);
    if (!stream || fclose(stream) != 0)
        die("cannot write a file in memory");
    return file;
}

Repaired repair_source(int preprocessed, bool warns, int *repaired)
{
    Source source = {.lines = join_lines(read_file(preprocessed)), .warns = warns};
    for (size_t i = 0; i < source.lines.count; i++) {
        const char *line = source.lines.items[i];
        bool computes = is_directive(line, "parallel") || is_directive(line, "serial") ||
                        is_directive(line, "kernels");
        if (computes)
            repair_self(&source, i);
        if (computes || is_directive(line, "loop")) {
            repair_collapse(&source, i);
            check_tile(&source, i);
        }
    }
    if (source.result == REPAIRED_SOURCE)
        *repaired = write_lines(&source.lines);
    words_free(&source.lines);
    return source.result;
}
