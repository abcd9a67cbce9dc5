#include "client/flang/object.h"

#include <elf.h>
#include <sys/param.h>

#include "client/flang/support.h"
#include "runtime/offload/abi.h"
#include "toolchain/offload.h"

/* Counts that do not fit in the header are in the first section's. */
static Elf64_Shdr *find_section(const Blob *object, const char *name)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object->data;
    if (object->size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_shoff >= object->size)
        return NULL;
    Elf64_Shdr *sections = (Elf64_Shdr *)(object->data + header->e_shoff);
    size_t count = header->e_shnum ? header->e_shnum : sections->sh_size;
    size_t names = header->e_shstrndx == SHN_XINDEX ? sections->sh_link : header->e_shstrndx;
    for (size_t i = 0; i < count; i++)
        if (strcmp(object->data + sections[names].sh_offset + sections[i].sh_name, name) == 0)
            return &sections[i];
    return NULL;
}

/* Code refers only to the start of the table, so it can move to the end of the file and grow. */
Blob *object_with_images(Str object, Str table)
{
    static const char zeros[IMAGE_ALIGNMENT];
    size_t offset = roundup(object.size, IMAGE_ALIGNMENT);
    Blob *copy = blob_new(offset + table.size);
    if (!copy || !blob_append(copy, object) ||
        !blob_append(copy, (Str){zeros, offset - object.size}) || !blob_append(copy, table))
        die("out of memory");
    Elf64_Shdr *section = find_section(copy, IMAGE_SECTION);
    if (!section || section->sh_flags & SHF_MERGE)
        die("cannot add device code to flang's object, which has no place for it");
    section->sh_offset = offset;
    section->sh_size = table.size;
    return copy;
}
