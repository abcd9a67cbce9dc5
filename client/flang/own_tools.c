#include "client/flang/own_tools.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/flang/support.h"
#include "toolchain/locate.h"
#include "toolchain/process.h"

enum {
    PTXAS_TIMEOUT_MS = 60000
};

/* Empty if the text lacks the label. */
static Str after(Str text, Str label)
{
    const char *start = memmem(text.data, text.size, label.data, label.size);
    return start ? str_between(start + label.size, text.data + text.size) : STR("");
}

static const char *first_word(Str text)
{
    int size = 0;
    while ((size_t)size < text.size && !strchr(" \"\n", text.data[size]))
        size++;
    return format("%.*s", size, text.data);
}

const char *own_flang_release(Str ir)
{
    return first_word(after(after(ir, STR("llvm.ident = \"")), STR("flang version ")));
}

static const char *ask_ptxas(const char *path)
{
    Deadline deadline;
    Invocation invocation = {
        .name = part_names[PART_PTXAS],
        .arguments = (const char *[]){path, "--version", NULL},
        .environment = (const char *[]){NULL},
        .deadline = &deadline,
    };
    BuildResult result = {0};
    Finished finished;
    const char *release = "";
    if (deadline_start(&deadline, PTXAS_TIMEOUT_MS, -1, &result) &&
        process_complete(&invocation, &finished, &result)) {
        release = first_word(after(blob_str(finished.output), STR(", V")));
        finished_release(&finished);
    }
    deadline_end(&deadline);
    return release;
}

/* Creates the folders on the way. Empty, which names no file, for a user with no cache folder. */
static const char *memo_path(void)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!caches || *caches != '/')
        caches = home && *home ? format("%s/.cache", home) : NULL;
    if (!caches)
        return "";
    mkdir(caches, S_IRWXU);
    mkdir(format("%s/acckiln", caches), S_IRWXU);
    return format("%s/acckiln/ptxas-release", caches);
}

/* ptxas takes 2 ms to answer, so the answer is kept until its file changes. The memo is the text of
 * a symbolic link, which compilers that run together see whole or not at all. */
const char *own_ptxas_release(void)
{
    Locations tools;
    locate_parts(&(ToolchainOptions){.support = ""}, &tools);
    struct stat file;
    if (!*tools.paths[PART_LIBDEVICE] || stat(tools.paths[PART_PTXAS], &file) != 0)
        return "";
    const char *stamp = format("%ju:%jd:%jd.%ld=", (uintmax_t)file.st_ino, (intmax_t)file.st_size,
                               (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
    const char *path = memo_path();
    char memo[PATH_MAX] = "";
    if (readlink(path, memo, sizeof memo - 1) > 0 && has_prefix(memo, stamp))
        return format("%s", memo + strlen(stamp));

    const char *release = ask_ptxas(tools.paths[PART_PTXAS]);
    const char *draft = format("%s.%d", path, getpid());
    if (*path && *release && symlink(format("%s%s", stamp, release), draft) == 0)
        rename(draft, path);
    return release;
}
