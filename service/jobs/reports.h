/* What the reports of flang's stages (toolchain/source_job.h) give the client. */
#pragma once

#include "service/jobs/stages.h"

/* The end of a request whose last report has come: an object, a job's result, or the errors. */
Product reports_product(Stages *stages, Str last);

/* Adds flang's messages, and the lines of the source, to what the passes have made of Fortran. */
Product reports_complete(const Stages *stages, Product of_passes);
