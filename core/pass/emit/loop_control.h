/* The control of an acc.loop: its ranges, and how many trips they make. */
#pragma once

#include "core/ir/builder.h"

typedef struct Range {
    Value *lower, *upper, *step;
    bool inclusive;
} Range;

Range loop_range(const Op *loop, uint32_t dimension);

/* Whether the loop's control can be rewritten. If not, reports why. */
bool loop_check_control(Context *context, const Op *loop);

/* The same range, all in the widest of its types. */
Range emit_common_type(Builder *builder, Range range);

/* An index. It is right for any step but zero, and for bounds whose distance overflows. */
Value *emit_trip_count(Builder *builder, Range range);

/* Takes the number of an iteration of a nest apart, by the trip counts. The first digit takes all
 * that is left, and so tells when the nest is done. */
void emit_digits(Builder *builder, Value *number, Values radices, Value **digits);

/* Leaves the loop only its own induction variables: see loop_own_dimensions. */
void loop_drop_repeated_dimensions(Context *context, Arena *scratch, Op *loop);

/* Gives the loop a `collapse` of all its induction variables. No later pass then takes it for a DO
 * that has no directive. */
void loop_mark_collapsed(Context *context, Op *loop);

/* Takes the slot of the clause's values. */
void loop_remove_clause(Context *context, Op *loop, SlotName values);
