#include "client/opt/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/compile.h"

enum {
    HUGE_PAGE = 2 << 20
};

/* Address space is free until it is touched, so the largest input is reserved at once. */
static char *reserve(void)
{
    char *space = mmap(NULL, COMPILE_MAX_SOURCE + HUGE_PAGE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return space == MAP_FAILED ? NULL : space;
}

static bool read_stream(int file, char *text, size_t *size)
{
    /* Small pages for a small input, and huge ones once it has proved large. */
    madvise(text + HUGE_PAGE, COMPILE_MAX_SOURCE, MADV_HUGEPAGE);
    for (*size = 0; *size <= COMPILE_MAX_SOURCE;) {
        ssize_t count = read(file, text + *size, COMPILE_MAX_SOURCE + 1 - *size);
        if (count == 0 || (count < 0 && errno != EINTR))
            return count == 0;
        *size += count > 0 ? (size_t)count : 0;
    }
    errno = EFBIG;
    return false;
}

static bool is_same_file(const struct stat *status, const char *path)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

bool input_read(const char *path, const char *output, Str *text)
{
    int file = strcmp(path, "-") != 0 ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    struct stat status;
    char *space = file >= 0 && fstat(file, &status) == 0 ? reserve() : NULL;
    if (!space)
        return false;
    *text = (Str){space, (size_t)status.st_size};
    if (!S_ISREG(status.st_mode) || !text->size || text->size > COMPILE_MAX_SOURCE ||
        lseek(file, 0, SEEK_CUR) != 0 || is_same_file(&status, output))
        return read_stream(file, space, &text->size);
    /* The rest of the last page reads as zeros, and so does the reservation after it. */
    return mmap(space, text->size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, file, 0) !=
           MAP_FAILED;
}
