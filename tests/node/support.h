/* Kernel modules, real nodes and copies of the real tools, for tests. */
#pragma once

#include "service/builders/builders.h"
#include "tests/service/client.h"

#define CHECK_BUILD(result, status, part) check_build(__FILE__, __LINE__, &(result), status, part)

/* `part` is looked for in the message. */
void check_build(const char *file, int line, const BuildResult *result, BuildStatus status,
                 const char *part);

/* A module of `count` kernels, named NAME0 and up. */
Str kernels_of(const char *name, int count);

/* One that keeps flang busy for long enough that `freeze_flang` can catch it. */
Str slow_kernels(void);

/* A module whose kernel @k has the parameter %p and this body. */
Str kernel_with(const char *first_line, const char *declarations, const char *body);

/* Both take targets divided by commas, and last until the test ends. */
BuildRequest request_for(Str kernels, const char *targets);
typedef struct Building Building;
Building *build_later(Builders *builders, BuildRequest request);
BuildResult await_build(Building *building);

/* The real tools. */
ToolchainOptions real_tools(void);

/* Puts at `path` a real ptxas that works like any other, but differs from those with another
 * `mark`. The file is replaced at one stroke, as a package manager does it. */
void install_ptxas(const char *path, const char *mark);

/* With the real tools, two workers and a free port, unless `flags` says otherwise. */
Server node_start(const char *const *flags);

/* Waits until the process runs flang on a module, and stops that flang. */
pid_t freeze_flang(pid_t parent);
