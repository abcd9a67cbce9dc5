#include "storage/mappings.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_MAPPINGS = 256 /* each serves 32 MiB of log */
};

static struct {
    char *_Atomic start;
    atomic_size_t size;
} mappings[MAX_MAPPINGS];

static atomic_uint lost;
static struct sigaction usual_action;
static size_t page_size;

static void *map(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    char *start = mmap(address, size, protection, flags, file, offset);
    for (size_t i = 0; start != MAP_FAILED && i < MAX_MAPPINGS; i++)
        if (atomic_compare_exchange_strong(&mappings[i].start, &(char *){NULL}, start)) {
            mappings[i].size = size;
            break;
        }
    return start;
}

static int unmap(void *start, size_t size)
{
    for (size_t i = 0; i < MAX_MAPPINGS; i++)
        if (mappings[i].start == start) {
            mappings[i].size = 0;
            mappings[i].start = NULL;
        }
    return munmap(start, size);
}

static void replace_page(int number, siginfo_t *fault, void *context)
{
    (void)context;
    int error = errno;
    char *page = (char *)fault->si_addr - (uintptr_t)fault->si_addr % page_size;
    for (size_t i = 0; fault->si_code == BUS_ADRERR && i < MAX_MAPPINGS; i++)
        if ((uintptr_t)page - (uintptr_t)mappings[i].start < mappings[i].size &&
            mmap(page, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                 -1, 0) != MAP_FAILED) {
            lost++;
            errno = error;
            return;
        }
    sigaction(number, &usual_action, NULL);
    raise(number);
}

static void install(void)
{
    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    files->xSetSystemCall(files, "mmap", (sqlite3_syscall_ptr)map);
    files->xSetSystemCall(files, "munmap", (sqlite3_syscall_ptr)unmap);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = replace_page, .sa_flags = SA_SIGINFO},
              &usual_action);
}

void mappings_guard(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
}

unsigned mappings_lost(void)
{
    return lost;
}
