#include "client/flang/remote/connection.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>
#include <zstd.h>

#include "client/flang/memo.h"
#include "core/base/build_identity.h"
#include "storage/digest.h"
#include "toolchain/json_fields.h"
#include "toolchain/process.h"

#define SILENT "silent" /* the kind of outage that keeps a client waiting */

enum {
    CONNECT_TIMEOUT_MS = 2000,
    /* A server that has just answered the lookup is alive, and its job may queue and run long. */
    LOOK_UP_SILENCE_SECONDS = 30,
    COMPILE_SILENCE_SECONDS = 600,
    COMPRESSION_LEVEL = 1,
    LONGEST_RETRY_AFTER_SECONDS = 2,
    /* After an outage, a silent service is left alone this long. Then it gets a short try. */
    REST_SECONDS = 30,
    SHORT_SILENCE_SECONDS = 2,
    FORGET_SECONDS = 600,
};

static const long retry_delays_ms[] = {100, 300};

typedef struct Outage {
    bool is_known, is_silent;
    long age; /* seconds */
} Outage;

static const char *outage_name(void)
{
    Digest digest = digest_of(str_from(variable("ACCKILN_URL")));
    return format("outage-%.16s", digest_text(&digest).text);
}

static Outage recall_outage(void)
{
    const char *memo = memo_get(outage_name(), "at");
    char *kind = NULL;
    long age = memo ? time(NULL) - strtol(memo, &kind, 10) : -1;
    if (age < 0 || age > FORGET_SECONDS)
        return (Outage){0};
    return (Outage){true, strcmp(kind, " " SILENT) == 0, age};
}

static void note_outage(bool is_silent)
{
    memo_set(outage_name(), "at", format("%ld %s", time(NULL), is_silent ? SILENT : "down"));
}

static size_t collect(const char *bytes, size_t size, size_t count, void *body)
{
    return blob_append(body, (Str){bytes, size * count}) ? size * count : 0;
}

static void perform(Connection *connection, struct curl_slist *headers, long silence_seconds)
{
    CURL *curl = connection->curl;
    connection->body->size = 0;
    connection->error[0] = '\0';
    connection->status = 0;
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, silence_seconds);
    connection->result = curl_easy_perform(curl);
    if (connection->result == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &connection->status);
}

const char *reply_header(const Connection *connection, const char *name)
{
    struct curl_header *header;
    return !connection->status ||
                   curl_easy_header(connection->curl, name, 0, CURLH_HEADER, -1, &header)
               ? NULL
               : header->value;
}

bool is_from_our_build(const Connection *connection)
{
    const char *build = reply_header(connection, BUILD_IDENTITY_HEADER);
    return build && strcmp(build, build_identity) == 0;
}

cJSON *parse_reply(const Connection *connection)
{
    return cJSON_ParseWithLength(connection->body->data, connection->body->size);
}

static void post(Connection *connection, Str body)
{
    size_t size = ZSTD_compressBound(body.size);
    char *packed = malloc(size);
    if (!packed ||
        ZSTD_isError(size = ZSTD_compress(packed, size, body.data, body.size, COMPRESSION_LEVEL)))
        die("out of memory");
    curl_easy_setopt(connection->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
    curl_easy_setopt(connection->curl, CURLOPT_POSTFIELDS, packed);
    perform(connection, connection->post_headers, COMPILE_SILENCE_SECONDS);
    free(packed);
}

/* What a restart or a busy moment causes. A time-out has already taken too long. */
static bool may_pass(const Connection *connection)
{
    switch (connection->result) {
    case CURLE_OK:
        if (connection->takes_refusal && is_from_our_build(connection))
            return false;
        return connection->status == 429 || connection->status == 502 || connection->status == 503;
    case CURLE_COULDNT_CONNECT:
    case CURLE_GOT_NOTHING:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_SSL_CONNECT_ERROR:
        return true;
    default:
        return false;
    }
}

/* A balancer with no server behind it answers for them. */
bool is_outage(const Connection *connection)
{
    return !connection->status || (connection->status >= 502 && connection->status <= 504 &&
                                   !reply_header(connection, BUILD_IDENTITY_HEADER));
}

/* Adds up to half, so that the compilers of one `make -j` do not all come back together. */
static void wait_to_retry(const Connection *connection, long delay_ms)
{
    curl_off_t asked = 0;
    curl_easy_getinfo(connection->curl, CURLINFO_RETRY_AFTER, &asked);
    if (asked > 0)
        delay_ms = 1000 * MIN(asked, LONGEST_RETRY_AFTER_SECONDS);
    usleep((useconds_t)(1000 * delay_ms) + arc4random_uniform((uint32_t)(500 * delay_ms)));
}

static void try_once(Connection *connection, Str body, long look_up_seconds)
{
    if (look_up_seconds) {
        curl_easy_setopt(connection->curl, CURLOPT_HTTPGET, 1L);
        perform(connection, connection->look_up_headers, look_up_seconds);
    }
    if (!look_up_seconds || (connection->status == 404 && is_from_our_build(connection)))
        post(connection, body);
}

/* A service that refuses at once costs nothing to try, so it is used again as soon as it is back.
 */
static void request(Connection *connection, Str body, bool looks_up)
{
    Outage outage = looks_up ? recall_outage() : (Outage){0};
    if (outage.is_silent && outage.age < REST_SECONDS) {
        connection->status = 0;
        connection->result = CURLE_OPERATION_TIMEDOUT;
        snprintf(connection->error, sizeof connection->error, "it did not answer %ld s ago",
                 outage.age);
        return;
    }
    long silence = !looks_up         ? 0
                   : outage.is_known ? SHORT_SILENCE_SECONDS
                                     : LOOK_UP_SILENCE_SECONDS;
    uint64_t start;
    for (size_t i = 0;; wait_to_retry(connection, retry_delays_ms[i++])) {
        start = milliseconds_now();
        try_once(connection, body, silence);
        if (i == COUNT_OF(retry_delays_ms) || !may_pass(connection) ||
            (outage.is_known && is_outage(connection)))
            break;
    }
    if (is_outage(connection))
        note_outage(milliseconds_now() - start >= CONNECT_TIMEOUT_MS / 2);
    else if (outage.is_known)
        unlink(memo_path(outage_name()));
}

static void add_header(struct curl_slist **headers, const char *line)
{
    *headers = curl_slist_append(*headers, line);
    if (!*headers)
        die("out of memory");
}

/* A token read from a file often keeps its line end, which must not reach the header. */
static void set_token(CURL *curl, const char *token)
{
    static const char blanks[] = " \t\r\n";
    token = str_after_byte_order_mark(str_from(token)).data;
    token += strspn(token, blanks);
    size_t size = strcspn(token, blanks);
    if (token[size + strspn(token + size, blanks)])
        _exit(give_up("ACCKILN_TOKEN must be one word"));
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, format("%.*s", (int)size, token));
}

