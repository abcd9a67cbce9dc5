#include "service/http/record.h"

#include <arpa/inet.h>
#include <assert.h>
#include <inttypes.h>

#include "service/http/response.h"

#define ID_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.:"
#define UNKNOWN "other"

enum {
    MAX_LINE = 1024,
    STATUS_CLIENT_GONE = 499, /* as nginx has it */
};

/* Built by hand, since printf would be a tenth of the cost of a hit. */
typedef struct LogLine {
    char *end;
    char text[MAX_LINE];
} LogLine;

static const char *known_method(const char *method)
{
    static const char *const methods[] = {"GET", "POST", "HEAD", "PUT", "DELETE", "OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (strcmp(method, methods[i]) == 0)
            return methods[i];
    return UNKNOWN;
}

void record_begin(Exchange *exchange, const char *method)
{
    exchange->began = clock_microseconds();
    exchange->method = known_method(method);
    const char *given = exchange->headers.request_id;
    size_t size = given ? strspn(given, ID_CHARACTERS) : 0;
    if (size && size <= EXCHANGE_MAX_ID && !given[size]) {
        memcpy(exchange->id, given, size + 1);
        return;
    }
    uint64_t id = exchange->front->first_id + exchange->front->begun++;
    for (size_t digit = 2 * sizeof id; digit--; id >>= 4)
        exchange->id[digit] = "0123456789abcdef"[id & 15];
}

static void put(LogLine *line, const char *text)
{
    line->end = stpcpy(line->end, text);
}

static void put_number(LogLine *line, uint64_t number, int least_digits)
{
    if (number > 9 || least_digits > 1)
        put_number(line, number / 10, least_digits - 1);
    *line->end++ = (char)('0' + number % 10);
}

static void put_time(LogLine *line)
{
    static _Thread_local time_t second;
    static _Thread_local char text[sizeof "YYYY-MM-DDTHH:MM:SS."];
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec != second)
        strftime(text, sizeof text, "%FT%T.", gmtime_r(&now.tv_sec, &parts));
    second = now.tv_sec;
    put(line, text);
    put_number(line, (uint64_t)now.tv_nsec / 1000000, 3);
}

static void put_address(LogLine *line, const Address *address)
{
    if (!IN6_IS_ADDR_V4MAPPED(address)) {
        char text[INET6_ADDRSTRLEN] = "";
        inet_ntop(AF_INET6, address, text, sizeof text);
        put(line, text);
        return;
    }
    const uint8_t *bytes = address->s6_addr + sizeof *address - sizeof(struct in_addr);
    for (size_t i = 0; i < sizeof(struct in_addr); i++) {
        put(line, i ? "." : "");
        put_number(line, bytes[i], 1);
    }
}

/* No part needs escaping, and together they fit the line. */
static void log_request(const Exchange *exchange, unsigned status, uint64_t sent, uint64_t duration)
{
    LogLine line;
    line.end = line.text;
    put(&line, "{\"time\":\"");
    put_time(&line);
    put(&line, "Z\",\"id\":\"");
    put(&line, exchange->id);
    put(&line, "\",\"client\":\"");
    put_address(&line, &exchange->caller.address);
    const Account *account = exchange->caller.account;
    if (account && *account->name) {
        put(&line, "\",\"name\":\"");
        put(&line, account->name);
    }
    if (account && *account->team) {
        put(&line, "\",\"team\":\"");
        put(&line, account->team);
    }
    put(&line, "\",\"method\":\"");
    put(&line, exchange->method);
    put(&line, "\",\"route\":\"");
    put(&line, exchange->route.route ? exchange->route.route->path : UNKNOWN);
    if (exchange->reply.cache) {
        put(&line, "\",\"cache\":\"");
        put(&line, response_cache_state(exchange->reply.cache));
    }
    if (exchange->reply.key.text[0]) {
        put(&line, "\",\"key\":\"");
        put(&line, exchange->reply.key.text);
    }
    put(&line, "\",\"status\":");
    put_number(&line, status, 1);
    put(&line, ",\"received\":");
    put_number(&line, exchange->received, 1);
    put(&line, ",\"sent\":");
    put_number(&line, sent, 1);
    put(&line, ",\"seconds\":");
    put_number(&line, duration / 1000000, 1);
    put(&line, ".");
    put_number(&line, duration % 1000000, 6);
    put(&line, "}\n");
    request_log_add(exchange->front->log, str_between(line.text, line.end));
}

