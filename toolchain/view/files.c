/* Preloaded into each program of a source job, this shows it the job's files under the client's
 * paths, since those end up in the object. What a program writes goes to the report, and so does
 * each path that the compiler tries in vain: with those, a result names all that it depends on.
 *
 * This is a view and no wall. A call that goes around it meets Landlock, and finds nothing. */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "toolchain/confine.h"
#include "toolchain/source_job.h"

static struct {
    struct hsearch_data paths; /* from a tidy path to its Str, whose `data` is NULL if absent */
    size_t path_count;
    bool is_compiler;    /* not a driver, which may look for what it likes */
    const char *headers; /* our own */
    char *written[CONFINE_MAX_DESCRIPTORS];
} view;

static void require(bool is_done, const char *action)
{
    if (is_done)
        return;
    dprintf(STDERR_FILENO, "cannot %s in the sandbox: %s\n", action, strerror(errno));
    _exit(CONFINE_FAILED);
}

static int refuse(int error)
{
    errno = error;
    return -1;
}

/* Drops "." and empty steps. Only the client knows where ".." leads in its folders. */
static void tidy(Str path, bool follows_parents, char out[static PATH_MAX])
{
    const char *at = path.data, *end = at + (path.size < PATH_MAX ? path.size : PATH_MAX - 1);
    char *start = out + (at < end && *at == '/'), *to = start;
    *out = '/';
    for (const char *slash; at < end; at = slash + 1) {
        slash = memchr(at, '/', (size_t)(end - at));
        Str step = str_between(at, slash = slash ? slash : end);
        if (follows_parents && str_is(step, "..")) {
            while (to > start && *--to != '/')
                continue;
        } else if (step.size && !str_is(step, ".")) {
            if (to > start)
                *to++ = '/';
            to = mempcpy(to, step.data, step.size);
        }
    }
    *to = '\0';
}

static Str *known(const char *tidy_path)
{
    ENTRY *entry;
    return hsearch_r((ENTRY){(char *)tidy_path, NULL}, FIND, &entry, &view.paths) ? entry->data
                                                                                  : NULL;
}

static void learn(Str path, Str contents)
{
    char name[PATH_MAX];
    tidy(path, false, name);
    Str *place = known(name);
    if (!place) {
        if (++view.path_count > SOURCE_MAX_PATHS) {
            dprintf(STDERR_FILENO, "cannot try over %d paths in the sandbox: name fewer folders\n",
                    SOURCE_MAX_PATHS);
            _exit(EXIT_FAILURE);
        }
        ENTRY *entry, added = {strdup(name), place = calloc(1, sizeof *place)};
        require(added.key && place && hsearch_r(added, ENTER, &entry, &view.paths), "note a path");
    }
    if (contents.data)
        *place = contents;
}

static Str mapped(int file)
{
    struct stat status;
    require(fstat(file, &status) == 0, "measure a file");
    size_t size = (size_t)status.st_size;
    const char *data = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : "";
    require(data != MAP_FAILED, "map a file");
    return (Str){data, size};
}

/* One write keeps the record whole among those of other processes. */
static void report(const char *kind, const char *path, Str value)
{
    char head[PATH_MAX + 64];
    int size = snprintf(head, sizeof head, BUNDLE_HEAD, value.size, kind, PATH_MAX, path);
    struct iovec parts[] = {
        {head, (size_t)size}, {(char *)value.data, value.size}, {(char *)"\n", 1}};
    require(!strchr(path, '\n') &&
                writev(CONFINE_REPORT, parts, COUNT_OF(parts)) == (ssize_t)(size + value.size + 1),
            "report a file");
    if (*path)
        learn(str_from(path), value);
}

static bool is_below(const char *path, const char *folder)
{
    return str_starts_with(str_from(path), str_from(folder)) && path[strlen(folder)] == '/';
}

/* Returns the job's file, or else NULL and in `real` the node's file, which may be empty. */
static const Str *find(const char *path, bool reports, char real[static PATH_MAX])
{
    tidy(str_from(path), false, real);
    const Str *file = known(real);
    if (file && file->data)
        return file;
    tidy(str_from(path), true, real);
    bool is_ours =
        !view.is_compiler || is_below(real, view.headers) || strcmp(real, "/dev/null") == 0;
    if (*path == '/' && (is_ours || (is_below(real, ACCKILN_FLANG_INCLUDE) &&
                                     faccessat(AT_FDCWD, real, F_OK, 0) == 0)))
        return NULL;
    if (reports && view.is_compiler && !file)
        report(RECORD_ABSENT, path, (Str){0});
    *real = '\0';
    return NULL;
}

