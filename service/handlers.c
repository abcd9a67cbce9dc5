#include "service/handlers.h"

#include "api/info.h"
#include "core/compile.h"

typedef struct Handler {
    bool (*begin)(Exchange *exchange, const Headers *headers); /* may be NULL */
    void (*run)(Exchange *exchange);
} Handler;

static enum MHD_Result read_parameter(void *user, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t value_size)
{
    (void)kind;
    Exchange *exchange = user;
    return request_set_parameter(&exchange->request, (Str){name, name_size},
                                 (Str){value, value_size}, &exchange->reply)
               ? MHD_YES
               : MHD_NO;
}

static bool read_query(Exchange *exchange)
{
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, read_parameter,
                                exchange);
    return !exchange->reply.status;
}

/* Answers from the cache, or returns false. */
static bool answer_hit(Exchange *exchange)
{
    Blob *result = cache_get(exchange->service->cache, &exchange->key);
    if (!result)
        return false;
    exchange->reply = result_reply(result, &exchange->key, CACHE_STATE_HIT, exchange->form);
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

static bool begin_get_result(Exchange *exchange, const Headers *headers)
{
    (void)headers;
    return digest_parse(str_from(exchange->route.argument), &exchange->key) ||
           REFUSE(&exchange->reply, HTTP_BAD_REQUEST,
                  "a key is 64 hexadecimal digits: the ETag without its quotes");
}

static bool begin_look_up(Exchange *exchange, const Headers *headers)
{
    (void)headers;
    if (!read_query(exchange))
        return false;
    if (!exchange->request.has_digest)
        return REFUSE(&exchange->reply, HTTP_BAD_REQUEST,
                      "GET looks a result up by the 'sha256' of its IR; to compile, POST the IR");
    exchange->key = request_key(&exchange->request, &exchange->service->image.fingerprint);
    return true;
}

/* Any other type is IR: `curl --data-binary` labels its body as a form. */
static bool begin_compile(Exchange *exchange, const Headers *headers)
{
    Reply *problem = &exchange->reply;
    if (headers->content_encoding && !header_is(headers->content_encoding, "identity"))
        return REFUSE(problem, HTTP_UNSUPPORTED_TYPE, "send the body without a Content-Encoding");
    if (header_is(headers->content_type, "multipart/form-data"))
        return REFUSE(problem, HTTP_UNSUPPORTED_TYPE,
                      "send the IR as the whole body; with curl, use --data-binary @FILE, not -F");
    exchange->has_json_body = header_is(headers->content_type, MEDIA_TYPE_JSON);
    if (exchange->has_json_body)
        exchange->form = RESULT_JSON;
    return read_query(exchange) &&
           upload_begin(&exchange->upload, exchange->service, headers_body_size(headers),
                        !exchange->has_json_body, problem);
}

/* Moves the body into the request. Its charge to the budget stays with the upload. */
static bool read_source(Exchange *exchange)
{
    Blob *body = exchange->upload.body;
    exchange->upload.body = NULL;
    if (!exchange->has_json_body)
        return request_set_source(&exchange->request, body, hasher_finish(&exchange->upload.hasher),
                                  &exchange->reply);

    if (blob_append(body, STR("\0")))
        request_read_json(&exchange->request, (Str){body->data, body->size - 1}, &exchange->reply);
    else
        exchange->reply = reply_out_of_memory();
    blob_release(body);
    return !exchange->reply.status;
}

static void compile_or_hit(Exchange *exchange)
{
    if (!read_source(exchange))
        return;
    exchange->key = request_key(&exchange->request, &exchange->service->image.fingerprint);
    answer_hit(exchange);
}

static void get_info(Exchange *exchange)
{
    const Config *config = exchange->service->config;
    const InfoFigure limits[] = {
        {"workers", (double)config->workers},
        {"queue", (double)config->queue},
        {"max_connections", (double)config->max_connections},
        {"max_body_bytes", (double)config->max_body},
        {"max_output_bytes", (double)config->max_output},
        {"max_nesting", COMPILE_MAX_NESTING},
        {"upload_memory_bytes", (double)config->upload_memory},
        {"reply_memory_bytes", (double)config->reply_memory},
        {"job_memory_bytes", (double)config->job_memory},
        {"job_timeout_seconds", clock_seconds(config->job_timeout)},
        {"request_timeout_seconds", clock_seconds(config->request_timeout)},
        {"cache_bytes", (double)config->cache_size},
        {"max_cached_result_bytes", (double)cache_largest_value(exchange->service->cache)},
        {NULL, 0},
    };
    JobCounts counts = jobs_count(exchange->service->jobs);
    const InfoFigure jobs[] = {
        {"queued", (double)counts.queued},
        {"running", (double)counts.running},
        {"waiting_requests", (double)counts.waiters},
        {"started", (double)counts.started},
        {NULL, 0},
    };
    exchange->reply = info_reply(&exchange->service->image.fingerprint, limits, jobs);
}

static void get_health(Exchange *exchange)
{
    exchange->reply = (Reply){.status = HTTP_OK, .content_type = "text/plain", .body = STR("ok\n")};
}

static const Handler handlers[OPERATION_COUNT] = {
    [OPERATION_COMPILE] = {begin_compile, compile_or_hit},
    [OPERATION_LOOK_UP] = {begin_look_up, get_result},
    [OPERATION_GET_RESULT] = {begin_get_result, get_result},
    [OPERATION_GET_INFO] = {NULL, get_info},
    [OPERATION_GET_HEALTH] = {NULL, get_health},
};

bool handler_begin(Exchange *exchange, const Headers *headers)
{
    /* Only the exact type counts: many clients list JSON among others by default. */
    exchange->form = header_is(headers->accept, MEDIA_TYPE_JSON) ? RESULT_JSON : RESULT_RAW;
    const Handler *handler = &handlers[exchange->route.operation];
    return !handler->begin || handler->begin(exchange, headers);
}

void handler_run(Exchange *exchange)
{
    handlers[exchange->route.operation].run(exchange);
}

void handler_finish(Exchange *exchange)
{
    const Outcome *outcome = &exchange->waiter.outcome;
    if (outcome->result) {
        exchange->reply =
            result_reply(outcome->result, &exchange->key, outcome->cache, exchange->form);
    } else {
        exchange->reply = reply_copy(&outcome->problem);
        exchange->reply.cache = CACHE_STATE_MISS;
    }
}
