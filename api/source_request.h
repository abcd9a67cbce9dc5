/* The requests that need flang: what they may say, and the orders that nodes get for them. The
 * functions that return false have set `*problem`, and those that return NULL are out of memory. */
#pragma once

#include "api/request.h"
#include "toolchain/source_job.h"

/* Checks the value of `flags`. */
bool source_check_flags(Str text, Reply *problem);

/* Checks the body of a `lang=job`, and gives the job without the uploads that follow it. */
bool source_check_job(Str body, Str *job, Reply *problem);

/* This names no source, so one plan serves all files with the same flags, and saves each the 25 ms
 * that flang's driver takes to load. */
Blob *source_plan_order(const CompileRequest *request);

/* `plan` is the report on that. The first takes the request's files. */
Blob *source_front_order(CompileRequest *request, Str plan);
Blob *source_back_order(const CompileRequest *request, Str plan, Str ir);

/* What a `lang=fortran` or `lang=mlir` calls its object. */
#define SOURCE_OUTPUT STAGE_FOLDER "output.o"