static int memory_file(int flags)
{
    int file = memfd_create("view", flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
    require(file >= 0 && file < CONFINE_MAX_DESCRIPTORS, "open a file");
    return file;
}

static int open_in_view(const char *path, int flags)
{
    if ((flags & O_CREAT) && strcmp(path, "/dev/null") != 0) {
        int file = memory_file(flags);
        require((view.written[file] = strdup(path)), "open a file");
        return file;
    }
    /* flang opens a module file without a search only to see whether it must be written. */
    const char *suffix = strrchr(path, '.');
    char real[PATH_MAX];
    const Str *contents = find(path, !suffix || strcmp(suffix, ".mod") != 0, real);
    if (!contents)
        return openat(AT_FDCWD, real, flags & ~O_CREAT);
    int file = memory_file(flags);
    require(pwrite(file, contents->data, contents->size, 0) == (ssize_t)contents->size,
            "copy a file");
    return file;
}

static void keep_if_written(int file)
{
    if (file < 0 || file >= CONFINE_MAX_DESCRIPTORS || !view.written[file])
        return;
    report(RECORD_FILE, view.written[file], mapped(file));
    free(view.written[file]);
    view.written[file] = NULL;
}

/* The C library's functions, as far as flang and acckiln-flang use them. */

int open(const char *path, int flags, ...)
{
    return open_in_view(path, flags);
}

int close(int file)
{
    keep_if_written(file);
    return (int)syscall(SYS_close, file);
}

FILE *fopen(const char *path, const char *mode)
{
    int file = open_in_view(path, *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT);
    return file < 0 ? NULL : fdopen(file, mode);
}

int fclose(FILE *stream)
{
    int (*next)(FILE *) = dlsym(RTLD_NEXT, "fclose");
    if (fflush(stream) == 0)
        keep_if_written(fileno(stream));
    return next(stream);
}

int stat(const char *path, struct stat *status)
{
    char real[PATH_MAX];
    const Str *file = find(path, true, real);
    if (!file)
        return fstatat(AT_FDCWD, real, status, 0);
    *status = (struct stat){.st_mode = S_IFREG | S_IRUSR | S_IWUSR,
                            .st_ino = (uintptr_t)file,
                            .st_nlink = 1,
                            .st_size = (off_t)file->size};
    return 0;
}

int access(const char *path, int mode)
{
    char real[PATH_MAX];
    if (strcmp(path, "/proc/self/exe") == 0)
        return 0;
    return find(path, true, real) ? 0 : faccessat(AT_FDCWD, real, mode, 0);
}

/* flang renames a module file before it closes it. */
int rename(const char *from, const char *to)
{
    for (char **path = view.written; path < view.written + COUNT_OF(view.written); path++) {
        if (*path && strcmp(*path, from) == 0) {
            free(*path);
            require((*path = strdup(to)), "rename a file");
            return 0;
        }
    }
    return refuse(ENOENT);
}

int mkdir(const char *path, mode_t mode)
{
    (void)path, (void)mode;
    return refuse(EEXIST);
}

/* flang defines __DATE__ and __TIME__ by formats in quotes, whether or not the source uses them.
 * Here they stand for __TIMESTAMP__, for which it calls asctime at each use. */
size_t strftime(char *text, size_t size, const char *format, const struct tm *time)
{
    size_t (*next)(char *, size_t, const char *, const struct tm *) = dlsym(RTLD_NEXT, "strftime");
    return next(text, size, *format == '"' ? "__TIMESTAMP__" : format, time);
}

/* The report fails the job, however the value is used. flang puts the text in quotes, and then
 * mostly finds an error in it, which tells the user the place. */
char *asctime(const struct tm *time)
{
    (void)time;
    static char text[] = "\"@\"\n";
    report(RECORD_CLOCK, "", STR("used"));
    return text;
}

/* The drivers start processes. flang's compiler, which reads the source, has no need to. */
static void forbid_processes(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    require(
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(code), code}) == 0,
        "forbid new processes");
}

/* The C library hands a constructor the arguments of main. */
__attribute__((constructor)) static void start(int argc, char **argv)
{
    view.is_compiler = argc > 1 && strcmp(argv[1], "-fc1") == 0;
    if (view.is_compiler && strcmp(argv[0], ACCKILN_FLANG) == 0)
        forbid_processes();
    static char headers[PATH_MAX];
    snprintf(headers, sizeof headers, "%s/include", getenv("LD_LIBRARY_PATH"));
    view.headers = headers;

    require(hcreate_r(SOURCE_MAX_PATHS, &view.paths), "make a table");
    FOR_EACH_RECORD (file, mapped(CONFINE_ORDER), RECORD_FILE)
        learn(file.name, file.value);
    Str so_far = mapped(CONFINE_REPORT);
    FOR_EACH_RECORD (file, so_far, RECORD_FILE)
        learn(file.name, file.value);
    FOR_EACH_RECORD (absent, so_far, RECORD_ABSENT)
        learn(absent.name, (Str){0});
}
