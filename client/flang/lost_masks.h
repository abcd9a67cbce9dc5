/* flang 22 drops the mask of a DO CONCURRENT that it turns into an acc.loop, and leaves no trace of
 * it in the IR. Only the source can tell. */
#pragma once

#include <stdbool.h>

/* Reports each such loop. `ir` is a file of generic IR with locations. */
bool report_lost_masks(int ir);
