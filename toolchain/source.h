/* Carries out an order for one stage of a source job. The stage is acckiln-flang's own, run in the
 * sandbox, so that a node makes what a client would, with the same repairs. */
#pragma once

#include "toolchain/tool.h"

/* The report becomes the session's first image, also if the source does not compile. */
bool source_run(const Session *session, Str order);
