#include "service/http/budget.h"

static bool fits(const Budget *budget, uint64_t used, uint64_t held, uint64_t size)
{
    return used == held || used + size <= budget->limit;
}

bool budget_has_room(const Budget *budget, uint64_t held, uint64_t size)
{
    return fits(budget, budget->used, held, size);
}

bool budget_take(Budget *budget, uint64_t held, uint64_t size)
{
    uint64_t used = budget->used;
    while (fits(budget, used, held, size))
        if (atomic_compare_exchange_weak(&budget->used, &used, used + size))
            return true;
    return false;
}

void budget_return(Budget *budget, uint64_t size)
{
    budget->used -= size;
}
