/* Strings, word lists and files, for a program that runs one command and exits. Running out of
 * memory or file descriptors ends it with a message. */
#pragma once

#include "core/base/str.h"

/* Prints "acckiln-flang: error: ..." and exits with status 1. */
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

/* The string lasts until the program ends. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *format(const char *format, ...);

/* NULL for one that is unset or empty. */
const char *variable(const char *name);

bool has_prefix(const char *text, const char *prefix);
/* `choices` is ended by NULL. */
bool is_one_of(const char *text, const char *const choices[]);

/* A list that does not own its strings. Once it has one, `items` is ended by NULL. */
typedef struct Words {
    const char **items;
    size_t count, capacity;
} Words;

void words_push(Words *words, const char *word);
void words_add_some(Words *words, const char *const list[], size_t count);
void words_append(Words *words, const Words *more);
bool words_contain(const Words *words, const char *word);
const char *words_joined(const Words *words, char divider);
void words_free(Words *words);

/* Adds each of its arguments. */
#define WORDS_ADD(words, ...) words_add(words, (const char *const[]){__VA_ARGS__, NULL})
void words_add(Words *words, const char *const list[]);

/* A file with no name, which nothing has to remove however the program ends. */
int memory_file(void);

/* Maps a whole regular file. Returns false if `file` is anything else. */
bool map_file(int file, Str *text);
void unmap_file(Str text);
/* Closes the file. The string lasts until the program ends. */
char *read_file(int file);

/* At one stroke, so that no reader sees a part. These return false with errno set. */
bool replace_file(const char *path, Str bytes);
/* The same, but "-" is the standard output, and a device, a pipe or a link stays what it is. */
bool write_output(const char *path, Str bytes);
/* As the first, unless the file has these bytes already. */
bool update_file(const char *path, Str bytes);

/* The path of something given relative to the directory of acckiln-flang. */
const char *beside_program(const char *relative);

/* "." for a path without one. */
Str directory_of(const char *path);

/* "dir/name.f90" gives "dir/name" and then `suffix`. */
const char *with_suffix(const char *path, const char *suffix);

/* Where flang's -c, -S or -E writes without -o. */
const char *default_output(const char *action, const char *source);

/* Drops each "./" at the start. */
const char *without_dots(const char *path);

/* Writes `path` so that Make reads it as one name. */
const char *make_quoted(const char *path);

/* Text that changes when the file does. Empty if there is no such file. */
const char *file_stamp(const char *path);

/* Empty if the path is not a symbolic link. */
const char *link_text(const char *path);

/* False also if either does not exist. */
bool is_same_file(const char *a, const char *b);

/* Whether flang's driver passes on the word after this one, whatever it looks like. */
bool is_forwarder(const char *word);
