/* `acckiln gpu-node`: builds kernel modules for services. */
#pragma once

#include "service/flags.h"

/* For a ToolchainOptions. `acckiln serve` has them too. */
extern const Flag toolchain_flags[];

/* `argv[0]` is the command's name. Returns the exit status. */
int node_main(int argc, char **argv);
