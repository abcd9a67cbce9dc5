/* Describes a module's kernels in JSON: see docs/kernels.md. */
#pragma once

#include "core/device/program.h"

Str manifest_text(Context *context, Arena *arena, const DeviceProgram *program);
