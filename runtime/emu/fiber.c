/* setcontext starts a fiber. Later switches use _longjmp, which makes no system call; the fortified
 * one would refuse to change stacks. */
#include "runtime/emu/fiber.h"

#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "runtime/device/device.h"
#include "runtime/emu/reply.h"

enum {
    GUARD_SIZE = 8 << 20, /* wide, or a large frame would step over it */
    CACHE_LINE = 64,
    PAGE_LINES = 64,
    PAGE = CACHE_LINE * PAGE_LINES,
    OWN_FRAMES = 2 * PAGE, /* the emulator's and libc's, and the offset of the start */
    RESERVED = GUARD_SIZE + KERNEL_MAX_STACK + OWN_FRAMES,
};

static void check_memory(bool succeeded)
{
    if (!succeeded)
        reply_fatal("the emulated device has no memory for its threads' stacks");
}

void fiber_create(Fiber *fiber, void (*entry)(void))
{
    char *guard = mmap(NULL, RESERVED, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    check_memory(guard != MAP_FAILED);
    *fiber = (Fiber){.top = guard + RESERVED, .entry = entry};
}

void fiber_limit(Fiber *fiber, size_t size)
{
    size = (size + PAGE - 1) / PAGE * PAGE + OWN_FRAMES;
    if (size < fiber->size)
        check_memory(mprotect(fiber->top - fiber->size, fiber->size - size, PROT_NONE) == 0);
    if (size > fiber->size)
        check_memory(mprotect(fiber->top - size, size, PROT_READ | PROT_WRITE) == 0);
    fiber->size = size;
}

/* Stacks start at different offsets, or they would all compete for the same few cache lines. */
static void start(Fiber *fiber)
{
    static size_t started;
    ucontext_t context;
    getcontext(&context);
    context.uc_link = NULL;
    context.uc_stack.ss_sp = fiber->top - fiber->size;
    context.uc_stack.ss_size = fiber->size - started++ % PAGE_LINES * CACHE_LINE;
    makecontext(&context, fiber->entry, 0);
    setcontext(&context);
}

void fiber_switch(Fiber *from, Fiber *to)
{
    from->has_run = true;
    if (_setjmp(from->registers))
        return;
    if (to->has_run)
        _longjmp(to->registers, 1);
    start(to);
}

bool fiber_holds(const Fiber *fiber, const void *address)
{
    return (uintptr_t)fiber->top - (uintptr_t)address <= fiber->size;
}

bool fiber_overflows_at(const Fiber *fiber, const void *address)
{
    return (uintptr_t)fiber->top - (uintptr_t)address <= RESERVED;
}
