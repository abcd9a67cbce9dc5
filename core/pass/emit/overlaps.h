/* In a FORALL, a WHERE or an assignment through a vector subscript, flang misses some overlaps
 * between two names, such as a pointer and its target. It takes an address that it cannot trace to
 * overlap anything. */
#pragma once

#include "core/memory/effects.h"

/* Makes such addresses of those that the statement reads and may write. The scheduler cannot
 * compare their subscripts afterwards. */
void show_overlaps(Analysis *analysis, Op *statement);
