#pragma once

#include "core/device/schedule/scheduler.h"

/* If a parallel loop holds little but another whose bounds it does not change, makes them one loop
 * with the induction variables of both. In `kernels` they may both name `gang`; otherwise neither
 * may name a level. */
bool merge_inner_loop(Scheduler *scheduler, Op *loop, bool in_kernels);
