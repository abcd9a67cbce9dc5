#include "client/flang/support.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void die(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("acckiln-flang: error: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    _exit(EXIT_FAILURE);
}

char *format(const char *format, ...)
{
    static Words strings;
    char *text;
    va_list args;
    va_start(args, format);
    int size = vasprintf(&text, format, args);
    va_end(args);
    if (size < 0)
        die("out of memory");
    words_push(&strings, text);
    return text;
}

const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_one_of(const char *text, const char *const choices[])
{
    for (; *choices; choices++)
        if (strcmp(text, *choices) == 0)
            return true;
    return false;
}

void words_push(Words *words, const char *word)
{
    if (words->count + 2 > words->capacity) {
        words->capacity = 2 * words->capacity + 64;
        const char **items = realloc(words->items, words->capacity * sizeof *items);
        if (!items)
            die("out of memory");
        words->items = items;
    }
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void words_add(Words *words, const char *const list[])
{
    for (; *list; list++)
        words_push(words, *list);
}

void words_add_some(Words *words, const char *const list[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        words_push(words, list[i]);
}

void words_append(Words *words, const Words *more)
{
    if (more->count)
        words_add(words, more->items);
}

bool words_contain(const Words *words, const char *word)
{
    return words->count && is_one_of(word, words->items);
}

const char *words_joined(const Words *words, char divider)
{
    size_t size = 0;
    for (size_t i = 0; i < words->count; i++)
        size += strlen(words->items[i]) + 1;
    char *text = format("%*s", (int)size, ""), *at = text;
    for (size_t i = 0; i < words->count; i++) {
        if (i)
            *at++ = divider;
        at = stpcpy(at, words->items[i]);
    }
    return text;
}

void words_free(Words *words)
{
    free(words->items);
    *words = (Words){0};
}

int memory_file(void)
{
    int file = memfd_create("acckiln-flang", MFD_CLOEXEC);
    if (file < 0)
        die("cannot create a file in memory: %s", strerror(errno));
    return file;
}

bool map_file(int file, Str *text)
{
    struct stat status;
    *text = STR("");
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (status.st_size == 0)
        return true;
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (data == MAP_FAILED)
        die("cannot map a file: %s", strerror(errno));
    *text = (Str){data, (size_t)status.st_size};
    return true;
}

void unmap_file(Str text)
{
    if (text.size)
        munmap((void *)text.data, text.size);
}

char *read_file(int file)
{
    Str text;
    map_file(file, &text);
    char *copy = format("%.*s", STR_ARGS(text));
    unmap_file(text);
    close(file);
    return copy;
}

static bool write_all(int file, Str bytes)
{
    for (ssize_t size; bytes.size && (size = write(file, bytes.data, bytes.size)) > 0;)
        bytes = (Str){bytes.data + size, bytes.size - (size_t)size};
    return !bytes.size;
}

/* The sandbox's view takes a file under the name that it has when it is closed. */
bool replace_file(const char *path, Str bytes)
{
    const char *draft = format("%s.%08x.tmp", path, arc4random());
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    bool is_in_place = write_all(file, bytes) && rename(draft, path) == 0;
    if (close(file) == 0 && is_in_place)
        return true;
    int error = errno;
    unlink(is_in_place ? path : draft);
    errno = error;
    return false;
}

bool write_output(const char *path, Str bytes)
{
    struct stat status;
    if (strcmp(path, "-") == 0)
        return write_all(STDOUT_FILENO, bytes);
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        return replace_file(path, bytes);
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool is_written = file >= 0 && write_all(file, bytes);
    return file >= 0 && close(file) == 0 && is_written;
}

bool update_file(const char *path, Str bytes)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Str old;
    bool is_same = map_file(file, &old) && str_equal(old, bytes);
    unmap_file(old);
    close(file);
    return is_same || replace_file(path, bytes);
}

const char *beside_program(const char *relative)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        die("cannot find where this program is installed: %s", strerror(errno));
    char *directory = dirname(path);
    for (; has_prefix(relative, "../"); relative += strlen("../"))
        directory = dirname(directory);
    return format("%s/%s", directory, relative);
}

Str directory_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? str_between(path, slash) : STR(".");
}

const char *with_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    size_t size = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    return format("%.*s%s", (int)size, path, suffix);
}

const char *default_output(const char *action, const char *source)
{
    const char *slash = strrchr(source, '/');
    return strcmp(action, "-E") == 0
               ? "-"
               : with_suffix(slash ? slash + 1 : source, strcmp(action, "-S") == 0 ? ".s" : ".o");
}

bool is_forwarder(const char *word)
{
    static const char *const forwarders[] = {"-Xlinker", "-Xflang", "-mllvm", "-mmlir", NULL};
    return is_one_of(word, forwarders);
}

const char *make_quoted(const char *path)
{
    char *quoted = format("%s%s", path, path), *at = quoted;
    for (; *path; *at++ = *path++) {
        if (*path == '$')
            *at++ = '$';
        else if (strchr(" \t#:", *path))
            *at++ = '\\';
    }
    *at = '\0';
    return quoted;
}

const char *file_stamp(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return "";
    return format("%ju:%jd:%jd.%ld", (uintmax_t)file.st_ino, (intmax_t)file.st_size,
                  (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

const char *link_text(const char *path)
{
    char text[PATH_MAX];
    ssize_t size = readlink(path, text, sizeof text);
    return size > 0 ? format("%.*s", (int)size, text) : "";
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *without_dots(const char *path)
{
    while (has_prefix(path, "./") && path[2] != '/')
        path += strlen("./");
    return path;
}
