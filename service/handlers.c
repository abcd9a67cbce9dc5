#include "service/handlers.h"

#include "api/page/page.h"
#include "service/calls.h"
#include "service/http/probes.h"
#include "service/status.h"

static void get_description(Exchange *exchange)
{
    exchange->reply = reply_text(MEDIA_TYPE_JSON, service_description);
}

static void get_page(Exchange *exchange)
{
    const char *name = exchange->route.argument;
    const PageFile *file =
        page_file(strcmp(exchange->route.route->path, "/") == 0 ? "index.html" : name);
    if (!file) {
        exchange->reply = reply_problem(HTTP_NOT_FOUND, "the page has no file '%.*s'",
                                        QUOTED_ARGS(str_from(name)));
        return;
    }
    exchange->reply = reply_text(file->content_type, *file->body);
    exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_SECURITY_POLICY, PAGE_POLICY);
}

/* A POST needs more than to read only if it misses. */
static const Handler handlers[OPERATION_COUNT] = {
    [OPERATION_COMPILE] = {ACCESS_READ, call_begin_compile, call_compile},
    [OPERATION_LOOK_UP] = {ACCESS_READ, call_begin_look_up, call_look_up},
    [OPERATION_GET_RESULT] = {ACCESS_READ, call_begin_get_result, call_get_result},
    [OPERATION_DELETE_JOB] = {ACCESS_WRITE, call_begin_get_result, call_delete_job},
    [OPERATION_GET_PLAN] = {ACCESS_READ, call_begin_plan, call_plan},
    [OPERATION_GET_INFO] = {ACCESS_READ, NULL, status_get_info},
    [OPERATION_GET_HEALTH] = {ACCESS_PUBLIC, NULL, probe_health},
    [OPERATION_GET_READINESS] = {ACCESS_PUBLIC, NULL, probe_readiness},
    [OPERATION_GET_METRICS] = {ACCESS_READ, NULL, probe_metrics},
    [OPERATION_GET_DESCRIPTION] = {ACCESS_PUBLIC, NULL, get_description},
    [OPERATION_GET_PAGE] = {ACCESS_PUBLIC, NULL, get_page},
};

static bool is_busy(void *service)
{
    return jobs_count(((Service *)service)->jobs).in_flight > 0;
}

static uint64_t count_jobs(void *service, Client client)
{
    return jobs_count_of(((Service *)service)->jobs, client);
}

static void stop(void *service)
{
    jobs_stop(((Service *)service)->jobs);
}

Application handlers_application(Service *service)
{
    return (Application){
        .routes = service_routes,
        .handlers = handlers,
        .user = service,
        .state_size = sizeof(Call),
        .release = call_release,
        .write_metrics = status_write_metrics,
        .count_jobs = count_jobs,
        .is_busy = is_busy,
        .stop = stop,
    };
}
