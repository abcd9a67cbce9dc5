#include "service/http/budget.h"

static bool fits(const Charge *charge, uint64_t used, uint64_t size)
{
    uint64_t others = charge->budget->used_by[charge->client] - charge->size;
    return used == charge->size || used + size + others <= charge->budget->limit;
}

bool charge_has_room(const Charge *charge, uint64_t size)
{
    return fits(charge, charge->budget->used, size);
}

bool charge_add(Charge *charge, uint64_t size)
{
    ByteBudget *budget = charge->budget;
    uint64_t used = budget->used;
    do {
        if (!fits(charge, used, size))
            return false;
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + size));
    budget->used_by[charge->client] += size;
    charge->size += size;
    return true;
}

void charge_subtract(Charge *charge, uint64_t size)
{
    if (!size)
        return;
    charge->budget->used_by[charge->client] -= size;
    charge->budget->used -= size;
    charge->size -= size;
}
