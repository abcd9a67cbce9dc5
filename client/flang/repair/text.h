/* From text to statements and back. */
#pragma once

#include "client/flang/repair/source.h"

/* Where a source's text comes from. */
typedef struct TextOrigin {
    const char *path;
    const char *text;
    const Words *search_path;
    unsigned fixed_line_length; /* 0 for no limit */
} TextOrigin;

/* The source as the user wrote it, with the files that it includes. No macro is expanded, and every
 * branch of a conditional is read. */
typedef struct Original {
    Source source;
    Map lines;       /* by `line_key` */
    Map macros;      /* by name in small letters: all its definitions, with `;` between */
    bool is_unclear; /* the preprocessor may make something of it that matters to a repair */
} Original;

/* read.c */

void source_start(Source *source, Arena *arena, bool is_fixed_form);
/* `original->source` has been started. */
void read_original(Original *original, const TextOrigin *input);
/* Takes what follows `#define` or `-D`, for an original that has been read. */
void define_macro(Original *original, Str macro);
/* Takes what `flang -E` wrote, and finds in the original where each token came from. */
void read_preprocessed(Source *source, const char *text, const Original *original);
/* Its data is NULL if the original has no such line. */
Str original_line(const Original *original, Str file, unsigned line);

/* write.c */

/* Returns a file in memory, with the statements that are not hidden. Its lines have any length. */
int write_source(const Source *source);
