/* Reads a table into rows of words. */
#include <stdlib.h>

#include "core/opgen/opgen.h"

void fail(const TableLine *line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(stderr, "%s:%d: error: ", line->file, line->number);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

const char *word_at(const TableLine *line, uint32_t index)
{
    if (index >= line->words.count)
        fail(line, "'%s' needs more words", line->key);
    return line->words.items[index];
}

const Row *find_row(Generator *generator, const TableLine *user, const char *key, const char *name)
{
    VEC_FOR_EACH (row, &generator->rows)
        if (is(row->head.key, key) && is(word_at(&row->head, 0), name))
            return row;
    fail(user, "no %s is named '%s'", key, name);
}

const TableLine *find_field(const Row *row, const char *key)
{
    VEC_FOR_EACH (field, &row->fields)
        if (is(field->key, key))
            return field;
    return NULL;
}

/* A word in quotes may hold spaces; one that starts with '#' begins a comment. */
static void split_words(Generator *generator, TableLine *line, const char *text)
{
    while (*(text += strspn(text, " \t\r\n")) && *text != '#') {
        bool quoted = *text == '"';
        text += quoted;
        int size = (int)strcspn(text, quoted ? "\"" : " \t\r\n");
        if (quoted && !text[size])
            fail(line, "a quote is not closed");
        const char *word = TEXT(generator, "%.*s", size, text);
        if (line->key)
            VEC_PUSH(&generator->arena, &line->words, word);
        else
            line->key = word;
        text += size + quoted;
    }
}

void read_table(Generator *generator, const char *path)
{
    TableLine position = {.file = path};
    FILE *file = fopen(path, "r");
    if (!file)
        fail(&position, "cannot open the table");
    char *text = NULL;
    for (size_t capacity = 0; getline(&text, &capacity, file) > 0;) {
        position.number++;
        TableLine line = position;
        split_words(generator, &line, text);
        if (!line.key)
            continue;
        if (text[0] != ' ')
            VEC_PUSH(&generator->arena, &generator->rows, (Row){.head = line});
        else if (generator->rows.count)
            VEC_PUSH(&generator->arena, &generator->rows.items[generator->rows.count - 1].fields,
                     line);
    }
    free(text);
    fclose(file);
}
