#pragma once

#include "client/flang/source_files.h"

/* False only if no OpenACC sentinel occurs in the source, the files that it may include, or the
 * macros of the command line, and the source needs no repair. It errs towards true, which costs
 * nothing but time. */
bool may_use_openacc(const Job *job, const SourceFiles *files);
