#include "runtime/kernel/bindings.h"

#include "runtime/kernel/fortran/fortran.h"

/* The compiler defines it in each module that needs it. */
extern const BindingRow *acckiln_binding_table;

uint64_t acckiln_find_binding(uint64_t type, uint64_t index)
{
    for (const BindingRow *row = acckiln_binding_table; row && row->type; row++)
        if (row->type == type && row->index == index)
            return row->function;
    acckiln_fail(
        "the procedure that is bound to this object's type has no 'routine seq' directive");
}
