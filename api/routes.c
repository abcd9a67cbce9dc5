#include "api/routes.h"

const Route service_routes[] = {
    {"/v1/compile", .get = OPERATION_LOOK_UP, .post = OPERATION_COMPILE},
    {"/v1/results/{key}", .get = OPERATION_GET_RESULT, .delete = OPERATION_DELETE_JOB},
    {"/v1/plan", .get = OPERATION_GET_PLAN},
    {"/v1/info", .get = OPERATION_GET_INFO},
    {"/healthz", .get = OPERATION_GET_HEALTH},
    {"/readyz", .get = OPERATION_GET_READINESS},
    {"/metrics", .get = OPERATION_GET_METRICS},
    {"/openapi.json", .get = OPERATION_GET_DESCRIPTION},
    {"/", .get = OPERATION_GET_PAGE},
    {"/page/{name}", .get = OPERATION_GET_PAGE},
    {0},
};

static bool match_method(const char *method, RouteMatch *match, Reply *problem)
{
    const Route *route = match->route;
    if (strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0)
        match->operation = route->get;
    else if (strcmp(method, "POST") == 0)
        match->operation = route->post;
    else if (strcmp(method, "DELETE") == 0)
        match->operation = route->delete;
    if (match->operation)
        return true;

    const char *allow = !route->get     ? "POST"
                        : route->post   ? "GET, HEAD, POST"
                        : route->delete ? "GET, HEAD, DELETE"
                                        : "GET, HEAD";
    *problem = reply_problem(HTTP_METHOD_NOT_ALLOWED, "%s takes %s", route->path, allow);
    problem->allow = allow;
    return false;
}

static bool refuse_path(const Route *routes, const char *path, Reply *problem)
{
    Suggestion suggestion = {.word = str_from(path)};
    for (const Route *route = routes; route->path; route++)
        suggestion_offer(&suggestion, route->path);
    if (suggestion.best)
        return REFUSE(problem, HTTP_NOT_FOUND, "there is no route '%.*s'; did you mean '%s'?",
                      QUOTED_ARGS(suggestion.word), suggestion.best);
    return REFUSE(problem, HTTP_NOT_FOUND, "there is no route '%.*s'; the main one is '%s'",
                  QUOTED_ARGS(suggestion.word), routes->path);
}

bool route_match(const Route *routes, const char *method, const char *path, RouteMatch *match,
                 Reply *problem)
{
    for (const Route *route = routes; route->path; route++) {
        size_t fixed = strcspn(route->path, "{");
        if (strncmp(path, route->path, fixed) == 0 && (route->path[fixed] || !path[fixed])) {
            *match = (RouteMatch){route, 0, path + fixed};
            return match_method(method, match, problem);
        }
    }
    return refuse_path(routes, path, problem);
}
