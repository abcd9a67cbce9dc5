#include "core/base/str.h"

#include <ctype.h>

int str_compare(Str a, Str b)
{
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

bool str_contains(Str str, Str part)
{
    return str.size && memmem(str.data, str.size, part.data, part.size);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

Str str_trim(Str str)
{
    while (str.size && is_blank(str.data[0]))
        str = (Str){str.data + 1, str.size - 1};
    while (str.size && is_blank(str.data[str.size - 1]))
        str.size--;
    return str;
}

enum {
    LONGEST_WORD = 63
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t edit_distance(Str word, Str candidate)
{
    size_t row[LONGEST_WORD + 1];
    for (size_t i = 0; i <= word.size; i++)
        row[i] = i;
    for (size_t j = 0; j < candidate.size; j++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= word.size; i++) {
            size_t replaced =
                diagonal + (tolower((unsigned char)word.data[i - 1]) != tolower(candidate.data[j]));
            diagonal = row[i];
            row[i] = smaller(replaced, smaller(row[i], row[i - 1]) + 1);
        }
    }
    return row[word.size];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    if (suggestion->word.size > LONGEST_WORD)
        return;
    size_t distance = edit_distance(suggestion->word, str_from(candidate));
    bool near = distance <= 1 + suggestion->word.size / 3;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

bool str_is_utf16(Str text)
{
    return str_starts_with(text, STR("\xFF\xFE")) || str_starts_with(text, STR("\xFE\xFF")) ||
           (text.size > 3 && !text.data[0] != !text.data[1] && !text.data[2] != !text.data[3]);
}

Str str_take_until(Str *text, char end)
{
    const char *found = memchr(text->data, end, text->size);
    Str part = found ? str_between(text->data, found) : *text;
    *text = str_between(part.data + part.size + (found != NULL), text->data + text->size);
    return part;
}
