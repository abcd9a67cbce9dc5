/* Describes a module's kernels in JSON: see docs/kernels.md. */
#pragma once

#include "core/device/kernel.h"

Str manifest_text(Context *context, Arena *arena, const DeviceSymbols *symbols, bool is_embedded);
