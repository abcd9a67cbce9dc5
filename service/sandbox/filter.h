/* The seccomp filter of workers. The server builds it once, so workers need no libseccomp. */
#pragma once

#include <stdbool.h>

#include "service/worker/protocol.h"

/* Fills in the filter of `setup`. Logs why it fails. */
bool filter_build(ZygoteSetup *setup);
