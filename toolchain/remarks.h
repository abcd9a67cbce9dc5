/* ptxas's figures, as a remark at each kernel's construct. */
#pragma once

#include <cJSON.h>

#include "core/base/diagnostic.h"
#include "toolchain/build.h"

/* `manifest` is the parsed EMIT_MANIFEST of the module that `image` was built from. */
void remarks_report(const cJSON *manifest, Str target, const BuiltImage *image,
                    void (*report)(void *user, const Diagnostic *diagnostic), void *user);
