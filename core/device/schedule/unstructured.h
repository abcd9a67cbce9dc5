#pragma once

#include "core/device/schedule/scheduler.h"

/* Gives an `unstructured` loop induction variables for up to `count` of the DO loops that it
 * applies to. A DO that can be left early keeps its branches, and so do those in it. */
void restore_loop_control(Scheduler *scheduler, Op *loop, int64_t count);
