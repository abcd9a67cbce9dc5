#include "tests/fuzz/mutate.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/str.h"

enum {
    LONGEST_PIECE = 1024
};

static size_t below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

static bool in_line(char c)
{
    return c != '\n';
}

static bool in_word(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("_.%^@#!", c));
}

/* The run of such characters around a random place, or else the one character there. */
static Str pick(Str text, unsigned *seed, bool (*inside)(char))
{
    size_t begin = below(seed, text.size), end = begin + 1;
    bool run = inside(text.data[begin]);
    while (run && begin && inside(text.data[begin - 1]))
        begin--;
    while (run && end < text.size && inside(text.data[end]))
        end++;
    return (Str){text.data + begin, end - begin};
}

size_t mutate_text(char *text, size_t size, size_t capacity, unsigned *seed)
{
    if (!size)
        return 0;
    Str all = {text, size};
    bool lines = below(seed, 3) == 0;
    Str old = pick(all, seed, lines ? in_line : in_word),
        other = pick(all, seed, lines ? in_line : in_word);
    /* A value for a value and a type for a type, mostly. */
    for (int tries = 0; tries < 50 && !lines && other.data[0] != old.data[0]; tries++)
        other = pick(all, seed, in_word);
    size_t action = below(seed, lines ? 3 : 8);
    other.size = action == 0 ? 0 : other.size;
    old.size = action == 1 ? 0 : old.size;
    if (other.size > LONGEST_PIECE || size - old.size + other.size > capacity)
        return size;

    char piece[LONGEST_PIECE];
    memcpy(piece, other.data, other.size);
    size_t at = (size_t)(old.data - text);
    memmove(text + at + other.size, text + at + old.size, size - at - old.size);
    memcpy(text + at, piece, other.size);
    return size - old.size + other.size;
}
