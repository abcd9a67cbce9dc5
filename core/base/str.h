/* Byte strings that carry their length. They do not own their bytes and need not end in NUL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Str {
    const char *data;
    size_t size;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The two arguments of a "%.*s" conversion. */
#define STR_ARGS(str) (int)(str).size, (str).data
/* For the few helpers that fold to a handful of instructions on constant arguments. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline Str str_from(const char *text)
{
    return (Str){text, strlen(text)};
}

static inline Str str_between(const char *begin, const char *end)
{
    return (Str){begin, (size_t)(end - begin)};
}

/* `width` is 4 or 8. Four bytes copied into a wider word would go through memory, and stall. */
ALWAYS_INLINE uint64_t load_word(const char *bytes, size_t width)
{
    uint32_t narrow;
    uint64_t wide;
    memcpy(width == sizeof narrow ? (void *)&narrow : (void *)&wide, bytes, width);
    return width == sizeof narrow ? narrow : wide;
}

/* Whether the first and the last `width` bytes are equal. */
ALWAYS_INLINE bool ends_equal(const char *a, const char *b, size_t size, size_t width)
{
    size_t last = size - width;
    return ((load_word(a, width) ^ load_word(b, width)) |
            (load_word(a + last, width) ^ load_word(b + last, width))) == 0;
}

/* Most names are so short that a call to memcmp would be most of the cost. */
static inline bool str_equal(Str a, Str b)
{
    if (a.size != b.size)
        return false;
    if (a.size >= 4 && a.size <= 16)
        return a.size >= 8 ? ends_equal(a.data, b.data, a.size, 8)
                           : ends_equal(a.data, b.data, a.size, 4);
    return a.size == 0 || memcmp(a.data, b.data, a.size) == 0;
}

static inline bool str_is(Str a, const char *text)
{
    return str_equal(a, str_from(text));
}

static inline bool str_starts_with(Str str, Str prefix)
{
    return str.size >= prefix.size && str_equal((Str){str.data, prefix.size}, prefix);
}

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static inline Str str_after_byte_order_mark(Str text)
{
    size_t size = str_starts_with(text, STR(BYTE_ORDER_MARK)) ? strlen(BYTE_ORDER_MARK) : 0;
    return size ? (Str){text.data + size, text.size - size} : text;
}

/* By its byte order mark, or by a NUL in each of its first two characters. */
bool str_is_utf16(Str text);

/* Takes what comes before the first `end`, or all, and drops that `end`. */
Str str_take_until(Str *text, char end);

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
