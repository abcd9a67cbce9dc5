/* Stacks that take turns on one thread. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>

enum {
    /* Twice what a GPU gives a thread, since frames for the CPU may be larger. */
    FIBER_STACK_SIZE = 1 << 20,
};

/* One that is all zero stands for the thread's own stack. */
typedef struct Fiber {
    jmp_buf registers;
    char *stack;
    bool has_run;
    void (*entry)(void);
} Fiber;

/* `entry` starts at the first switch to the fiber, and must not return. */
void fiber_create(Fiber *fiber, void (*entry)(void));
void fiber_switch(Fiber *from, Fiber *to);
bool fiber_holds(const Fiber *fiber, const void *address);
/* Whether the address is just past the end of the fiber's stack. */
bool fiber_overflows_at(const Fiber *fiber, const void *address);
