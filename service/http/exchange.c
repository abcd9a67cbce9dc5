#include "service/http/exchange.h"

#include <assert.h>
#include <stdlib.h>

#include "service/http/guard.h"
#include "service/http/probes.h"
#include "service/http/record.h"
#include "service/http/response.h"

enum {
    /* Up to this size an unwanted body is read, which keeps the connection alive. */
    SMALL_BODY = 1 << 20,
    /* The library cannot answer in mid-upload, so the rest is read, up to this much. */
    MAX_DROPPED = 1 << 30,
};

bool exchange_accept_body(Exchange *exchange, bool is_hashed)
{
    return upload_begin(&exchange->upload, &exchange->headers, is_hashed, &exchange->reply);
}

bool exchange_require(Exchange *exchange, Permission needed)
{
    return caller_check(&exchange->caller, needed, &exchange->reply);
}

void exchange_add_header(Exchange *exchange, const char *name, const char *value)
{
    assert(exchange->added_count < EXCHANGE_MAX_HEADERS);
    exchange->added[exchange->added_count].name = name;
    exchange->added[exchange->added_count++].value = value;
}

void exchange_wait(Exchange *exchange, Step *start, Step *next)
{
    exchange->start = start;
    exchange->next = next;
}

void exchange_wake(Exchange *exchange)
{
    if (exchange->has_vigil)
        watchdog_end_vigil(exchange->front->watchdog, exchange->watch);
    MHD_resume_connection(exchange->connection);
}

int exchange_socket(const Exchange *exchange)
{
    return MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
        ->connect_fd;
}

static void work_in_pool(void *user)
{
    Exchange *exchange = user;
    exchange->is_in_pool = true;
    exchange->work(exchange);
    exchange->is_in_pool = false;
    exchange_wake(exchange);
}

static void submit_work(Exchange *exchange)
{
    exchange->task =
        (Task){.run = work_in_pool, .user = exchange, .client = exchange->caller.client};
    pool_submit(exchange->front->pool, &exchange->task);
}

void exchange_work(Exchange *exchange, uint64_t size, Step *step)
{
    if (size <= EXCHANGE_LIGHT_WORK || exchange->is_in_pool) {
        step(exchange);
        return;
    }
    exchange->work = step;
    exchange_wait(exchange, submit_work, NULL);
}

static void release_request(Exchange *exchange)
{
    const Application *application = exchange->front->application;
    if (!exchange->is_released && application->release)
        application->release(exchange);
    exchange->is_released = true;
    upload_release(&exchange->upload);
}

/* Calling this again, after the reply has been compressed in the pool, sends it. */
static enum MHD_Result send_reply(Exchange *exchange)
{
    if (!exchange->is_released) {
        release_request(exchange);
        response_prepare(exchange);
    }
    if (exchange->start)
        return MHD_YES;
    watch_allow(exchange->watch, exchange->front->config->request_timeout);
    return response_queue(exchange);
}

/* A reply before the body makes the library close the connection. */
static enum MHD_Result send_reply_and_close(Exchange *exchange)
{
    watch_linger(exchange->watch);
    return send_reply(exchange);
}

static const Handler *handler_of(const Exchange *exchange)
{
    return &exchange->front->application->handlers[exchange->route.operation];
}

/* A crowded server is still alive, and that is when its metrics matter. It is ready if a client
 * that has no connection yet would get one. */
static bool take_connection(Exchange *exchange)
{
    Watchdog *watchdog = exchange->front->watchdog;
    Step *run = handler_of(exchange)->run;
    Client client = exchange->caller.client;
    bool may_write = exchange->caller.access == ACCESS_WRITE;
    if (run == probe_health || run == probe_metrics)
        return true;
    if (exchange->is_one_too_many &&
        !(run == probe_readiness ? watchdog_could_displace(watchdog, client)
                                 : watchdog_displace(watchdog, client, may_write)))
        return REFUSE(&exchange->reply, HTTP_UNAVAILABLE,
                      "the server has too many connections (--max-connections)");
    if (run != probe_readiness) {
        watch_occupy(exchange->watch, client, may_write);
        exchange->is_admitted = true;
        exchange->front->admitted++;
    }
    return true;
}

static void inflate_and_run(Exchange *exchange)
{
    if (upload_inflate(&exchange->upload, &exchange->reply))
        handler_of(exchange)->run(exchange);
}

static void run_handler(Exchange *exchange)
{
    if (!exchange->upload.coding || upload_try_inflate(&exchange->upload, EXCHANGE_LIGHT_WORK))
        handler_of(exchange)->run(exchange);
    else
        exchange_work(exchange, EXCHANGE_HEAVY_WORK, inflate_and_run);
}

static bool admit(Exchange *exchange, const char *method, const char *path)
{
    const Front *front = exchange->front;
    const Headers *headers = &exchange->headers;
    Reply *problem = &exchange->reply;
    /* A stranger's page has no token to send. */
    if ((front_trusts_loopback(front) && !guard_host(headers, front->listener.host, problem)) ||
        !guard_origin(headers, problem) ||
        !route_match(front->application->routes, method, path, &exchange->route, problem))
        return false;
    const Handler *handler = handler_of(exchange);
    exchange->accepted = header_best_coding(headers->accept_encoding);
    exchange->next = run_handler;
    return exchange_require(exchange, handler->access) && take_connection(exchange) &&
           (!handler->begin || handler->begin(exchange));
}

