/* What the tests of the cache and the service share: checks, a runner, and files. */
#pragma once

#include "storage/blob.h"

#define CHECK(condition) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, "%s", #condition))
#define CHECK_EQUAL(actual, expected)                                                              \
    check_equal(__FILE__, __LINE__, #actual, (long long)(actual), (long long)(expected))
#define CHECK_CONTAINS(text, part) check_contains(__FILE__, __LINE__, text, part)

typedef struct Test {
    const char *name;
    void (*run)(void);
} Test;

/* clang-format off */
#define TEST(function) {#function, function}
/* clang-format on */

/* Runs each test, or only the one that the command line names, in a new empty working directory.
 * The first failed check ends the program. */
int run_tests(const Test *tests, size_t count, int argc, char **argv);

_Noreturn void test_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* For lack of a GPU or of a tool of NVIDIA's. Ends the program. */
_Noreturn void test_skip(const char *reason);
void check_equal(const char *file, int line, const char *what, long long actual,
                 long long expected);
void check_contains(const char *file, int line, const char *text, const char *part);

/* What these return is zeroed or ends in NUL, and is freed when the test ends. */
void *test_alloc(size_t size);
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
Str read_file(const char *path);

void write_file(const char *path, Str bytes);

/* 0 for a missing file. */
size_t file_size(const char *path);

/* Changes one byte where `text` first occurs in the file. */
void damage_file(const char *path, Str text);

/* Moves into a new file system of that size, which only this process and its children see. Call it
 * while the process has one thread. */
void small_disk_enter(size_t size);
/* Takes all the room that is left, for a file named "filler". */
void small_disk_fill(void);
void small_disk_leave(void);
