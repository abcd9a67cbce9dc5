#include "service/handlers.h"

#include "api/info.h"
#include "api/result.h"
#include "core/compile.h"
#include "service/http/probes.h"

/* An exchange's state. */
typedef struct Call {
    bool has_json_body;
    ResultForm form;
    CompileRequest request;
    Digest key;
    Waiter waiter;
} Call;

static bool read_parameter(void *request, Str name, Str value, Reply *problem)
{
    return request_set_parameter(request, name, value, problem);
}

static Call *begin_call(Exchange *exchange)
{
    Call *call = exchange->state;
    /* Only the exact type counts: many clients list JSON among others by default. */
    call->form = header_is(exchange->headers.accept, MEDIA_TYPE_JSON) ? RESULT_JSON : RESULT_RAW;
    return call;
}

static void release_call(Exchange *exchange)
{
    Call *call = exchange->state;
    request_release(&call->request);
    outcome_release(&call->waiter.outcome);
}

/* Answers from the cache, or returns false. */
static bool answer_hit(Exchange *exchange)
{
    const Service *service = exchange->user;
    Call *call = exchange->state;
    Blob *result = cache_get(service->cache, &call->key);
    if (!result)
        return false;
    exchange->reply = result_reply(result, &call->key, CACHE_STATE_HIT, call->form);
    blob_release(result);
    return true;
}

static void get_result(Exchange *exchange)
{
    if (answer_hit(exchange))
        return;
    exchange->reply =
        reply_problem(HTTP_NOT_FOUND, "the cache holds no such result; post the IR to /v1/compile");
    exchange->reply.cache = CACHE_STATE_MISS;
}

static bool begin_get_result(Exchange *exchange)
{
    return digest_parse(str_from(exchange->route.argument), &begin_call(exchange)->key) ||
           REFUSE(&exchange->reply, HTTP_BAD_REQUEST,
                  "a key is 64 hexadecimal digits: the ETag without its quotes");
}

static bool begin_look_up(Exchange *exchange)
{
    const Service *service = exchange->user;
    Call *call = begin_call(exchange);
    if (!exchange_read_query(exchange, read_parameter, &call->request))
        return false;
    if (!call->request.has_digest)
        return REFUSE(&exchange->reply, HTTP_BAD_REQUEST,
                      "GET looks a result up by the 'sha256' of its IR; to compile, POST the IR");
    call->key = request_key(&call->request, &service->image.fingerprint);
    return true;
}

/* Any other type is IR: `curl --data-binary` labels its body as a form. */
static bool begin_compile(Exchange *exchange)
{
    Call *call = begin_call(exchange);
    if (header_is(exchange->headers.content_type, "multipart/form-data"))
        return REFUSE(&exchange->reply, HTTP_UNSUPPORTED_TYPE,
                      "send the IR as the whole body; with curl, use --data-binary @FILE, not -F");
    call->has_json_body = header_is(exchange->headers.content_type, MEDIA_TYPE_JSON);
    if (call->has_json_body)
        call->form = RESULT_JSON;
    return exchange_read_query(exchange, read_parameter, &call->request) &&
           exchange_accept_body(exchange, !call->has_json_body);
}

/* Moves the body into the request. Its charge to the budget stays with the upload. */
static bool read_source(Exchange *exchange)
{
    Call *call = exchange->state;
    Blob *body = exchange->upload.body;
    exchange->upload.body = NULL;
    if (!call->has_json_body)
        return request_set_source(&call->request, body, hasher_finish(&exchange->upload.hasher),
                                  &exchange->reply);

    if (blob_append(body, STR("\0")))
        request_read_json(&call->request, (Str){body->data, body->size - 1}, &exchange->reply);
    else
        exchange->reply = reply_out_of_memory();
    blob_release(body);
    return !exchange->reply.status;
}

static void wake(void *exchange)
{
    exchange_wake(exchange);
}

static void submit_job(Exchange *exchange)
{
    const Service *service = exchange->user;
    Call *call = exchange->state;
    call->waiter = (Waiter){.wake = wake, .user = exchange};
    jobs_submit(service->jobs, &call->key, &call->request, &call->waiter);
}

static void answer_outcome(Exchange *exchange)
{
    const Call *call = exchange->state;
    const Outcome *outcome = &call->waiter.outcome;
    if (outcome->result) {
        exchange->reply = result_reply(outcome->result, &call->key, outcome->cache, call->form);
    } else {
        exchange->reply = reply_copy(&outcome->problem);
        exchange->reply.cache = CACHE_STATE_MISS;
    }
}

static void compile_or_hit(Exchange *exchange)
{
    const Service *service = exchange->user;
    Call *call = exchange->state;
    if (!read_source(exchange))
        return;
    call->key = request_key(&call->request, &service->image.fingerprint);
    if (!answer_hit(exchange) && exchange_require(exchange, ACCESS_WRITE))
        exchange_wait(exchange, submit_job, answer_outcome);
}

static void post_compile(Exchange *exchange)
{
    exchange_work(exchange, exchange->upload.body->size, compile_or_hit);
}

static void get_info(Exchange *exchange)
{
    const Service *service = exchange->user;
    const Config *config = service->config;
    const InfoFigure limits[] = {
        {"workers", (double)config->workers},
        {"queue", (double)config->queue},
        {"max_connections", (double)config->http.max_connections},
        {"max_body_bytes", (double)config->http.max_body},
        {"max_output_bytes", (double)config->max_output},
        {"max_nesting", COMPILE_MAX_NESTING},
        {"upload_memory_bytes", (double)config->http.upload_memory},
        {"reply_memory_bytes", (double)config->http.reply_memory},
        {"job_memory_bytes", (double)config->job_memory},
        {"job_timeout_seconds", clock_seconds(config->job_timeout)},
        {"request_timeout_seconds", clock_seconds(config->http.request_timeout)},
        {"cache_bytes", (double)config->cache_size},
        {"max_cached_result_bytes", (double)cache_largest_value(service->cache)},
        {NULL, 0},
    };
    JobCounts counts = jobs_count(service->jobs);
    const InfoFigure jobs[] = {
        {"queued", (double)counts.queued},
        {"running", (double)counts.running},
        {"waiting_requests", (double)counts.waiters},
        {"started", (double)counts.started},
        {NULL, 0},
    };
    exchange->reply = info_reply(&service->image.fingerprint, limits, jobs);
}

static const Handler handlers[OPERATION_COUNT] = {
    [OPERATION_COMPILE] = {ACCESS_READ, begin_compile, post_compile},
    [OPERATION_LOOK_UP] = {ACCESS_READ, begin_look_up, get_result},
    [OPERATION_GET_RESULT] = {ACCESS_READ, begin_get_result, get_result},
    [OPERATION_GET_INFO] = {ACCESS_READ, NULL, get_info},
    [OPERATION_GET_HEALTH] = {ACCESS_PUBLIC, NULL, probe_health},
    [OPERATION_GET_READINESS] = {ACCESS_PUBLIC, NULL, probe_readiness},
    [OPERATION_GET_METRICS] = {ACCESS_READ, NULL, probe_metrics},
};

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
        .release = release_call,
        .stop = stop,
    };
}
