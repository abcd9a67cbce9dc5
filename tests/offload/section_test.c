/* Compares the arithmetic on sections with maps of their bytes, for seeded random sections of one
 * array. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/offload/section.h"

enum {
    RANK = 3,
    EXTENT = 4,
    ELEMENT = 3,
    SIZE = ELEMENT * EXTENT * EXTENT * EXTENT,
    ROUNDS = 20000,
};

typedef struct Sample {
    Section section;
    SectionDimension dimensions[RANK];
    bool has[SIZE];
} Sample;

static char array[SIZE];
static unsigned seed = 1;

static int below(int limit)
{
    return rand_r(&seed) % limit;
}

static void expect(bool holds, const char *what, int round)
{
    if (holds)
        return;
    fprintf(stderr, "round %d: %s is wrong\n", round, what);
    exit(EXIT_FAILURE);
}

static void mark(Sample *sample, int rank, const char *start)
{
    if (!rank)
        memset(sample->has + (start - array), true, sample->section.run);
    for (int i = 0; rank && i < sample->dimensions[rank - 1].count; i++)
        mark(sample, rank - 1, start + i * sample->dimensions[rank - 1].stride);
}

/* Any triplets, in any order of dimensions, of whole elements or of one component. */
static void choose(Sample *sample)
{
    *sample = (Sample){{array, .run = ELEMENT, .dimensions = sample->dimensions, .rank = RANK},
                       .has = {false}};
    if (!below(4)) {
        sample->section.start += below(ELEMENT);
        sample->section.run = 1;
    }
    for (int i = 0, pitch = ELEMENT, turn = below(RANK); i < RANK; i++, pitch *= EXTENT) {
        bool is_whole = below(2);
        int first = is_whole ? 0 : below(EXTENT), last = is_whole ? EXTENT - 1 : below(EXTENT);
        int step = (is_whole ? 1 : 1 + below(2)) * (last < first ? -1 : 1);
        sample->section.start += first * pitch;
        sample->dimensions[(i + turn) % RANK] =
            (SectionDimension){(last - first) / step + 1, step * pitch};
    }
    mark(sample, RANK, sample->section.start);
    acckiln_section_normalize(&sample->section);
}

int main(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        Sample a, b;
        choose(&a);
        choose(&b);
        bool meet = false, contains = true;
        size_t size = 0;
        const char *next = NULL;
        for (int i = SIZE; i--;) {
            meet |= a.has[i] && b.has[i];
            contains &= a.has[i] || !b.has[i];
            size += a.has[i];
            next = a.has[i] ? array + i : next;
            expect(acckiln_section_next(&a.section, array + i) == next, "the next byte", round);
        }
        expect(acckiln_section_size(&a.section) == size, "the size", round);
        expect(acckiln_sections_meet(&a.section, &b.section) == meet, "meeting", round);
        expect(acckiln_section_contains(&a.section, &b.section) == contains, "containing", round);
    }
    return EXIT_SUCCESS;
}
