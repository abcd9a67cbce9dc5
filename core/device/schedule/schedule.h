/* Decides what runs in parallel, and on which level. */
#pragma once

#include "core/pass/pass.h"

/* Takes a module as the `device` preset leaves it, and leaves it in that form, with no acc.kernels
 * and no `tile`. Each acc.loop of device code is then either `seq`, or `independent` with its
 * levels named and all the
 * clauses that it needs; its last induction variable varies fastest between threads. Reports a
 * remark for each loop. Returns false after a located error. */
bool device_schedule(Pass *pass, Op *module);
