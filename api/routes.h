/* Which paths exist, and what each method does on them. */
#pragma once

#include "api/reply.h"

/* In Prefer: asks for "100 Continue" each second while the request waits. */
#define PREFER_HEARTBEAT "heartbeat"

/* An operation is a number that indexes the server's handlers; 0 is none. */
typedef struct Route {
    const char *path; /* may end in a `{name}`; NULL ends a table */
    int get;          /* HEAD too */
    int post;
    int delete;
} Route;

typedef enum Operation {
    OPERATION_NONE,
    OPERATION_COMPILE,
    OPERATION_LOOK_UP,
    OPERATION_GET_RESULT,
    OPERATION_DELETE_JOB,
    OPERATION_GET_PLAN,
    OPERATION_GET_INFO,
    OPERATION_GET_HEALTH,
    OPERATION_GET_READINESS,
    OPERATION_GET_METRICS,
    OPERATION_GET_DESCRIPTION,
    OPERATION_GET_PAGE,
    OPERATION_COUNT,
} Operation;

/* Those of `acckiln serve`. */
extern const Route service_routes[];

/* openapi.json, which describes them. */
extern const Str service_description;

typedef struct RouteMatch {
    const Route *route; /* NULL for an unknown path */
    int operation;
    const char *argument; /* the part of the path that stands for `{...}` */
} RouteMatch;

/* Sets `*problem` to a 404 or 405 and returns false when nothing matches. */
bool route_match(const Route *routes, const char *method, const char *path, RouteMatch *match,
                 Reply *problem);
