/* The stages that flang does before and after the passes (service/jobs/stages.h). */
#pragma once

#include "service/jobs/stages.h"

/* For a request that brings Fortran or wants an object. It goes on with `stages_run_passes`, or
 * ends without them. */
void source_begin(Stages *stages);

/* Takes what the passes have made of any request, and ends it. */
void source_finish(Stages *stages, Product product);
