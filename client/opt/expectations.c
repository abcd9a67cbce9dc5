#include "client/opt/expectations.h"

#include <stdio.h>
#include <stdlib.h>

static const char *find(Str text, const char *part)
{
    return memmem(text.data, text.size, part, strlen(part));
}

static Str from(Str text, const char *at)
{
    return str_between(at, text.data + text.size);
}

/* Reads one from a line, if it has one. `anchor` is what follows its '@', or empty. */
static bool read_expectation(Str line, Expectation *expectation, Str *anchor)
{
    const char *word = find(line, "expected-");
    const char *open = word ? find(from(line, word), "{{") : NULL;
    const char *close = line.data + line.size;
    while (open && close >= open + 4 && memcmp(close - 2, "}}", 2) != 0)
        close--;
    if (!open || close < open + 4)
        return false;

    Str head = str_between(word + strlen("expected-"), open);
    const char *at = find(head, "@");
    *anchor = at ? str_trim(from(head, at + 1)) : (Str){0};
    expectation->text = str_between(open + 2, close - 2);
    for (Severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++) {
        expectation->severity = severity;
        if (str_starts_with(head, str_from(severity_name(severity))))
            return true;
    }
    return false;
}

static void add(Expectations *expectations, Expectation expectation)
{
    size_t count = expectations->count++;
    if ((count & (count - 1)) == 0) {
        Expectation *larger = reallocarray(expectations->items, 2 * count + 1, sizeof *larger);
        if (!larger)
            abort();
        expectations->items = larger;
    }
    expectations->items[count] = expectation;
}

Expectations expectations_read(Str source, uint32_t first_line)
{
    Expectations expectations = {0};
    /* `@above` and `@below` mean the nearest line that expects nothing itself. */
    uint32_t number = first_line, last_plain = 0;
    while (source.size) {
        const char *end = memchr(source.data, '\n', source.size);
        Str line = end ? str_between(source.data, end + 1) : source, anchor;
        source = from(source, line.data + line.size);
        Expectation expectation = {.line = ++number};
        if (!read_expectation(line, &expectation, &anchor)) {
            for (size_t i = expectations.count;
                 i && number - last_plain > expectations.count - i + 1; i--)
                if (!expectations.items[i - 1].line)
                    expectations.items[i - 1].line = number;
            last_plain = number;
            continue;
        }
        if (str_is(anchor, "above") || str_is(anchor, "below"))
            expectation.line = str_is(anchor, "above") ? last_plain : 0;
        else if (anchor.size)
            expectation.line += (uint32_t)strtol(anchor.data, NULL, 10);
        add(&expectations, expectation);
    }
    return expectations;
}

bool expectations_match(Expectations *expectations, const Diagnostic *diagnostic)
{
    for (size_t i = 0; i < expectations->count; i++) {
        Expectation *expectation = &expectations->items[i];
        if (!expectation->met && expectation->line == diagnostic->line &&
            expectation->severity == diagnostic->severity &&
            str_contains(diagnostic->message, expectation->text))
            return expectation->met = true;
    }
    return diagnostic->severity == SEVERITY_NOTE;
}

bool expectations_finish(Expectations *expectations, Str file_name)
{
    bool all_met = true;
    for (size_t i = 0; i < expectations->count; i++) {
        const Expectation *expectation = &expectations->items[i];
        if (!expectation->met)
            fprintf(stderr, "%.*s:%u: error: expected %s \"%.*s\" was not produced\n",
                    STR_ARGS(file_name), expectation->line, severity_name(expectation->severity),
                    STR_ARGS(expectation->text));
        all_met &= expectation->met;
    }
    free(expectations->items);
    *expectations = (Expectations){0};
    return all_met;
}
