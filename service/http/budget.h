/* A limit on the bytes that all requests together may hold. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Budget {
    uint64_t limit;
    _Atomic uint64_t used;
} Budget;

/* A request that is alone has room for any size, since waiting would not help it. `held` is what
 * the request has taken so far. */
bool budget_has_room(const Budget *budget, uint64_t held, uint64_t size);
bool budget_take(Budget *budget, uint64_t held, uint64_t size);
void budget_return(Budget *budget, uint64_t size);
