/* setcontext starts a fiber. Later switches use _longjmp, which makes no system call; the fortified
 * one would refuse to change stacks. */
#include "runtime/emu/fiber.h"

#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "runtime/emu/reply.h"

enum {
    GUARD_SIZE = 8 << 20, /* wide, or a large frame would step over it */
    CACHE_LINE = 64,
    PAGE_LINES = 64,
};

void fiber_create(Fiber *fiber, void (*entry)(void))
{
    char *guard = mmap(NULL, GUARD_SIZE + FIBER_STACK_SIZE, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED ||
        mprotect(guard + GUARD_SIZE, FIBER_STACK_SIZE, PROT_READ | PROT_WRITE) != 0)
        reply_fatal("the emulated device has no memory for its threads' stacks");
    *fiber = (Fiber){.stack = guard + GUARD_SIZE, .entry = entry};
}

/* Stacks start at different offsets, or they would all compete for the same few cache lines. */
static void start(Fiber *fiber)
{
    static size_t started;
    ucontext_t context;
    getcontext(&context);
    context.uc_link = NULL;
    context.uc_stack.ss_sp = fiber->stack;
    context.uc_stack.ss_size = FIBER_STACK_SIZE - started++ % PAGE_LINES * CACHE_LINE;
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
    return (uintptr_t)address - (uintptr_t)fiber->stack < FIBER_STACK_SIZE;
}

bool fiber_overflows_at(const Fiber *fiber, const void *address)
{
    return (uintptr_t)fiber->stack - (uintptr_t)address <= GUARD_SIZE;
}
