/* The bytes of a variable or of a section of it: equal runs, laid out on a lattice. */
#pragma once

#include <ISO_Fortran_binding.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct SectionDimension {
    int64_t count, stride; /* the stride is in bytes */
} SectionDimension;

typedef struct Section {
    char *start, *end; /* equal if it is empty */
    size_t run;
    SectionDimension *dimensions;
    int rank; /* 0 if it is contiguous */
} Section;

static inline Section section_of_bytes(void *start, size_t size)
{
    return (Section){.start = start, .end = size ? (char *)start + size : start, .run = size};
}

/* Takes a section as Fortran gives it, with its first element at `start`, an element's size as
 * `run` and no `end`. Afterwards strides are positive and ascend, and runs are as long as can be.
 */
void acckiln_section_normalize(Section *section);

/* Of an allocatable, which is contiguous. */
Section acckiln_section_of_allocation(const CFI_cdesc_t *descriptor);

size_t acckiln_section_size(const Section *section);

/* Its first byte at or after `address`, or NULL. */
char *acckiln_section_next(const Section *section, const char *address);

/* The end of the run that has this byte. */
char *acckiln_section_run_end(const Section *section, const char *address);

bool acckiln_section_contains(const Section *whole, const Section *part);
bool acckiln_sections_meet(const Section *a, const Section *b);
