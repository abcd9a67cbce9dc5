/* Intrinsics on strings of any kind, which is the size of a character. */
#include "runtime/kernel/fortran/fortran.h"

typedef struct Text {
    const void *characters;
    size_t length, kind;
} Text;

/* Past its end a string has blanks. */
static uint32_t character_at(Text text, size_t index)
{
    if (index >= text.length)
        return ' ';
    return text.kind == 1   ? ((const uint8_t *)text.characters)[index]
           : text.kind == 2 ? ((const uint16_t *)text.characters)[index]
                            : ((const uint32_t *)text.characters)[index];
}

static int32_t compare_texts(Text left, Text right)
{
    for (size_t i = 0; i < left.length || i < right.length; i++)
        if (character_at(left, i) != character_at(right, i))
            return character_at(left, i) < character_at(right, i) ? -1 : 1;
    return 0;
}

static size_t trimmed_length(Text text)
{
    while (text.length && character_at(text, text.length - 1) == ' ')
        text.length--;
    return text.length;
}

static size_t find_substring(Text text, Text wanted, bool back)
{
    for (size_t step = 0; step + wanted.length <= text.length; step++) {
        size_t start = back ? text.length - wanted.length - step : step, same = 0;
        while (same < wanted.length &&
               character_at(text, start + same) == character_at(wanted, same))
            same++;
        if (same == wanted.length)
            return start + 1;
    }
    return 0;
}

/* The position of a character that is in the set, or of one that is not. */
static size_t find_member(Text text, Text set, bool back, bool is_member)
{
    for (size_t step = 0; step < text.length; step++) {
        size_t index = back ? text.length - 1 - step : step, other = 0;
        while (other < set.length && character_at(set, other) != character_at(text, index))
            other++;
        if ((other < set.length) == is_member)
            return index + 1;
    }
    return 0;
}

#define DEFINE_SEARCH(name, kind, function, ...)                                                   \
    size_t ENTRY(name##kind)(const void *text, size_t length, const void *other,                   \
                             size_t other_length, bool back)                                       \
    {                                                                                              \
        return function((Text){text, length, kind}, (Text){other, other_length, kind},             \
                        __VA_ARGS__);                                                              \
    }

#define DEFINE_STRING_INTRINSICS(kind)                                                             \
    DEFINE_SEARCH(Index, kind, find_substring, back)                                               \
    DEFINE_SEARCH(Scan, kind, find_member, back, true)                                             \
    DEFINE_SEARCH(Verify, kind, find_member, back, false)                                          \
    size_t ENTRY(LenTrim##kind)(const void *text, size_t length)                                   \
    {                                                                                              \
        return trimmed_length((Text){text, length, kind});                                         \
    }                                                                                              \
    int32_t ENTRY(CharacterCompareScalar##kind)(const void *left, const void *right,               \
                                                size_t left_length, size_t right_length)           \
    {                                                                                              \
        return compare_texts((Text){left, left_length, kind}, (Text){right, right_length, kind});  \
    }

DEFINE_STRING_INTRINSICS(1)
DEFINE_STRING_INTRINSICS(2)
DEFINE_STRING_INTRINSICS(4)

static Text text_of(const Descriptor *string)
{
    size_t kind = character_size(string);
    __builtin_assume(kind != 0);
    return (Text){string->base, string->element_size / kind, kind};
}

/* flang calls these on one string at a time. */

void ENTRY(Adjustl)(Descriptor *result, const Descriptor *string, POSITION)
{
    Text text = text_of(string);
    size_t blanks = 0;
    while (blanks < text.length && character_at(text, blanks) == ' ')
        blanks++;
    allocate_result(result, string->element_size, 0);
    store_element(string, result->base, string->base + blanks * text.kind,
                  (text.length - blanks) * text.kind);
}

void ENTRY(Adjustr)(Descriptor *result, const Descriptor *string, POSITION)
{
    Text text = text_of(string);
    size_t kept = trimmed_length(text) * text.kind, blanks = string->element_size - kept;
    allocate_result(result, string->element_size, 0);
    fill_with_blanks(result->base, blanks, text.kind);
    __builtin_memcpy(result->base + blanks, string->base, kept);
}

void ENTRY(Repeat)(Descriptor *result, const Descriptor *string, int64_t copies, POSITION)
{
    if (copies < 0)
        acckiln_fail("REPEAT has a negative NCOPIES");
    size_t size = string->element_size;
    allocate_result(result, size * (size_t)copies, 0);
    for (size_t i = 0; i < (size_t)copies; i++)
        __builtin_memcpy(result->base + i * size, string->base, size);
}
