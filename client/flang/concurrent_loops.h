/* Where flang 22 turns a DO CONCURRENT into an acc.loop, it drops the mask, and makes the index
 * look like the variable of a plain DO, which keeps its last value. Only the source can tell. */
#pragma once

#include <stdbool.h>

/* Makes each such index private, and returns false after reporting the loops that have a mask. `ir`
 * is a file of generic IR with locations. */
bool repair_concurrent_loops(int ir);
