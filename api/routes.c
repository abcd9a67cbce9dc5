#include "api/routes.h"

typedef struct Route {
    const char *path; /* may end in a `{name}` */
    Operation get;    /* HEAD too */
    Operation post;
} Route;

static const Route routes[] = {
    {"/v1/compile", OPERATION_LOOK_UP, OPERATION_COMPILE},
    {"/v1/results/{key}", OPERATION_GET_RESULT, OPERATION_NONE},
    {"/v1/info", OPERATION_GET_INFO, OPERATION_NONE},
    {"/healthz", OPERATION_GET_HEALTH, OPERATION_NONE},
};

static bool match_method(const Route *route, const char *method, RouteMatch *match, Reply *problem)
{
    if (strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0)
        match->operation = route->get;
    else if (strcmp(method, "POST") == 0)
        match->operation = route->post;
    if (match->operation != OPERATION_NONE)
        return true;

    const char *allow = route->post ? "GET, HEAD, POST" : "GET, HEAD";
    *problem = reply_problem(HTTP_METHOD_NOT_ALLOWED, "%s takes %s", route->path, allow);
    problem->allow = allow;
    return false;
}

bool route_match(const char *method, const char *path, RouteMatch *match, Reply *problem)
{
    for (const Route *route = routes; route < routes + COUNT_OF(routes); route++) {
        size_t fixed = strcspn(route->path, "{");
        if (strncmp(path, route->path, fixed) == 0 && (route->path[fixed] || !path[fixed])) {
            *match = (RouteMatch){OPERATION_NONE, path + fixed};
            return match_method(route, method, match, problem);
        }
    }
    return REFUSE(problem, HTTP_NOT_FOUND,
                  "there is no route '%.*s'; post IR to /v1/compile, or see /v1/info",
                  QUOTED_ARGS(str_from(path)));
}
