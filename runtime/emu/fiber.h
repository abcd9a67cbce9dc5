/* Stacks that take turns on one thread. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

/* One that is all zero stands for the thread's own stack. */
typedef struct Fiber {
    jmp_buf registers;
    char *top;   /* of its stack */
    size_t size; /* of the part that it may use */
    bool has_run;
    void (*entry)(void);
} Fiber;

/* `entry` starts at the first switch to the fiber, and must not return. */
void fiber_create(Fiber *fiber, void (*entry)(void));
/* Gives an idle fiber a stack for `size` bytes of a kernel's frames, at most KERNEL_MAX_STACK. */
void fiber_limit(Fiber *fiber, size_t size);
void fiber_switch(Fiber *from, Fiber *to);
bool fiber_holds(const Fiber *fiber, const void *address);
/* Whether the address is just past the end of the fiber's stack. */
bool fiber_overflows_at(const Fiber *fiber, const void *address);
