#include "client/flang/remote/connection.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>
#include <zstd.h>

#include "client/flang/memo.h"
#include "client/flang/remote/relay.h"
#include "core/base/build_identity.h"
#include "storage/digest.h"
#include "toolchain/json_fields.h"
#include "toolchain/process.h"

#define SILENT "silent" /* the kind of outage that keeps a client waiting */

enum {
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

/* A token read from a file often keeps its line end, which must not reach the header. */
static Str read_token(const char *token)
{
    static const char blanks[] = " \t\r\n";
    token = str_after_byte_order_mark(str_from(token)).data;
    token += strspn(token, blanks);
    size_t size = strcspn(token, blanks);
    if (token[size + strspn(token + size, blanks)])
        _exit(give_up("ACCKILN_TOKEN must be one word"));
    return (Str){token, size};
}

static void add_header(Blob **request, const char *name, const char *value)
{
    bundle_add_named(request, RELAY_HEADER, str_from(name), str_from(value));
}

static Blob *new_request(const Connection *connection, long silence_seconds)
{
    Blob *request = blob_new(1024);
    bundle_add(&request, RELAY_URL, str_from(connection->url));
    for (char **parameter = connection->parameters; *parameter; parameter++) {
        const char *equals = strchr(*parameter, '=');
        if (!equals)
            die("'%s' is not of the form NAME=VALUE", *parameter);
        bundle_add_named(&request, RELAY_PARAMETER, str_between(*parameter, equals),
                         str_from(equals + 1));
    }
    if (variable("ACCKILN_TOKEN"))
        bundle_add(&request, RELAY_TOKEN, read_token(variable("ACCKILN_TOKEN")));
    add_header(&request, "Accept", connection->wants_json ? "application/json" : "*/*");
    message_add_number(&request, RELAY_SILENCE, silence_seconds);
    return request;
}

/* Takes over the reply. */
static void set_reply(Connection *connection, Blob *reply)
{
    if (!reply)
        die("out of memory");
    blob_release(connection->reply);
    connection->reply = reply;
    connection->status = message_number(blob_str(reply), RELAY_STATUS);
    connection->body = bundle_find(blob_str(reply), RELAY_BODY);
}

/* Takes over the request. */
static void perform(Connection *connection, Blob *request)
{
    if (!request)
        die("out of memory");
    set_reply(connection, relay_exchange(blob_str(request)));
    blob_release(request);
}

const char *reply_header(const Connection *connection, const char *name)
{
    FOR_EACH_RECORD (header, blob_str(connection->reply), RELAY_HEADER)
        if (header.name.size == strlen(name) &&
            strncasecmp(header.name.data, name, header.name.size) == 0)
            return format("%.*s", STR_ARGS(header.value));
    return NULL;
}

bool is_from_our_build(const Connection *connection)
{
    const char *build = reply_header(connection, BUILD_IDENTITY_HEADER);
    return build && strcmp(build, build_identity) == 0;
}

cJSON *parse_reply(const Connection *connection)
{
    return cJSON_ParseWithLength(connection->body.data, connection->body.size);
}

static void post(Connection *connection, Str body)
{
    size_t size = ZSTD_compressBound(body.size);
    char *packed = malloc(size);
    if (!packed ||
        ZSTD_isError(size = ZSTD_compress(packed, size, body.data, body.size, COMPRESSION_LEVEL)))
        die("out of memory");
    Blob *request = new_request(connection, COMPILE_SILENCE_SECONDS);
    add_header(&request, "Content-Type", "text/plain");
    add_header(&request, "Content-Encoding", "zstd");
    bundle_add(&request, RELAY_BODY, (Str){packed, size});
    free(packed);
    perform(connection, request);
}

/* What a restart or a busy moment causes. */
static bool may_pass(const Connection *connection)
{
    if (!connection->status)
        return message_number(blob_str(connection->reply), RELAY_MAY_PASS);
    if (connection->takes_refusal && is_from_our_build(connection))
        return false;
    return connection->status == 429 || connection->status == 502 || connection->status == 503;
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
    long asked = message_number(blob_str(connection->reply), RELAY_RETRY_AFTER);
    if (asked > 0)
        delay_ms = 1000 * MIN(asked, LONGEST_RETRY_AFTER_SECONDS);
    usleep((useconds_t)(1000 * delay_ms) + arc4random_uniform((uint32_t)(500 * delay_ms)));
}

static void try_once(Connection *connection, Str body, long look_up_seconds)
{
    if (look_up_seconds)
        perform(connection, new_request(connection, look_up_seconds));
    if (!look_up_seconds || (connection->status == 404 && is_from_our_build(connection)))
        post(connection, body);
}

/* A service that refuses at once costs nothing to try, so it is used again as soon as it is back.
 */
static void request(Connection *connection, Str body, bool looks_up)
{
    Outage outage = looks_up ? recall_outage() : (Outage){0};
    if (outage.is_silent && outage.age < REST_SECONDS) {
        set_reply(connection, relay_error(format("it did not answer %ld s ago", outage.age)));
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

/* A POST names the digest too, so that a load balancer sends it where the lookup went. */
void connection_ask(Connection *connection, Str subject)
{
    const char *base = variable("ACCKILN_URL");
    size_t size = strlen(base);
    while (size && base[size - 1] == '/')
        size--;
    Digest digest = digest_of(subject);
    connection->url =
        format("%.*s/v1/compile?sha256=%s", (int)size, base, digest_text(&digest).text);
    request(connection, subject, true);
}

void connection_post(Connection *connection, Str body)
{
    request(connection, body, false);
}

void connection_close(Connection *connection)
{
    blob_release(connection->reply);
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
        return format("%.*s", STR_ARGS(bundle_find(blob_str(connection->reply), RELAY_ERROR)));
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
