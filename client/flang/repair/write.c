/* Puts each token at the line and column where the user wrote it. Where a repair has taken up that
 * room, the statement goes on in a continuation line that a `#line` gives the same number. */
#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

#include "client/flang/repair/text.h"

enum {
    FIXED_MARGIN = 6
};

typedef struct Writer {
    FILE *stream;
    bool is_fixed_form;
    SourcePosition at; /* of the next character */
} Writer;

static void put(Writer *writer, const char *text)
{
    fputs(text, writer->stream);
    writer->at.column += (unsigned)strlen(text);
}

static void pad_to(Writer *writer, unsigned column)
{
    while (writer->at.column < column)
        put(writer, " ");
}

static void begin_line(Writer *writer, const char *file, unsigned line)
{
    if (strcmp(file, writer->at.file) != 0 || line != writer->at.line + 1)
        fprintf(writer->stream, "#line \"%s\" %u\n", file, line);
    writer->at = (SourcePosition){file, line, 1};
}

/* Only a tab lets fixed form have a statement to the left of column 7. */
static bool needs_tab(const Token *token)
{
    return token->position.column && token->position.column <= FIXED_MARGIN;
}

static bool needs_blank(const Token *token)
{
    const char *before = token->prev->text;
    if (token->follows_blank || !*before)
        return *before;
    char last = before[strlen(before) - 1];
    return (is_word(token->prev) || isalnum((unsigned char)last)) &&
           (is_word(token) || isdigit((unsigned char)*token->text));
}

static void continue_line(Writer *writer, const Statement *statement, const Token *token)
{
    put(writer, writer->is_fixed_form ? "\n" : needs_blank(token) ? " &\n" : "&\n");
    begin_line(writer, statement->position.file, token->position.line);
    if (statement->sentinel) {
        put(writer, statement->sentinel);
        put(writer, "&");
    } else if (writer->is_fixed_form) {
        put(writer, needs_tab(token) ? "\t1" : "     &");
    } else if (!needs_blank(token) || token->position.column > 1) {
        pad_to(writer, token->position.column - 1);
        put(writer, "&");
    }
    pad_to(writer, token->position.column);
}

static void begin_statement(Writer *writer, const Statement *statement)
{
    SourcePosition position = statement->position;
    const Token *first = statement->head.next;
    begin_line(writer, position.file, position.line);
    if (statement->sentinel) {
        put(writer, statement->sentinel);
        put(writer, " ");
    } else if (statement->label) {
        char label[16];
        unsigned size = (unsigned)snprintf(label, sizeof label, "%u", statement->label);
        if (!writer->is_fixed_form || position.column + size <= FIXED_MARGIN)
            pad_to(writer, position.column);
        put(writer, label);
        put(writer, writer->is_fixed_form ? "" : " ");
    }
    if (writer->is_fixed_form && !statement->sentinel && needs_tab(first))
        put(writer, "\t");
    else if (writer->is_fixed_form)
        pad_to(writer, FIXED_MARGIN + 1);
    pad_to(writer,
           first->position.line == position.line ? first->position.column : position.column);
}

static void write_statement(Writer *writer, Statement *statement)
{
    begin_statement(writer, statement);
    bool ignores_blanks = writer->is_fixed_form && !statement->sentinel;
    FOR_EACH_TOKEN (token, all_tokens(statement)) {
        SourcePosition position = token->position;
        bool has_blank = !ignores_blanks && needs_blank(token);
        if (*token->prev->text && position.line &&
            (position.line != writer->at.line || position.column < writer->at.column + has_blank))
            continue_line(writer, statement, token);
        else if (has_blank || ignores_blanks)
            pad_to(writer, position.line ? position.column : writer->at.column + has_blank);
        put(writer, token->text);
    }
    put(writer, "\n");
}

/* All is written in one form. */
static bool changes_form(const Statement *statement)
{
    return statement->kind == STATEMENT_FOREIGN_DIRECTIVE &&
           (is(statement->action, "free") || is(statement->action, "fixed"));
}

int write_source(const Source *source)
{
    int file = memory_file();
    Writer writer = {fdopen(dup(file), "w"), source->is_fixed_form, {.file = ""}};
    if (!writer.stream)
        die("cannot write a file in memory");
    FOR_EACH_STATEMENT (statement, source)
        if (!statement->is_hidden && !changes_form(statement))
            write_statement(&writer, statement);
    if (fclose(writer.stream) != 0)
        die("cannot write a file in memory");
    return file;
}
