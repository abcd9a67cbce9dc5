#include "tests/storage/support.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SKIPPED = 77 /* as ctest is told */
};

typedef struct Allocation {
    struct Allocation *next;
    max_align_t bytes[];
} Allocation;

static Allocation *allocations;

void test_fail(const char *file, int line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(stderr, "%s:%d: failed: ", file, line);
    vfprintf(stderr, format, args);
    va_end(args);
    fprintf(stderr, "\nthe test's files are in %s\n", getcwd(NULL, 0));
    _exit(EXIT_FAILURE);
}

void test_skip(const char *reason)
{
    fprintf(stderr, "skipped: %s\n", reason);
    _exit(SKIPPED);
}

void check_equal(const char *file, int line, const char *what, long long actual, long long expected)
{
    if (actual != expected)
        test_fail(file, line, "%s is %lld, not %lld", what, actual, expected);
}

void check_contains(const char *file, int line, const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        test_fail(file, line, "no '%s' in: %.2000s", part, text ? text : "(nothing)");
}

void *test_alloc(size_t size)
{
    Allocation *allocation = calloc(1, sizeof *allocation + size);
    CHECK(allocation);
    allocation->next = allocations;
    allocations = allocation;
    return allocation->bytes;
}

char *text_of(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = NULL;
    int size = vasprintf(&text, format, args);
    va_end(args);
    CHECK(size >= 0);
    char *kept = memcpy(test_alloc((size_t)size + 1), text, (size_t)size);
    free(text);
    return kept;
}

Str read_file(const char *path)
{
    FILE *file = fopen(path, "rbe");
    CHECK(file);
    /* Files under /proc claim to be empty. */
    size_t room = file_size(path) + 16384;
    char *bytes = test_alloc(room + 1);
    size_t size = fread(bytes, 1, room, file);
    fclose(file);
    return (Str){bytes, size};
}

void write_file(const char *path, Str bytes)
{
    FILE *file = fopen(path, "wbe");
    CHECK(file);
    CHECK_EQUAL(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    CHECK_EQUAL(fclose(file), 0);
}

size_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

void damage_file(const char *path, Str text)
{
    Str bytes = read_file(path);
    char *place = memmem(bytes.data, bytes.size, text.data, text.size);
    CHECK(place);
    *place ^= 1;
    write_file(path, bytes);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static void run_test(const Test *test)
{
    fprintf(stderr, "%s\n", test->name);
    const char *parent = getenv("TMPDIR");
    char *directory = text_of("%s/acckiln-test-XXXXXX", parent ? parent : "/tmp");
    CHECK(mkdtemp(directory) && chdir(directory) == 0);
    test->run();
    CHECK(chdir("/") == 0 && nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
    while (allocations) {
        Allocation *next = allocations->next;
        free(allocations);
        allocations = next;
    }
}

int run_tests(const Test *tests, size_t count, int argc, char **argv)
{
    size_t ran = 0;
    for (size_t i = 0; i < count; i++) {
        if (argc < 2 || strcmp(argv[1], tests[i].name) == 0) {
            run_test(&tests[i]);
            ran++;
        }
    }
    CHECK(ran > 0);
    return EXIT_SUCCESS;
}
