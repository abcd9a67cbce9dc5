#include "service/exchange.h"

#include <stdio.h>
#include <stdlib.h>

#include "service/guard.h"
#include "service/handlers.h"

enum {
    /* Up to this size an unwanted body is read, which keeps the connection alive. */
    SMALL_BODY = 1 << 20,
    /* The library cannot answer in mid-upload, so the rest is read, up to this much. */
    MAX_DROPPED = 1 << 30,
    SMALL_REPLY = 64 << 10, /* probes and problems are never refused for their size */
};

static void add_header(struct MHD_Response *response, const char *name, const char *value)
{
    if (value)
        MHD_add_response_header(response, name, value);
}

static void add_headers(struct MHD_Response *response, const Reply *reply)
{
    static const char *const cache_states[] = {NULL, "HIT", "MISS"};
    add_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply->content_type);
    add_header(response, MHD_HTTP_HEADER_X_CONTENT_TYPE_OPTIONS, "nosniff");
    add_header(response, "X-Cache", cache_states[reply->cache]);
    add_header(response, MHD_HTTP_HEADER_ALLOW, reply->allow);
    if (reply->status == HTTP_UNAVAILABLE)
        add_header(response, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    if (reply->key.text[0]) {
        char tag[sizeof reply->key.text + 2];
        snprintf(tag, sizeof tag, "\"%s\"", reply->key.text);
        add_header(response, MHD_HTTP_HEADER_ETAG, tag);
        add_header(response, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT);
    }
}

/* Clients that read slowly would otherwise hold any amount of memory. */
static void charge_reply(Exchange *exchange)
{
    size_t size = exchange->reply.body.size;
    if (size <= SMALL_REPLY)
        return;
    if (budget_take(&exchange->service->replies, 0, size)) {
        exchange->reply_charge = size;
        return;
    }
    reply_release(&exchange->reply);
    exchange->reply = reply_problem(HTTP_UNAVAILABLE,
                                    "other requests hold the memory for replies (--reply-memory)");
}

static void release_request(Exchange *exchange)
{
    request_release(&exchange->request);
    upload_release(&exchange->upload, exchange->service);
    outcome_release(&exchange->waiter.outcome);
}

/* The exchange keeps the body alive until the library is done with it. */
static enum MHD_Result send_reply(Exchange *exchange)
{
    release_request(exchange);
    charge_reply(exchange);
    watch_allow(exchange->watch, exchange->service->config->request_timeout);

    const Reply *reply = &exchange->reply;
    struct MHD_Response *response = MHD_create_response_from_buffer(
        reply->body.size, (void *)reply->body.data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    add_headers(response, reply);
    if (exchange->service->is_stopping)
        add_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
    enum MHD_Result queued = MHD_queue_response(exchange->connection, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}

/* A reply before the body makes the library close the connection. */
static enum MHD_Result send_reply_and_close(Exchange *exchange)
{
    watch_linger(exchange->watch);
    return send_reply(exchange);
}

static bool check_connection_count(const Service *service, Reply *problem)
{
    return watchdog_count(service->watchdog) <= service->config->max_connections ||
           REFUSE(problem, HTTP_UNAVAILABLE,
                  "the server has too many connections (--max-connections)");
}

static bool admit(Exchange *exchange, const Headers *headers, const char *method, const char *path)
{
    const Service *service = exchange->service;
    Reply *problem = &exchange->reply;
    return (service->config->allow_anonymous ||
            guard_host(headers, service->listener.host, problem)) &&
           guard_origin(headers, problem) && route_match(method, path, &exchange->route, problem) &&
           handler_begin(exchange, headers);
}

static enum MHD_Result take_headers(Exchange *exchange, const char *method, const char *path)
{
    watch_allow(exchange->watch, exchange->service->config->request_timeout);
    Headers headers = headers_read(exchange->connection);
    if (!check_connection_count(exchange->service, &exchange->reply) ||
        !guard_framing(&headers, &exchange->reply))
        return send_reply_and_close(exchange);
    if (admit(exchange, &headers, method, path))
        return MHD_YES;
    bool is_worth_reading = !headers.expect && !headers.transfer_encoding &&
                            headers_body_size(&headers) <= SMALL_BODY &&
                            exchange->reply.status != HTTP_TOO_LARGE;
    return is_worth_reading ? MHD_YES : send_reply_and_close(exchange);
}

static enum MHD_Result take_body(Exchange *exchange, Str bytes)
{
    Upload *upload = &exchange->upload;
    if (upload->body && upload_add(upload, exchange->service, bytes, &exchange->reply))
        return MHD_YES;
    upload_release(upload, exchange->service);
    exchange->dropped += bytes.size;
    return exchange->dropped <= MAX_DROPPED ? MHD_YES : MHD_NO;
}

static void resume(void *connection)
{
    MHD_resume_connection(connection);
}

/* Suspends first: the job may end, on another thread, before `jobs_submit` returns. */
static enum MHD_Result wait_for_job(Exchange *exchange)
{
    exchange->stage = STAGE_SUBMITTED;
    exchange->waiter = (Waiter){.wake = resume, .user = exchange->connection};
    watch_pause(exchange->watch);
    MHD_suspend_connection(exchange->connection);
    jobs_submit(exchange->service->jobs, &exchange->key, &exchange->request, &exchange->waiter);
    return MHD_YES;
}

static enum MHD_Result answer(Exchange *exchange)
{
    if (exchange->stage == STAGE_NEEDS_JOB)
        return wait_for_job(exchange);
    if (exchange->stage == STAGE_SUBMITTED)
        handler_finish(exchange);
    else if (!exchange->reply.status)
        handler_run(exchange);
    if (exchange->reply.status)
        return send_reply(exchange);

    /* Left without a reply, the library stops reading and calls again at once. Suspended now, it
     * would read first on resuming, and drop a client that has closed its sending side. */
    exchange->stage = STAGE_NEEDS_JOB;
    return MHD_YES;
}

static Exchange *begin(Service *service, struct MHD_Connection *connection)
{
    Watch *watch =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    Exchange *exchange = watch ? malloc(sizeof *exchange) : NULL;
    if (exchange) {
        *exchange = (Exchange){.service = service, .connection = connection, .watch = watch};
        service->exchanges++;
    }
    return exchange;
}

enum MHD_Result exchange_advance(void *user, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *size, void **state)
{
    (void)version;
    if (!*state) {
        *state = begin(user, connection);
        return *state ? take_headers(*state, method, path) : MHD_NO;
    }
    Str piece = {bytes, *size};
    *size = 0;
    return piece.size ? take_body(*state, piece) : answer(*state);
}

void exchange_end(void *user, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason)
{
    (void)connection;
    (void)reason;
    Service *service = user;
    Exchange *exchange = *state;
    if (!exchange)
        return;
    watch_allow(exchange->watch, service->config->request_timeout);
    release_request(exchange);
    reply_release(&exchange->reply);
    budget_return(&service->replies, exchange->reply_charge);
    free(exchange);
    *state = NULL;
    service->exchanges--;
}
