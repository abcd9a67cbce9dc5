#include "client/flang/type_aliases.h"

#include "client/flang/support.h"
#include "core/base/map.h"
#include "core/base/vec.h"

#define TYPE_OPENING "!fir.type<"

enum {
    LONG_TYPE = 128 /* bytes */
};

typedef struct Occurrence {
    Str type;
    const char *alias;
    bool is_first;
} Occurrence;

typedef VEC(Occurrence) Occurrences;

/* `at` is at the opening quote. Returns the closing one. */
static const char *skip_string(const char *at, const char *end)
{
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\';
    return at;
}

/* Returns the bracket that closes the type. */
static const char *skip_type(const char *at, const char *end)
{
    for (int depth = 0; at < end; at++) {
        if (*at == '"')
            at = skip_string(at, end);
        else if (*at == '<')
            depth++;
        else if (*at == '>' && at[-1] != '-' && --depth == 0)
            break;
    }
    return at;
}

/* Only outermost types count: within a recursive one, a bare name stands for it. */
static Occurrences find_long_types(Arena *arena, Str text)
{
    Occurrences found = {0};
    Map aliases = {.arena = arena};
    for (const char *at = text.data, *end = at + text.size; at < end; at++) {
        if (*at == '"')
            at = skip_string(at, end);
        if (at >= end || *at != '!' || !str_starts_with(str_between(at, end), STR(TYPE_OPENING)))
            continue;
        const char *start = at;
        if ((at = skip_type(at, end)) >= end || at - start < LONG_TYPE)
            continue;
        Str type = str_between(start, at + 1);
        void **alias = map_str_slot(&aliases, type);
        bool is_first = !*alias;
        if (is_first)
            *alias = (char *)arena_format(arena, "!acckiln_%u", aliases.count).data;
        VEC_PUSH(arena, &found, (Occurrence){type, *alias, is_first});
    }
    return found;
}

static void print(Str text, const Occurrences *found, FILE *out)
{
    VEC_FOR_EACH (one, found)
        if (one->is_first)
            fprintf(out, "%s = %.*s\n", one->alias, STR_ARGS(one->type));
    const char *at = text.data;
    VEC_FOR_EACH (one, found) {
        fwrite(at, 1, (size_t)(one->type.data - at), out);
        fputs(one->alias, out);
        at = one->type.data + one->type.size;
    }
    fwrite(at, 1, (size_t)(text.data + text.size - at), out);
}

void print_with_type_aliases(Str ir, FILE *out)
{
    static Budget budget;
    budget = (Budget){.left = SIZE_MAX};
    if (setjmp(budget.escape))
        die("out of memory");
    Occurrences found = find_long_types(&(Arena){.budget = &budget}, ir);
    print(ir, &found, out);
    budget_release(&budget);
}
