/* Writes Fortran from text with {names} in it. */
#pragma once

#include <stdio.h>

enum {
    MAX_BINDINGS = 160,
};

/* Copy one to bind names for a part of the text only. */
typedef struct Bindings {
    struct {
        const char *name, *text;
    } items[MAX_BINDINGS];
    size_t count;
} Bindings;

/* Hides an earlier binding of the name. NULL is the empty text. Keeps both pointers. */
void bind_name(Bindings *bindings, const char *name, const char *text);

/* Replaces each {name} by its text, and that text's names in turn; [ and ] are short for {open} and
 * {close}. The caller frees the result. */
char *template_expand(const Bindings *bindings, const char *text);

/* Expands the text, indents its lines, and drops those that come out empty. */
void template_write(FILE *file, const Bindings *bindings, const char *text);
