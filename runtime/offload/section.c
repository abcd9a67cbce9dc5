#include "runtime/offload/section.h"

#include <string.h>

static void insert_by_stride(Section *section, SectionDimension dimension)
{
    int at = section->rank++;
    for (; at && section->dimensions[at - 1].stride > dimension.stride; at--)
        section->dimensions[at] = section->dimensions[at - 1];
    section->dimensions[at] = dimension;
}

void acckiln_section_normalize(Section *section)
{
    int rank = section->rank;
    section->rank = 0;
    section->end = section->start;
    for (int i = 0; i < rank; i++)
        if (section->dimensions[i].count <= 0)
            section->run = 0;
    if (!section->start || !section->run)
        return;

    size_t span = section->run;
    for (int i = 0; i < rank; i++) {
        SectionDimension dimension = section->dimensions[i];
        if (dimension.count == 1 || !dimension.stride)
            continue;
        if (dimension.stride < 0) {
            section->start += (dimension.count - 1) * dimension.stride;
            dimension.stride = -dimension.stride;
        }
        span += (size_t)((dimension.count - 1) * dimension.stride);
        insert_by_stride(section, dimension);
    }
    section->end = section->start + span;
    for (; section->rank && (size_t)section->dimensions->stride <= section->run; section->rank--) {
        section->run += (size_t)((section->dimensions->count - 1) * section->dimensions->stride);
        section->dimensions++;
    }
}

Section acckiln_section_of_allocation(const CFI_cdesc_t *descriptor)
{
    size_t size = descriptor->base_addr ? descriptor->elem_len : 0;
    for (int i = 0; size && i < descriptor->rank; i++)
        size *= descriptor->dim[i].extent > 0 ? (size_t)descriptor->dim[i].extent : 0;
    return section_of_bytes(descriptor->base_addr, size);
}

size_t acckiln_section_size(const Section *section)
{
    size_t size = section->start == section->end ? 0 : section->run;
    for (int i = 0; i < section->rank; i++)
        size *= (size_t)section->dimensions[i].count;
    return size;
}

/* The start of the first run that ends after `address`, among those of the lowest `rank` dimensions
 * from `start`. */
static char *find_run(const Section *section, int rank, char *start, const char *address)
{
    if (address <= start)
        return start;
    if (!rank)
        return address < start + section->run ? start : NULL;
    SectionDimension outer = section->dimensions[rank - 1];
    int64_t index = (address - start) / outer.stride;
    index = index < outer.count ? index : outer.count - 1;
    char *run = find_run(section, rank - 1, start + index * outer.stride, address);
    return run || index + 1 == outer.count ? run : start + (index + 1) * outer.stride;
}

static char *next_run(const Section *section, const char *address)
{
    return address < section->end ? find_run(section, section->rank, section->start, address)
                                  : NULL;
}

char *acckiln_section_next(const Section *section, const char *address)
{
    char *run = next_run(section, address);
    return run && run < address ? run + (address - run) : run;
}

char *acckiln_section_run_end(const Section *section, const char *address)
{
    return next_run(section, address) + section->run;
}

static bool are_equal(const Section *a, const Section *b)
{
    return a->start == b->start && a->run == b->run && a->rank == b->rank &&
           memcmp(a->dimensions, b->dimensions, (size_t)a->rank * sizeof(SectionDimension)) == 0;
}

bool acckiln_section_contains(const Section *whole, const Section *part)
{
    if (part->start < whole->start || part->end > whole->end)
        return false;
    if (!whole->rank || are_equal(whole, part))
        return true;
    for (const char *run = part->start; run; run = next_run(part, run + part->run)) {
        const char *around = next_run(whole, run);
        if (!around || around > run || around + whole->run < run + part->run)
            return false;
    }
    return true;
}

bool acckiln_sections_meet(const Section *a, const Section *b)
{
    for (const char *in_a = acckiln_section_next(a, b->start); in_a;) {
        const char *in_b = acckiln_section_next(b, in_a);
        if (!in_b || in_b == in_a)
            return in_b;
        in_a = acckiln_section_next(a, in_b);
    }
    return false;
}
