#include "client/show_diagnostic.h"

#include <stdio.h>

static void put_text(Str text)
{
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        fputc((c < ' ' && c != '\t') || c == 0x7F ? '?' : c, stderr);
    }
}

static void put_caret(Str line, uint32_t column)
{
    for (size_t i = 0; i + 1 < column && i < line.size; i++)
        if ((line.data[i] & 0xC0) != 0x80) /* one space for each UTF-8 sequence */
            fputc(line.data[i] == '\t' ? '\t' : ' ', stderr);
    fputs("^\n", stderr);
}

/* A message about Fortran gains nothing from a note on IR that came through a pipe, as
 * acckiln-flang's does. */
static bool is_idle_note(const Diagnostic *diagnostic)
{
    static bool is_about_pipe; /* the message to which the note adds */
    bool is_piped = str_is(diagnostic->file, "<stdin>");
    if (diagnostic->severity != SEVERITY_NOTE)
        is_about_pipe = is_piped;
    return is_piped && !is_about_pipe;
}

void show_diagnostic(const Diagnostic *diagnostic)
{
    if (is_idle_note(diagnostic))
        return;
    setlinebuf(stderr);
    put_text(diagnostic->file);
    fprintf(stderr, ":%u:%u: %s: ", diagnostic->line, diagnostic->column,
            severity_name(diagnostic->severity));
    put_text(diagnostic->message);
    fputc('\n', stderr);
    if (!diagnostic->source_line.size)
        return;
    put_text(diagnostic->source_line);
    fputc('\n', stderr);
    put_caret(diagnostic->source_line, diagnostic->source_column);
}
