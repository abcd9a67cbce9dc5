/* Looks for OpenACC without starting flang. Conditionals are not evaluated, and an included name
 * is tried in every directory where flang might look, so this reads all that flang will. */
#include "client/flang/sentinel.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/flang/front_end.h"
#include "client/flang/include_lines.h"
#include "client/flang/offload_options.h"

enum {
    MAX_FILES = 256 /* past this, assume OpenACC */
};

typedef struct Search {
    const Job *job;
    bool has_device;
    size_t count;
    struct {
        dev_t device;
        ino_t inode;
    } seen[MAX_FILES];
} Search;

static bool search_file(Search *search, const char *path);

/* "$acc" follows a comment character in a directive, "@acc" in a conditional line. */
static bool has_sentinel(Str text)
{
    for (size_t i = 0; i + 4 <= text.size; i++)
        if ((text.data[i] == '$' || text.data[i] == '@') &&
            strncasecmp(text.data + i + 1, "acc", 3) == 0)
            return true;
    return false;
}

/* What comes before a string or a comment, where no statement can start after those. In the sixth
 * column they may mark a continuation. */
static Str leading_code(Str line)
{
    Str rest = line;
    if (memchr(line.data, ';', line.size) || consume_word(&rest, "#"))
        return line;
    consume_word(&rest, "!$");
    const char *at = rest.data, *end = rest.data + rest.size;
    while (at < end && (at == line.data + 5 || !strchr("!'\"", *at)))
        at++;
    return str_between(rest.data, at);
}

/* A file that only calls the API must still tell the runtime which devices it is built for. A DO
 * CONCURRENT becomes a kernel, or gets a warning. */
static bool concerns_devices(Str text)
{
    return has_word(text, "openacc") || has_word(text, "accel_lib") || has_word(text, "concurrent");
}

static bool search_in(Search *search, Str directory, Str name)
{
    char path[PATH_MAX];
    int size = snprintf(path, sizeof path, "%.*s/%.*s", STR_ARGS(directory), STR_ARGS(name));
    return size < PATH_MAX && search_file(search, path);
}

static bool search_included(Search *search, const char *includer, Str name)
{
    if (str_starts_with(name, STR("/")))
        return search_in(search, STR(""), name);
    const Words *path = &search->job->search_path;
    for (size_t i = 0; i < path->count; i++)
        if (search_in(search, str_from(path->items[i]), name))
            return true;
    return search_in(search, directory_of(includer), name) ||
           search_in(search, directory_of(search->job->input), name) ||
           search_in(search, STR("."), name);
}

static bool search_line(Search *search, const char *path, Str line)
{
    Str name;
    Inclusion inclusion = read_include_line(line, &name);
    return inclusion == INCLUDES_UNKNOWN ||
           (search->has_device &&
            concerns_devices(inclusion == INCLUDES_NAME ? line : leading_code(line))) ||
           (inclusion == INCLUDES_NAME && search_included(search, path, name));
}

static bool search_text(Search *search, const char *path, Str text)
{
    if (has_sentinel(text))
        return true;
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        if (search_line(search, path, str_between(at, newline ? newline : end)))
            return true;
        at = newline ? newline + 1 : end;
    }
    return false;
}

static bool search_file(Search *search, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    for (size_t i = 0; i < search->count; i++)
        if (search->seen[i].device == status.st_dev && search->seen[i].inode == status.st_ino)
            return false;
    if (!S_ISREG(status.st_mode) || search->count == MAX_FILES) /* a pipe can be read only once */
        return true;
    search->seen[search->count].device = status.st_dev;
    search->seen[search->count++].inode = status.st_ino;

    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    Str text;
    map_file(file, &text);
    close(file);
    bool found = search_text(search, path, text);
    unmap_file(text);
    return found;
}

bool may_use_openacc(const Job *job)
{
    for (size_t i = 0; i < job->options.count; i++)
        if (has_sentinel(str_from(job->options.items[i])))
            return true;
    Search search = {.job = job, .has_device = is_offloading()};
    return strcmp(job->input, "-") == 0 || search_file(&search, job->input) ||
           has_faults_without_directives(job);
}
