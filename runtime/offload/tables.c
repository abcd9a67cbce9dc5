#include "runtime/offload/tables.h"

#include <string.h>

static int32_t read_entry(TableReader *reader)
{
    int32_t entry;
    memcpy(&entry, reader->at, sizeof entry);
    reader->at += sizeof entry;
    return entry;
}

static Clause *read_clause_place(Directive *directive, TableReader *reader)
{
    return (Clause *)((uint64_t *)directive + read_entry(reader));
}

static int64_t read_number(TableReader *reader, int64_t packed)
{
    int32_t entry = read_entry(reader);
    if (entry == NUMBER_GIVEN)
        return va_arg(reader->given, int64_t);
    return entry == NUMBER_PACKED ? packed : entry;
}

static void read_clause(Directive *directive, TableReader *reader)
{
    Clause *clause = read_clause_place(directive, reader);
    const char *name = reader->at;
    reader->at += strlen(name) + 1;
    int32_t flags = read_entry(reader), rank = read_entry(reader);
    void *address = va_arg(reader->given, void *);
    if (flags & CLAUSE_ON_POINTER) {
        acckiln_clause_on_pointer(directive, clause, name, flags, address, rank);
    } else {
        int64_t size = read_number(reader, 0);
        acckiln_clause(directive, clause, name, flags, address, size);
        for (int32_t i = 0; i < rank; i++) {
            int64_t extent = read_number(reader, 0), stride = read_number(reader, size);
            acckiln_dimension(clause, extent, stride);
            /* The extents of an absent argument may be anything. */
            size = (int64_t)((uint64_t)stride * (uint64_t)extent);
        }
    }
    for (int32_t i = 0, bounds = read_entry(reader); i < bounds; i++) {
        int64_t first = read_number(reader, 0);
        acckiln_narrow(clause, i, first, read_number(reader, 0));
    }
}

void acckiln_clauses(Directive *directive, const char *table, ...)
{
    TableReader reader = {.at = table};
    va_start(reader.given, table);
    for (int32_t count = read_entry(&reader); count; count--)
        read_clause(directive, &reader);
    va_end(reader.given);
}

static uint64_t read_word(Directive *directive, TableReader *reader)
{
    WordSource source = (WordSource)read_entry(reader);
    if (source == WORD_IS_GIVEN)
        return va_arg(reader->given, uint64_t); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    if (source == WORD_IS_CONSTANT)
        return (uint64_t)read_entry(reader);
    const Clause *clause = read_clause_place(directive, reader);
    if (source == WORD_IS_HOST_VALUE) {
        uint64_t word = 0;
        memcpy(&word, clause->base, clause->element_size);
        return word;
    }
    void *address = acckiln_device_address(clause);
    return source == WORD_IS_ADDRESS_OR_NULL && address == clause->base ? 0 : (uintptr_t)address;
}

void acckiln_read_words(Directive *directive, TableReader *reader, uint64_t *words)
{
    for (int32_t i = 0, count = read_entry(reader); i < count; i++)
        words[i] = read_word(directive, reader);
}
