#include "runtime/kernel/bindings.h"

#include "runtime/kernel/fortran/fortran.h"

/* The compiler defines it in each module that needs it. */
extern const BindingRow *acckiln_binding_table;

/* 0 if there is no such row. */
uint64_t acckiln_look_up(uint64_t type, uint64_t key)
{
    for (const BindingRow *row = acckiln_binding_table; row && row->type; row++)
        if (row->type == type && row->key == key)
            return row->value;
    return 0;
}

void acckiln_require_binding(uint64_t address)
{
    if (!address)
        acckiln_fail("the procedure that this object's type binds has no 'routine seq' directive");
}
