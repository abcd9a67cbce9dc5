#include "client/flang/concurrent_loops.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "client/flang/support.h"

/* The source file last looked at, with a place in it: loops mostly come in order. */
typedef struct Source {
    Str quoted_path;
    char *path;
    const char *text, *at; /* NULL if the file has no DO CONCURRENT */
    unsigned long line;
} Source;

static char *unescaped(Str quoted)
{
    char *path = format("%.*s", STR_ARGS(quoted)), *out = path;
    for (const char *at = path; *at; at++) {
        if (*at != '\\' || *++at == '\\') {
            *out++ = *at;
        } else {
            *out++ = (char)strtol((char[]){at[0], at[1], '\0'}, NULL, 16);
            at++;
        }
    }
    *out = '\0';
    return path;
}

static void open_source(Source *source, Str quoted_path)
{
    *source = (Source){quoted_path, unescaped(quoted_path), .line = 1};
    int file = open(source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *text = file < 0 ? "" : read_file(file);
    source->text = source->at = strcasestr(text, "concurrent") ? text : NULL;
}

static void next_line(Source *source)
{
    source->at += strcspn(source->at, "\n");
    source->at += *source->at != '\0';
    source->line++;
}

/* A blank line, a comment or a directive, in free or fixed form. */
static bool holds_no_statement(const char *line)
{
    bool fixed_comment =
        *line == '*' || (tolower((unsigned char)*line) == 'c' && strchr(" \t$\r\n", line[1]));
    return fixed_comment || strchr("!#\r\n", line[strspn(line, " \t")]);
}

/* The parenthesis that opens the header of a DO CONCURRENT, or NULL for any other statement. */
static const char *concurrent_header(const char *statement)
{
    const char *word = strcasestr(statement, "concurrent");
    if (!word || word > statement + strcspn(statement, "!;=\n"))
        return NULL;
    const char *at = word + strlen("concurrent");
    while (*at && *at != '(' && *at != '=')
        at += *at == '!' ? strcspn(at, "\n") : 1;
    return *at == '(' ? at : NULL;
}

/* Each index has a range with a colon. A last item with none is the mask. */
static bool has_mask(const char *at)
{
    bool ranged = false;
    for (int depth = 0; *at && (depth || *at == '('); at++) {
        if (*at == '!' || *at == '"' || *at == '\'') {
            if (!(at = strchr(at + 1, *at == '!' ? '\n' : *at)))
                return false;
        }
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (!depth)
            return !ranged;
        if (depth == 1 && (*at == ':' || *at == ','))
            ranged = *at == ':';
    }
    return false;
}

/* `line` is that of the DO statement, or of the directive before it. */
static const char *find_header(Source *source, unsigned long line)
{
    if (line < source->line) {
        source->at = source->text;
        source->line = 1;
    }
    while (*source->at && (source->line < line || holds_no_statement(source->at)))
        next_line(source);
    return concurrent_header(source->at);
}

static void report_mask(const Source *source)
{
    fprintf(stderr,
            "%s:%lu:%zu: error: flang cannot compile the mask of a DO CONCURRENT in an OpenACC "
            "construct; test the condition with IF in the loop's body\n",
            source->path, source->line, strspn(source->at, " \t") + 1);
}

static bool skip_past(Str *text, Str part)
{
    const char *found = memmem(text->data, text->size, part.data, part.size);
    if (found)
        *text = str_between(found + part.size, text->data + text->size);
    return found != NULL;
}

static Str up_to(Str text, char end)
{
    const char *found = memchr(text.data, end, text.size);
    return found ? str_between(text.data, found) : text;
}

/* The index has its clause on the line before the loop. Stated, that makes it private in full. */
static void make_index_private(int ir, Str text, const char *loop)
{
    static const char implicit[] = "implicit = true", stated[] = "implicit =false";
    const char *end = memrchr(text.data, '\n', (size_t)(loop - text.data));
    const char *start = end ? memrchr(text.data, '\n', (size_t)(end - text.data)) : NULL;
    Str clause = start ? str_between(start, end) : STR("");
    if (skip_past(&clause, STR("\"acc.private\"(")) && skip_past(&clause, str_from(implicit)) &&
        pwrite(ir, stated, strlen(stated), clause.data - strlen(implicit) - text.data) < 0)
        die("cannot write a file in memory");
}

bool repair_concurrent_loops(int ir)
{
    Str text;
    map_file(ir, &text);
    Source source = {0};
    bool found = false;
    for (Str rest = text; skip_past(&rest, STR("\"acc.loop\"(")) && skip_past(&rest, STR("\n"));) {
        /* The next line declares the induction variables, with their locations in full. */
        Str header = str_trim(up_to(rest, '\n'));
        if (!str_starts_with(header, STR("^")) || !skip_past(&header, STR(" loc(\"")))
            continue;
        Str path = up_to(header, '"');
        if (!source.path || !str_equal(path, source.quoted_path))
            open_source(&source, path);
        const char *indices = source.text && skip_past(&header, STR("\":"))
                                  ? find_header(&source, strtoul(header.data, NULL, 10))
                                  : NULL;
        if (indices)
            make_index_private(ir, text, rest.data - 1);
        if (indices && has_mask(indices)) {
            report_mask(&source);
            found = true;
        }
    }
    unmap_file(text);
    return !found;
}
