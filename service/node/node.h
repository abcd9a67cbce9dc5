/* `acckiln gpu-node`: builds kernel modules for services. */
#pragma once

/* `argv[0]` is the command's name. Returns the exit status. */
int node_main(int argc, char **argv);
