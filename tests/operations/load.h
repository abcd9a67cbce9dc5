/* Numbered modules whose right answer is known: with no pass, each prints as it is written. */
#pragma once

#include "tests/service/client.h"

enum {
    LOAD_SIZE = 12
};

/* Requests in flight for the modules from `first`. */
typedef struct Load {
    int first;
    Pending *requests[LOAD_SIZE];
} Load;

Load load_start(Server server, int first);

/* Waits for one request. Returns false if its reply was lost or cut; any other must be right. */
bool load_await(const Load *load, int index);

/* Waits for all, which must be answered. */
void load_finish(const Load *load);

/* Posts one module, checks the answer, and returns whether it was a hit. */
bool is_hit(Server server, int number);

/* Runs `acckiln cache ACTION --cache=cache.db [FLAG]`. */
Exit cache_command(const char *action, const char *flag);

/* Both by `acckiln cache verify` and by SQLite's own check. */
void check_cache_is_sound(void);
