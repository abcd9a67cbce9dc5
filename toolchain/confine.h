/* How the toolchain starts a tool:
 *
 *     acckiln-confine PARENT MEMORY OUTPUT SECONDS FILE... -- PROGRAM ARGUMENT...
 *
 * PARENT is the caller's process id. The tool may map MEMORY bytes, write OUTPUT bytes to each of
 * its streams, compute for SECONDS (0 for ever), and read PROGRAM and each FILE.
 *
 * For a source job, "--job NAME=VALUE..." follows the files. PROGRAM then gets that environment,
 * may start processes, and finds the standard input and output under the numbers below. */
#pragma once

#define CONFINE_NAME "acckiln-confine"
#define CONFINE_JOB "--job"

enum {
    CONFINE_FAILED = 125,    /* its exit status if the tool did not start */
    CONFINE_MAX_FILES = 256, /* that the toolchain passes */
    CONFINE_MAX_DESCRIPTORS = 32,
    CONFINE_ORDER = 3,
    CONFINE_REPORT = 4,
};
