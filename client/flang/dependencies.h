#pragma once

#include "client/flang/job.h"

/* Writes the Make rule that the -M options ask for, which flang itself cannot. As with gfortran,
 * the targets are the object and the modules that the source defines, and the prerequisites are
 * the source, its included files and the modules that it uses. Returns the exit status. */
int write_dependencies(const Job *job);