static void open_connection(Connection *connection)
{
    CURL *curl = connection->curl = curl_easy_init();
    if (!curl || !(connection->body = blob_new(CURL_MAX_WRITE_SIZE)))
        _exit(give_up("libcurl does not start"));
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "acckiln-flang/" ACCKILN_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "zstd, gzip");
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, connection->error);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    /* Or libcurl would wait, past that limit, for the thread that resolves the name. */
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)CURL_MAX_READ_SIZE);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, connection->body);

    const char *token = variable("ACCKILN_TOKEN"), *authorities = variable("ACCKILN_CA_FILE");
    if (token)
        set_token(curl, token);
    if (authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);

    const char *accept = connection->wants_json ? "Accept: application/json" : "Accept: */*";
    add_header(&connection->look_up_headers, accept);
    add_header(&connection->post_headers, accept);
    add_header(&connection->post_headers, "Content-Type: text/plain");
    add_header(&connection->post_headers, "Content-Encoding: zstd");
}

/* A POST names the digest too, so that a load balancer sends it where the lookup went. */
static const char *request_url(const Connection *connection, Str subject)
{
    const char *base = variable("ACCKILN_URL");
    size_t size = strlen(base);
    while (size && base[size - 1] == '/')
        size--;
    Digest digest = digest_of(subject);
    const char *url =
        format("%.*s/v1/compile?sha256=%s", (int)size, base, digest_text(&digest).text);
    for (char **parameter = connection->parameters; *parameter; parameter++) {
        const char *equals = strchr(*parameter, '=');
        if (!equals)
            die("'%s' is not of the form NAME=VALUE", *parameter);
        char *value = curl_easy_escape(connection->curl, equals + 1, 0);
        if (!value)
            die("out of memory");
        url = format("%s&%.*s=%s", url, (int)(equals - *parameter), *parameter, value);
        curl_free(value);
    }
    return url;
}

void connection_ask(Connection *connection, Str subject)
{
    if (!connection->curl)
        open_connection(connection);
    curl_easy_setopt(connection->curl, CURLOPT_URL, request_url(connection, subject));
    request(connection, subject, true);
}

void connection_post(Connection *connection, Str body)
{
    request(connection, body, false);
}

void connection_close(Connection *connection)
{
    curl_easy_cleanup(connection->curl);
    curl_slist_free_all(connection->look_up_headers);
    curl_slist_free_all(connection->post_headers);
    blob_release(connection->body);
}

const char *reply_summary(const Connection *connection)
{
    cJSON *problem = parse_reply(connection);
    const char *detail = json_text_field(problem, "detail");
    const char *summary = format("HTTP status %ld%s%s%s", connection->status, *detail ? ": " : "",
                                 detail, connection->status == 401 ? "; check ACCKILN_TOKEN" : "");
    cJSON_Delete(problem);
    return summary;
}

const char *reply_fault(const Connection *connection)
{
    long status = connection->status;
    if (!status)
        return connection->error[0] ? connection->error : curl_easy_strerror(connection->result);
    /* Any other status may be a proxy's. */
    if (status != 200 && status != 400 && status != 404 && status != 422)
        return reply_summary(connection);
    const char *build = reply_header(connection, BUILD_IDENTITY_HEADER);
    if (!build)
        return format("HTTP status %ld: the reply is not from acckiln, or is from a build that "
                      "does not name itself",
                      status);
    if (!is_from_our_build(connection))
        return format("it runs another build of acckiln: %.12s, not %.12s", build, build_identity);
    return status == 200 && !reply_header(connection, "X-Cache") ? "the reply holds no result"
                                                                 : NULL;
}

/* The URL is not quoted, since it may hold a password. */
int give_up(const char *reason)
{
    fprintf(stderr,
            "acckiln-flang: warning: cannot use the service at ACCKILN_URL (%s); "
            "compiling locally\n",
            reason);
    return EX_UNAVAILABLE;
}
