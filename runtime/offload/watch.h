/* Tells when host memory dies. Programs often let a variable go with its `enter data` still in
 * force, and whatever next gets its address must not inherit the device's copy.
 *
 * Any thread may report a death at any time, from inside free. So that takes no accelerator's lock:
 * it only moves the watch to a list, which the next directive empties. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct FreeWatch FreeWatch;
typedef _Atomic(FreeWatch *) DeadWatches;

struct FreeWatch {
    const char *address; /* NULL while it watches nothing */
    DeadWatches *list;
    FreeWatch *next;
    bool is_dead;
};

/* Returns false if there is no memory. */
bool acckiln_watch(FreeWatch *watch, const void *address, DeadWatches *list);
void acckiln_unwatch(FreeWatch *watch);
/* Takes one off the list, or returns NULL. It watches nothing any more. */
FreeWatch *acckiln_take_dead(DeadWatches *list);

bool acckiln_has_watches(void);
/* Whether the program was linked so that each free is reported: see wrap_free.c. */
extern atomic_bool acckiln_hears_frees;
