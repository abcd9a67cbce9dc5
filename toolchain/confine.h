/* How the toolchain starts a tool:
 *
 *     acckiln-confine PARENT MEMORY OUTPUT SECONDS FILE... -- PROGRAM ARGUMENT...
 *
 * PARENT is the caller's process id. The tool may map MEMORY bytes, write OUTPUT bytes to each of
 * its streams, compute for SECONDS (0 for ever), and read PROGRAM and each FILE. */
#pragma once

#define CONFINE_NAME "acckiln-confine"

enum {
    CONFINE_FAILED = 125,   /* its exit status if the tool did not start */
    CONFINE_MAX_FILES = 128 /* that the toolchain passes */
};
