/* The requests that need flang: what they may say, and the orders that nodes get for them. The
 * functions that return false have set `*problem`, and those that return NULL are out of memory. */
#pragma once

#include "api/request.h"

/* Checks the value of `flags`. */
bool source_check_flags(Str text, Reply *problem);

/* Checks the body of a `lang=job`, and gives the job without the uploads that follow it. */
bool source_check_job(Str body, Str *job, Reply *problem);

/* For a `lang=job` this has all but the files. */
Blob *source_front_order(const CompileRequest *request);

/* `report` is that of the front stage, or empty if the request brought IR. */
Blob *source_back_order(const CompileRequest *request, Str report, Str ir);

/* What a `lang=fortran` or `lang=mlir` calls its object. */
#define SOURCE_OUTPUT "/acckiln/output.o"
