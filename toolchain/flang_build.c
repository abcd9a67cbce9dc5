#include "toolchain/flang_build.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool read_at(int file, void *into, size_t size, size_t offset)
{
    return pread(file, into, size, (off_t)offset) == (ssize_t)size;
}

static size_t padded(size_t size)
{
    return (size + 3) & ~(size_t)3;
}

static void read_notes(int file, const ElfW(Phdr) * segment, FlangBuild *build)
{
    ElfW(Nhdr) note;
    unsigned char bytes[sizeof build->text / 2];
    for (size_t at = segment->p_offset, end = at + segment->p_filesz;
         at < end && read_at(file, &note, sizeof note, at); at += padded(note.n_descsz)) {
        at += sizeof note + padded(note.n_namesz);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz <= sizeof bytes &&
            read_at(file, bytes, note.n_descsz, at))
            for (size_t i = 0; i < note.n_descsz; i++)
                sprintf(build->text + 2 * i, "%02x", bytes[i]);
    }
}

FlangBuild flang_build(const char *path)
{
    FlangBuild build = {""};
    ElfW(Ehdr) header;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return build;
    if (read_at(file, &header, sizeof header, 0) && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0) {
        ElfW(Phdr) segment;
        for (size_t i = 0; i < header.e_phnum && !*build.text; i++)
            if (read_at(file, &segment, sizeof segment, header.e_phoff + i * header.e_phentsize) &&
                segment.p_type == PT_NOTE)
                read_notes(file, &segment, &build);
    }
    close(file);
    return build;
}
