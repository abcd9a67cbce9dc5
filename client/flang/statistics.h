/* How each source was compiled while a service was set: the counts of --show-stats, and the lines
 * of ACCKILN_DEBUG. */
#pragma once

#include "client/flang/support.h"

typedef enum Fate {
    FATE_HIT,
    FATE_MISS,
    /* The reasons for a local compilation. */
    LOCAL_ARGUMENTS,
    LOCAL_CLOCK,
    LOCAL_FILES,
    LOCAL_ERRORS,
    LOCAL_TOOLS,
    LOCAL_REFUSED,
    LOCAL_OUTAGE,
    FATE_COUNT,
} Fate;

/* Counts one source, and under ACCKILN_DEBUG tells of it. `detail` may be NULL. */
void statistics_add(Fate fate, const char *source, const char *detail, int64_t saved_ms);

bool is_debugging(void);

void statistics_show(void);
void statistics_zero(void);
