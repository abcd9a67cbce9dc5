/* acckiln-flang on a build node, where it does one stage of a source job in the sandbox and the
 * service does what lies between (toolchain/source_job.h). */
#pragma once

#include "client/flang/job.h"

/* Whether this process is to do that stage. */
bool is_lone_stage(const char *stage);

/* Whether it is to do any. */
bool is_in_source_job(void);

/* `arguments` are those of the -fc1 command. */
int run_plan_stage(const Words *arguments);
int run_front_stage(const Job *job);
int run_back_stage(const Job *job);
