/* Which paths exist, and what each method does on them. */
#pragma once

#include "api/reply.h"

typedef enum Operation {
    OPERATION_NONE,
    OPERATION_COMPILE,
    OPERATION_LOOK_UP,
    OPERATION_GET_RESULT,
    OPERATION_GET_INFO,
    OPERATION_GET_HEALTH,
    OPERATION_COUNT,
} Operation;

typedef struct RouteMatch {
    Operation operation;
    const char *argument; /* the part of the path that stands for `{...}` */
} RouteMatch;

/* Sets `*problem` to a 404 or 405 and returns false when nothing matches. */
bool route_match(const char *method, const char *path, RouteMatch *match, Reply *problem);
