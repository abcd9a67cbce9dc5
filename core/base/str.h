/* Byte strings that carry their length. They do not own their bytes and need not end in NUL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct Str {
    const char *data;
    size_t size;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The two arguments of a "%.*s" conversion. */
#define STR_ARGS(str) (int)(str).size, (str).data
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline Str str_from(const char *text)
{
    return (Str){text, strlen(text)};
}

static inline Str str_between(const char *begin, const char *end)
{
    return (Str){begin, (size_t)(end - begin)};
}

static inline bool str_equal(Str a, Str b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool str_is(Str a, const char *text)
{
    return str_equal(a, str_from(text));
}

static inline bool str_starts_with(Str str, Str prefix)
{
    return str.size >= prefix.size && str_equal((Str){str.data, prefix.size}, prefix);
}

/* Orders by bytes, as strcmp does. */
int str_compare(Str a, Str b);

bool str_contains(Str str, Str part);

/* Drops spaces, tabs and line ends from both ends. */
Str str_trim(Str str);

/* Finds, among the candidates offered, the one that a mistyped word most likely meant. */
typedef struct Suggestion {
    Str word;
    const char *best; /* NULL while no candidate is near enough */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
