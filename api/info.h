/* The reply of /v1/info. */
#pragma once

#include "api/reply.h"

typedef struct InfoFigure {
    const char *name; /* NULL ends a list */
    double value;
} InfoFigure;

Reply info_reply(const Digest *compiler, const InfoFigure *limits, const InfoFigure *jobs);
