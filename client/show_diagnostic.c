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

void show_diagnostic(const Diagnostic *diagnostic)
{
    /* IR that comes through a pipe, as acckiln-flang's does, is nothing that the user can edit. */
    if (diagnostic->severity == SEVERITY_NOTE && str_is(diagnostic->file, "<stdin>"))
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
