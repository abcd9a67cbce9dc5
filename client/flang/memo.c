#include "client/flang/memo.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/hash.h"

static bool is_own_folder(const char *path)
{
    struct stat status;
    mkdir(path, S_IRWXU);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* A build in a container often has no home. */
static const char *find_folder(void)
{
    const char *caches = variable("XDG_CACHE_HOME"), *home = variable("HOME");
    if (!caches || *caches != '/')
        caches = home ? format("%s/.cache", home) : NULL;
    if (caches) {
        mkdir(caches, S_IRWXU);
        const char *folder = format("%s/acckiln", caches);
        mkdir(folder, S_IRWXU);
        if (access(folder, W_OK | X_OK) == 0)
            return folder;
    }
    const char *folder = format(P_tmpdir "/acckiln-%u", geteuid());
    return is_own_folder(folder) ? folder : "";
}

const char *memo_path(const char *name)
{
    static const char *folder;
    if (!folder)
        folder = find_folder();
    return *folder ? format("%s/%s", folder, name) : "";
}

/* A memo is the text of a symbolic link, which compilers that run together see whole or not at all.
 */
const char *memo_get(const char *name, const char *stamp)
{
    const char *memo = link_text(memo_path(name)), *start = format("%s=", stamp);
    return has_prefix(memo, start) ? memo + strlen(start) : NULL;
}

void memo_set(const char *name, const char *stamp, const char *text)
{
    const char *path = memo_path(name), *draft = format("%s.%d", path, getpid());
    if (*path && symlink(format("%s=%s", stamp, text), draft) == 0)
        rename(draft, path);
}

static const char *slot_path(const char *folder, const char *name)
{
    return memo_path(format("%s/%04x", folder, (uint16_t)hash_str(str_from(name))));
}

/* Under sudo the home may be another user's, who must not choose what is run. */
const char *memo_read(const char *folder, const char *name)
{
    int file = open(slot_path(folder, name), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    struct stat status;
    if (fstat(file, &status) == 0 && status.st_uid == geteuid())
        return read_file(file);
    close(file);
    return "";
}

void memo_write(const char *folder, const char *name, Str text)
{
    const char *path = slot_path(folder, name);
    mkdir(memo_path(folder), S_IRWXU);
    if (*path)
        update_file(path, text);
}
