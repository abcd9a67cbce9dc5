#include "client/flang/source_files.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/flang/include_lines.h"

static void add_file(SourceFiles *files, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return;
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].device == status.st_dev && files->items[i].inode == status.st_ino)
            return;
    /* A pipe can be read only once. */
    if (!S_ISREG(status.st_mode) || files->count == MAX_SOURCE_FILES) {
        files->is_partial = true;
        return;
    }
    SourceFile *added = &files->items[files->count++];
    *added = (SourceFile){.path = path, .device = status.st_dev, .inode = status.st_ino};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    map_file(file, &added->text);
    close(file);
}

static void add_in(SourceFiles *files, Str directory, Str name)
{
    add_file(files, format("%.*s/%.*s", STR_ARGS(directory), STR_ARGS(name)));
}

static void add_included(SourceFiles *files, const Job *job, const char *includer, Str name)
{
    if (str_starts_with(name, STR("/"))) {
        add_in(files, STR(""), name);
        return;
    }
    for (size_t i = 0; i < job->search_path.count; i++)
        add_in(files, str_from(job->search_path.items[i]), name);
    add_in(files, directory_of(includer), name);
    add_in(files, directory_of(job->input), name);
    add_in(files, STR("."), name);
}

void source_files_read(SourceFiles *files, const Job *job)
{
    files->is_partial = strcmp(job->input, "-") == 0;
    if (!files->is_partial)
        add_file(files, job->input);
    for (const SourceFile *file = files->items; file < files->items + files->count; file++) {
        for (Str rest = file->text, name; rest.size;) {
            Inclusion inclusion = read_include_line(str_take_until(&rest, '\n'), &name);
            files->is_partial |= inclusion == INCLUDES_UNKNOWN;
            if (inclusion == INCLUDES_NAME)
                add_included(files, job, file->path, name);
        }
    }
}

void source_files_free(SourceFiles *files)
{
    for (size_t i = 0; i < files->count; i++)
        unmap_file(files->items[i].text);
}

/* To flang a file with CR alone is one line, and nothing at all if it starts with a comment. */
static const char *find_fault(Str text)
{
    if (str_is_utf16(text))
        return "this file is UTF-16; save it as UTF-8";
    text = str_trim(text);
    if (!memchr(text.data, '\n', text.size) && memchr(text.data, '\r', text.size))
        return "the lines of this file end in CR alone; save it with LF or CRLF";
    return NULL;
}

bool source_files_are_legible(const SourceFiles *files)
{
    bool are_legible = true;
    for (const SourceFile *file = files->items; file < files->items + files->count; file++) {
        const char *fault = find_fault(file->text);
        if (fault)
            fprintf(stderr, "%s:1:1: error: %s\n", file->path, fault);
        are_legible &= !fault;
    }
    return are_legible;
}