static void identify_caller(Exchange *exchange)
{
    Front *front = exchange->front;
    const Headers *headers = &exchange->headers;
    const struct sockaddr *peer =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    Caller *caller = &exchange->caller;
    *caller = tokens_identify(&front->tokens, headers->authorization,
                              address_of_request(&front->proxies, peer, headers->forwarded_for));
    Budgets *budgets = caller->access == ACCESS_WRITE ? &front->writers : &front->readers;
    exchange->upload.charge = (Charge){&budgets->uploads, caller->client, 0};
    exchange->reply_charge = (Charge){&budgets->replies, caller->client, 0};
}

static enum MHD_Result take_headers(Exchange *exchange, const char *method, const char *path)
{
    const HttpConfig *config = exchange->front->config;
    const Headers *headers = &exchange->headers;
    watch_allow(exchange->watch, config->request_timeout);
    watch_limit(exchange->watch, config->total_timeout);
    watch_vacate(exchange->watch); /* until the request is admitted */
    exchange->headers = headers_read(exchange->connection);
    record_begin(exchange, method);
    identify_caller(exchange);
    exchange->is_one_too_many = exchange->front->admitted >= config->max_connections;
    if (!guard_framing(headers, &exchange->reply))
        return send_reply_and_close(exchange);
    if (admit(exchange, method, path))
        return MHD_YES;
    bool is_worth_reading =
        !exchange->is_one_too_many && !headers->expect && !headers->transfer_encoding &&
        headers_body_size(headers) <= SMALL_BODY && exchange->reply.status != HTTP_TOO_LARGE;
    return is_worth_reading ? MHD_YES : send_reply_and_close(exchange);
}

static enum MHD_Result take_body(Exchange *exchange, Str bytes)
{
    Upload *upload = &exchange->upload;
    exchange->received += bytes.size;
    if (upload->body && upload_add(upload, bytes, &exchange->reply))
        return MHD_YES;
    upload_release(upload);
    return exchange->received <= upload->limit + MAX_DROPPED ? MHD_YES : MHD_NO;
}

static void tell_of_leaving(void *user)
{
    Exchange *exchange = user;
    if (exchange->on_leave)
        exchange->on_leave(exchange);
}

static void keep_vigil(Exchange *exchange)
{
    bool wants_heartbeat = header_weight(exchange->headers.prefer, PREFER_HEARTBEAT) > 0;
    exchange->has_vigil = exchange->on_leave || wants_heartbeat;
    if (!exchange->has_vigil)
        return;
    const union MHD_ConnectionInfo *tls =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_GNUTLS_SESSION);
    watchdog_begin_vigil(exchange->front->watchdog, exchange->watch,
                         (Vigil){tell_of_leaving, exchange, tls ? tls->tls_session : NULL,
                                 exchange->takes_interim, wants_heartbeat});
}

/* Suspends first: the wait may end, on another thread, before `start` returns. */
static enum MHD_Result begin_waiting(Exchange *exchange)
{
    Step *start = exchange->start;
    exchange->start = NULL;
    watch_pause(exchange->watch);
    MHD_suspend_connection(exchange->connection);
    keep_vigil(exchange);
    start(exchange);
    return MHD_YES;
}

static enum MHD_Result answer(Exchange *exchange)
{
    if (exchange->start)
        return begin_waiting(exchange);
    if (!exchange->reply.status)
        exchange->next(exchange);
    /* Left without a reply, the library stops reading and calls again at once. Suspended now, it
     * would read first on resuming, and drop a client that has closed its sending side. */
    return exchange->start ? MHD_YES : send_reply(exchange);
}

static Exchange *begin(Front *front, struct MHD_Connection *connection, const char *version)
{
    Watch *watch =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    Exchange *exchange =
        watch ? calloc(1, sizeof *exchange + front->application->state_size) : NULL;
    if (!exchange)
        return NULL;
    exchange->front = front;
    exchange->user = front->application->user;
    exchange->state = exchange + 1;
    exchange->takes_interim = strcmp(version, MHD_HTTP_VERSION_1_0) != 0;
    exchange->upload.limit = front->config->max_body;
    exchange->connection = connection;
    exchange->watch = watch;
    front->exchanges++;
    return exchange;
}

enum MHD_Result exchange_advance(void *user, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *size, void **state)
{
    if (!*state) {
        *state = begin(user, connection, version);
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
    Front *front = user;
    Exchange *exchange = *state;
    if (!exchange)
        return;
    watch_allow(exchange->watch, front->config->request_timeout);
    watch_limit(exchange->watch, 0);
    watch_vacate(exchange->watch);
    front->admitted -= exchange->is_admitted;
    record_end(exchange, reason == MHD_REQUEST_TERMINATED_COMPLETED_OK);
    release_request(exchange);
    reply_release(&exchange->reply);
    charge_release(&exchange->reply_charge);
    headers_release(&exchange->headers);
    free(exchange);
    *state = NULL;
    front->exchanges--;
}
