/* A limit on the bytes that all requests together may hold, and what each one holds of it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "service/client.h"

typedef struct ByteBudget {
    uint64_t limit;
    _Atomic uint64_t used;
    _Atomic uint64_t used_by[CLIENT_COUNT];
} ByteBudget;

/* Starts as a budget, a client and 0. */
typedef struct Charge {
    ByteBudget *budget;
    Client client;
    uint64_t size;
} Charge;

/* A client's other requests may hold no more than is left free, so there is always room for the
 * next client. A request that is alone has room for any size, since waiting would not help it. */
bool charge_has_room(const Charge *charge, uint64_t size);
bool charge_add(Charge *charge, uint64_t size);
void charge_subtract(Charge *charge, uint64_t size);

static inline void charge_release(Charge *charge)
{
    charge_subtract(charge, charge->size);
}