static void tally(const Exchange *exchange, unsigned status, Account *account)
{
    const Reply *reply = &exchange->reply;
    account->tallies[TALLY_REQUESTS]++;
    if (reply->cache)
        account->tallies[reply->cache == CACHE_STATE_HIT ? TALLY_HITS : TALLY_MISSES]++;
    if (status == HTTP_UNAVAILABLE)
        account->tallies[TALLY_REFUSALS]++;
    if (exchange->received)
        account->tallies[TALLY_RECEIVED] += exchange->received;
}

void record_end(const Exchange *exchange, bool is_complete)
{
    Front *front = exchange->front;
    const Reply *reply = &exchange->reply;
    unsigned status = is_complete && exchange->is_sent ? reply->status : STATUS_CLIENT_GONE;
    bool has_body = status != STATUS_CLIENT_GONE && status != HTTP_NOT_MODIFIED &&
                    strcmp(exchange->method, "HEAD") != 0;
    uint64_t sent = has_body ? reply->body.size : 0;
    uint64_t duration = clock_microseconds() - exchange->began;
    ptrdiff_t row =
        exchange->route.route ? exchange->route.route - front->application->routes + 1 : 0;
    assert(row <= FRONT_MAX_ROUTES && status < FRONT_STATUS_COUNT);

    front->traffic.requests[row][status]++;
    front->traffic.received += exchange->received;
    front->traffic.sent += sent;
    histogram_add(&front->traffic.durations[reply->cache], duration);
    if (exchange->caller.account && *exchange->caller.account->name)
        tally(exchange, status, exchange->caller.account);
    if (front->log && !(exchange->is_routine && status == HTTP_OK))
        log_request(exchange, status, sent, duration);
}

static void write_requests(const Front *front, FILE *out)
{
    metric_describe(out, "http_requests_total", "counter",
                    "Requests that have ended; status 499 if the reply was not delivered");
    for (size_t row = 0; row <= FRONT_MAX_ROUTES; row++)
        for (unsigned status = 0; status < FRONT_STATUS_COUNT; status++) {
            uint64_t count = front->traffic.requests[row][status];
            if (count)
                fprintf(out,
                        "acckiln_http_requests_total{route=\"%s\",status=\"%u\"} %" PRIu64 "\n",
                        row ? front->application->routes[row - 1].path : UNKNOWN, status, count);
        }
}

void record_write_metrics(Front *front, FILE *out)
{
    static const char *const cache_states[] = {"none", "hit", "miss"};
    const HttpTraffic *traffic = &front->traffic;
    write_requests(front, out);
    metric_describe(out, "http_request_duration_seconds", "histogram",
                    "From a request's headers to the end of its reply");
    for (size_t i = 0; i < COUNT_OF(cache_states); i++)
        metric_histogram(out, "http_request_duration_seconds", "cache", cache_states[i],
                         &traffic->durations[i]);
    metric_counter(out, "http_received_bytes_total", "Request bodies", traffic->received);
    metric_counter(out, "http_sent_bytes_total", "Reply bodies", traffic->sent);
    metric_gauge(out, "http_connections", "Open connections", watchdog_count(front->watchdog));
    metric_gauge(out, "http_upload_bytes", "Held against --upload-memory",
                 front->writers.uploads.used + front->readers.uploads.used);
    metric_gauge(out, "http_reply_bytes", "Held against --reply-memory",
                 front->writers.replies.used + front->readers.replies.used);
    metric_counter(out, "request_log_dropped_total", "Lines that the log had no room for",
                   request_log_dropped(front->log));
    accounts_write_metrics(&front->tokens.accounts, front->application->count_jobs,
                           front->application->user, out);
}
