#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/storage/support.h"

/* A user namespace lets anyone mount a tmpfs. */
static void unshare_mounts(void)
{
    if (unshare(CLONE_NEWNS) == 0)
        return;
    unsigned user = geteuid(), group = getegid();
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0)
        test_fail(__FILE__, __LINE__, "this test needs user namespaces: %s", strerror(errno));
    write_file("/proc/self/setgroups", STR("deny"));
    write_file("/proc/self/uid_map", str_from(text_of("%u %u 1", user, user)));
    write_file("/proc/self/gid_map", str_from(text_of("%u %u 1", group, group)));
}

void small_disk_enter(size_t size)
{
    unshare_mounts();
    CHECK(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 && mkdir("disk", S_IRWXU) == 0);
    CHECK(mount("tmpfs", "disk", "tmpfs", 0, text_of("size=%zu", size)) == 0 && chdir("disk") == 0);
}

void small_disk_fill(void)
{
    static const char zeros[4096];
    int filler = open("filler", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    while (write(filler, zeros, sizeof zeros) > 0)
        continue;
    CHECK_EQUAL(errno, ENOSPC);
    close(filler);
}

void small_disk_leave(void)
{
    CHECK(chdir("..") == 0 && umount2("disk", MNT_DETACH) == 0);
}
