#include "api/flang_messages.h"

#include <sys/param.h>

#include "toolchain/json_fields.h"

enum {
    MAX_DIAGNOSTICS = 1000,
    MAX_WALK = 1 << 26, /* lines that are passed in search of those to quote */
    MAX_TEXT = 4096,    /* of a message or a quoted line */
};

static const struct {
    const char *label;
    Severity severity;
} labels[] = {
    {"error: ", SEVERITY_ERROR},         {"warning: ", SEVERITY_WARNING},
    {"portability: ", SEVERITY_WARNING}, {"remark: ", SEVERITY_REMARK},
    {"note: ", SEVERITY_NOTE},           {"because: ", SEVERITY_NOTE},
};

static bool skip(Str *text, const char *prefix)
{
    size_t size = strlen(prefix);
    if (!str_starts_with(*text, (Str){prefix, size}))
        return false;
    *text = (Str){text->data + size, text->size - size};
    return true;
}

static bool take_number(Str *text, uint32_t *number)
{
    size_t digits = 0;
    for (*number = 0; digits < MIN(text->size, 9) && strchr("0123456789", text->data[digits]) &&
                      text->data[digits];)
        *number = 10 * *number + (uint32_t)(text->data[digits++] - '0');
    *text = (Str){text->data + digits, text->size - digits};
    return digits;
}

static Str without_dot(Str path)
{
    while (skip(&path, "./"))
        continue;
    return path;
}

/* Reads FILE:LINE:COLUMN and then `closing`. */
static bool take_place(Str *line, const char *opening, const char *closing, Diagnostic *place)
{
    for (size_t size = 1; size < line->size; size++) {
        Str rest = {line->data + size, line->size - size};
        Diagnostic found = *place;
        if (skip(&rest, opening) && take_number(&rest, &found.line) && skip(&rest, ":") &&
            take_number(&rest, &found.column) && skip(&rest, closing)) {
            found.file = without_dot((Str){line->data, size});
            *place = found;
            *line = rest;
            return true;
        }
    }
    return false;
}

static bool take_location(Str *line, Diagnostic *place)
{
    Str rest = *line;
    if (!skip(&rest, "loc(\"") || !take_place(&rest, "\":", "): ", place))
        return false;
    *line = rest;
    return true;
}

static bool take_label(Str *line, Diagnostic *diagnostic)
{
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (skip(line, labels[i].label)) {
            diagnostic->severity = labels[i].severity;
            return true;
        }
    }
    return false;
}

/* The front end writes `f.f90:1:2: error: ...`, lowering `error: loc("f.f90":1:2): ...`, the back
 * end `loc("f.f90":1:2): error: ...`, and the drivers `flang: error: ...`. Indented lines quote the
 * source. */
static bool read_line(Str line, Diagnostic *diagnostic)
{
    if (!line.size || *line.data == ' ')
        return false;
    const char *colon = memchr(line.data, ':', line.size);
    if (take_label(&line, diagnostic)) {
        take_location(&line, diagnostic);
    } else if (take_location(&line, diagnostic) || take_place(&line, ":", ": ", diagnostic)) {
        take_label(&line, diagnostic);
    } else if (colon) {
        line = str_trim(str_between(colon + 1, line.data + line.size));
        if (!take_label(&line, diagnostic))
            return false;
    } else {
        return false;
    }
    diagnostic->message = (Str){line.data, MIN(line.size, MAX_TEXT)};
    return true;
}

/* These only announce the errors that follow. */
static bool is_heading(Str message)
{
    return skip(&message, "Semantic errors in ") || skip(&message, "Could not parse ") ||
           skip(&message, "Could not scan ");
}

void flang_messages_read(cJSON *diagnostics, Str messages, const QuotedSource *source)
{
    for (size_t count = 0; messages.size && count < MAX_DIAGNOSTICS;) {
        Diagnostic diagnostic = {.severity = SEVERITY_NOTE,
                                 .file = without_dot(source->name),
                                 .line = 1,
                                 .column = 1,
                                 .source_line = STR("")};
        if (read_line(str_take_until(&messages, '\n'), &diagnostic) &&
            !is_heading(diagnostic.message)) {
            json_append_diagnostic(diagnostics, &diagnostic);
            count++;
        }
    }
}

void flang_messages_quote(cJSON *diagnostics, const QuotedSource *source)
{
    size_t walked = 0;
    for (cJSON *item = diagnostics ? diagnostics->child : NULL; item && walked < MAX_WALK;
         item = item->next) {
        if (!str_equal(without_dot(str_from(json_text_field(item, "file"))),
                       without_dot(source->name)))
            continue;
        Str rest = source->text, line = STR("");
        uint32_t number = json_number_field(item, "line");
        for (; number && rest.size; number--, walked++)
            line = str_take_until(&rest, '\n');
        line.size -= line.size && line.data[line.size - 1] == '\r';
        uint32_t column = json_number_field(item, "column");
        if (number || column > MAX_TEXT)
            continue;
        cJSON_DeleteItemFromObjectCaseSensitive(item, "source_line");
        cJSON_DeleteItemFromObjectCaseSensitive(item, "source_column");
        json_add_text(item, "source_line", (Str){line.data, MIN(line.size, MAX_TEXT)});
        cJSON_AddNumberToObject(item, "source_column", column);
    }
}
