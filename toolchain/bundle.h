/* A list of named byte strings, in which source jobs and their results travel. Each record is its
 * size in decimal, a blank, its name, a line end, its bytes and a line end. Names may repeat. */
#pragma once

#include "core/base/str.h"

#define BUNDLE_HEAD "%zu %s%.*s\n" /* the size, and the name in two parts */

typedef struct Record {
    Str name, value;
} Record;

/* Takes a record off the front. Returns false at the end, and leaves whatever is malformed. */
static inline bool bundle_next(Str *rest, Record *record)
{
    const char *at = rest->data, *line_end = at ? memchr(at, '\n', rest->size) : NULL;
    if (!line_end)
        return false;
    size_t size = 0;
    for (; *at >= '0' && *at <= '9' && size <= rest->size; at++)
        size = 10 * size + (size_t)(*at - '0');
    const char *end = rest->data + rest->size;
    if (at == rest->data || *at != ' ' || size >= (size_t)(end - line_end - 1))
        return false;
    *record = (Record){str_between(at + 1, line_end), {line_end + 1, size}};
    *rest = str_between(line_end + size + 2, end);
    return true;
}

/* Takes the next record whose name starts with `kind`, and leaves it the rest of that name. */
static inline bool bundle_next_of(Str *rest, const char *kind, Record *record)
{
    size_t size = strlen(kind);
    while (bundle_next(rest, record)) {
        if (str_starts_with(record->name, (Str){kind, size})) {
            record->name = (Str){record->name.data + size, record->name.size - size};
            return true;
        }
    }
    return false;
}

/* The last value of this name. Its `data` is NULL if there is none. */
static inline Str bundle_find(Str bundle, const char *name)
{
    Str value = {0};
    for (Record record; bundle_next(&bundle, &record);)
        if (str_is(record.name, name))
            value = record.value;
    return value;
}

#define FOR_EACH_RECORD(record, bundle, kind)                                                      \
    for (Str record##_rest = (bundle); record##_rest.data; record##_rest.data = NULL)              \
        for (Record record; bundle_next_of(&record##_rest, kind, &(record));)
