/* The one home of the repairs that a source file needs, because flang 22 would drop code and leave
 * no trace of it in the IR. They work on what flang's preprocessor has written, and keep each
 * statement on its line. tests/ir/flang shows each fault. */
#pragma once

#include "client/flang/support.h"

typedef enum Repaired {
    REPAIRED_NOTHING,
    REPAIRED_SOURCE,
    REPAIRED_TOO_LITTLE, /* an error has been reported */
} Repaired;

/* False if the source cannot have any of the faults. */
bool may_need_repairs(const char *path);

/* Takes the output of `flang -E`. With REPAIRED_SOURCE, `*source` is a file to compile instead. Its
 * lines may be of any length. */
Repaired repair_source(int preprocessed, bool warns, int *source);
