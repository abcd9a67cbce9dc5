/* Error conditions, which end the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What the program is doing: a directive's file and line, or an API routine's name and 0. */
typedef struct Site {
    const char *name;
    int line;
} Site;

#define THIS_ROUTINE ((Site){__func__, 0})

/* Prints the message and ends the program with status 1. */
__attribute__((format(printf, 2, 3))) _Noreturn void acckiln_fail(Site site, const char *format,
                                                                  ...);

/* Takes the result of a call to runtime/device/device.h. */
void acckiln_check(Site site, bool succeeded);

_Noreturn void acckiln_out_of_memory(void);
/* realloc, for `count` items. */
__attribute__((returns_nonnull)) void *acckiln_resize(void *items, size_t count, size_t item_size);
/* Zeroed. */
__attribute__((returns_nonnull)) void *acckiln_new(size_t size);

/* Appends to a struct of `items` and `count`, whose room doubles at each power of two. */
#define LIST_PUSH(list, ...)                                                                       \
    do {                                                                                           \
        if (!((list)->count & ((list)->count - 1)))                                                \
            (list)->items =                                                                        \
                acckiln_resize((list)->items, 2 * (list)->count + 1, sizeof *(list)->items);       \
        (list)->items[(list)->count++] = __VA_ARGS__;                                              \
    } while (0)

/* If it is set, acckiln_fail calls it first. */
extern void (*_Atomic acckiln_before_failing)(void);
