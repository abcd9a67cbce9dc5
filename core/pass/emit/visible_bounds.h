/* Where a visible clause names a section, only that section is present, so the implicit clause of a
 * compute construct inside needs the same bounds. */
#pragma once

#include "core/ir/builder.h"
#include "core/pass/query/visible_data.h"

/* The bounds for a clause on `variable` at the builder; none if it must be on the whole. */
Values emit_visible_bounds(Builder *builder, const VisibleClause *visible, Value *variable);
