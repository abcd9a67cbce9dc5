#include "service/builders/remote.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/routes.h"
#include "core/base/build_identity.h"
#include "service/log.h"

enum {
    MAX_REPLY = 1 << 30,
    MAX_URL = 1024,
    MAX_QUERY = 96 + BUILD_MAX_TARGETS * TOOLCHAIN_MAX_NAME,
    CHECK_INTERVAL = 100, /* between looks at whether the node has fallen silent */
    MISSED_BEATS = 3000,  /* the time for three */
    REPLY_TIME = 200,     /* the node gives up this much earlier, so that it can say why */
};

typedef struct Transfer {
    char target[MAX_QUERY]; /* path and query */
    Str upload;             /* makes it a POST */
    Milliseconds timeout;
    int cancel;
    const atomic_uint *silences; /* may be NULL */

    long http_status;
    Blob *body;
    bool has_identity;
} Transfer;

bool remote_prepare(void)
{
    CURLcode code = curl_global_init(CURL_GLOBAL_DEFAULT);
    return code == CURLE_OK || LOG_FAILURE("cannot start libcurl: %s", curl_easy_strerror(code));
}

/* A URL appears in logs and metrics, so it may hold no password. */
bool remote_check_url(const char *url)
{
    CURLU *parsed = curl_url();
    bool is_sound = (str_starts_with(str_from(url), STR("http://")) ||
                     str_starts_with(str_from(url), STR("https://"))) &&
                    strlen(url) < MAX_URL && !strpbrk(url, "?#@") && parsed &&
                    curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
    curl_url_cleanup(parsed);
    return is_sound ||
           LOG_FAILURE("a GPU node is named as http://HOST:PORT or https://HOST:PORT, not as '%s'",
                       strchr(url, '@') ? "USER@HOST" : url);
}

static size_t collect(const char *bytes, size_t size, size_t count, void *user)
{
    Blob *body = user;
    size *= count;
    return size <= MAX_REPLY - body->size && blob_append(body, (Str){bytes, size}) ? size : 0;
}

/* The token goes to the node alone: through no proxy, and after no redirect. */
static bool configure(CURL *curl, const Remote *remote, const Transfer *transfer,
                      struct curl_slist *headers)
{
    int length = (int)strlen(remote->url);
    char url[MAX_URL + MAX_QUERY];
    snprintf(url, sizeof url, "%.*s%s", length - (remote->url[length - 1] == '/'), remote->url,
             transfer->target);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)transfer->timeout);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer->body);
    if (transfer->upload.data) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)transfer->upload.size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, transfer->upload.data);
    }
    const char *token = remote->options->token, *authority = remote->options->ca_file;
    return !curl_easy_setopt(curl, CURLOPT_URL, url) &&
           !curl_easy_setopt(curl, CURLOPT_PROXY, "") &&
           (!token || (!curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER) &&
                       !curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token))) &&
           (!authority || (!curl_easy_setopt(curl, CURLOPT_CAINFO, authority) &&
                           !curl_easy_setopt(curl, CURLOPT_CAPATH, NULL)));
}

static Contact lose(BuildResult *result, Contact contact, const char *reason)
{
    build_fail(result, contact == CONTACT_CANCELLED ? BUILD_CANCELLED : BUILD_UNAVAILABLE, "%s",
               reason);
    return contact;
}

/* The last sign of life on a build's own connection. A check may reach another member of a pool. */
typedef struct Pulse {
    curl_off_t bytes;
    Milliseconds time;
    unsigned silences; /* until then */
} Pulse;

/* A proxy may drop the heartbeats, so until one has come only a check can tell. */
static bool has_stopped(Pulse *pulse, CURL *curl, unsigned silences, Milliseconds patience)
{
    long headers = 0;
    curl_off_t sent = 0, received = 0;
    curl_easy_getinfo(curl, CURLINFO_HEADER_SIZE, &headers);
    curl_easy_getinfo(curl, CURLINFO_SIZE_UPLOAD_T, &sent);
    curl_easy_getinfo(curl, CURLINFO_SIZE_DOWNLOAD_T, &received);
    Milliseconds now = clock_now();
    if (!pulse->time || headers + sent + received != pulse->bytes)
        *pulse = (Pulse){headers + sent + received, now, silences};
    /* The first interim reply may be the one that invites the upload. */
    bool has_beaten = headers > 2 * (long)strlen("HTTP/1.1 100 Continue\r\n");
    return now - pulse->time >= MISSED_BEATS &&
           (silences != pulse->silences || (has_beaten && now - pulse->time >= patience));
}

static Contact await_reply(const Remote *remote, CURLM *connections, CURL *curl,
                           const Transfer *transfer, BuildResult *result)
{
    Pulse pulse = {0};
    struct curl_waitfd cancel = {transfer->cancel, CURL_WAIT_POLLIN, 0};
    int count;
    CURLMcode trouble;
    while (
        !(trouble = curl_multi_perform(connections, &count)) && count &&
        !(trouble = curl_multi_poll(connections, &cancel, cancel.fd >= 0, CHECK_INTERVAL, NULL))) {
        /* libcurl would not report a descriptor that has only hung up. */
        if (poll(&(struct pollfd){transfer->cancel, POLLIN, 0}, 1, 0) > 0)
            return lose(result, CONTACT_CANCELLED, "the build was cancelled");
        if (transfer->silences &&
            has_stopped(&pulse, curl, *transfer->silences, remote->options->patience))
            return lose(result, CONTACT_SILENT, "the node stopped answering");
    }
    const CURLMsg *end = curl_multi_info_read(connections, &count);
    if (!end)
        return lose(result, CONTACT_LOST, curl_multi_strerror(trouble));
    if (end->data.result == CURLE_OPERATION_TIMEDOUT)
        return lose(result, CONTACT_SILENT, "the node did not answer in time");
    return end->data.result ? lose(result, CONTACT_LOST, curl_easy_strerror(end->data.result))
                            : CONTACT_ANSWERED;
}

static void read_headers(CURL *curl, Transfer *transfer, BuildResult *result)
{
    struct curl_header *header;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &transfer->http_status);
    transfer->has_identity =
        curl_easy_header(curl, WIRE_IDENTITY_HEADER, 0, CURLH_HEADER, -1, &header) == CURLHE_OK &&
        digest_parse(str_from(header->value), &result->identity);
}

/* Another build links another device library into its images. Other statuses are taken as they
 * are, since a proxy may have sent them. */
static bool is_verdict_of_another_build(CURL *curl, const Transfer *transfer)
{
    struct curl_header *header;
    return (transfer->http_status == HTTP_OK || transfer->http_status == HTTP_UNPROCESSABLE) &&
           (curl_easy_header(curl, BUILD_IDENTITY_HEADER, 0, CURLH_HEADER, -1, &header) ||
            strcmp(header->value, build_identity) != 0);
}

/* Fails the result unless a 200 comes. Release the transfer's body either way. */
static Contact perform(const Remote *remote, Transfer *transfer, BuildResult *result)
{
    *result = (BuildResult){0};
    CURLM *connections = curl_multi_init();
    CURL *curl = curl_easy_init();
    struct curl_slist heartbeat = {(char *)"Prefer: " PREFER_HEARTBEAT, NULL};
    struct curl_slist headers = {(char *)"Content-Type: text/plain", &heartbeat};
    transfer->body = blob_new(0);
    Contact contact;
    if (connections && curl && transfer->body && configure(curl, remote, transfer, &headers) &&
        curl_multi_add_handle(connections, curl) == CURLM_OK) {
        contact = await_reply(remote, connections, curl, transfer, result);
        read_headers(curl, transfer, result);
        curl_multi_remove_handle(connections, curl);
        if (contact == CONTACT_ANSWERED && is_verdict_of_another_build(curl, transfer))
            contact =
                lose(result, CONTACT_LOST,
                     "the answer is from another build of acckiln, or from some other program");
        else if (contact == CONTACT_ANSWERED && transfer->http_status != HTTP_OK)
            wire_read_failure(transfer->http_status, blob_str(transfer->body), result);
    } else {
        contact = lose(result, CONTACT_LOST, "cannot set up a request");
    }
    curl_easy_cleanup(curl);
    curl_multi_cleanup(connections);
    return contact;
}

static Contact refuse_answer(BuildResult *result)
{
    return lose(result, CONTACT_LOST,
                "the answer is damaged, or is not from this version of `acckiln gpu-node`");
}

Contact remote_get_status(const Remote *remote, Milliseconds timeout, int cancel,
                          NodeStatus *status, BuildResult *result)
{
    Transfer transfer = {.target = WIRE_STATUS_PATH, .timeout = timeout, .cancel = cancel};
    Contact contact = perform(remote, &transfer, result);
    if (result->status == BUILD_OK && !wire_read_status(blob_str(transfer.body), status))
        contact = refuse_answer(result);
    blob_release(transfer.body);
    return contact;
}

/* The targets have been checked, so they are short and need no escapes. */
static void write_target(char target[static MAX_QUERY], const BuildRequest *request)
{
    char *end = stpcpy(target, WIRE_BUILD_PATH "?targets=");
    for (size_t i = 0; i < request->target_count; i++)
        end += sprintf(end, "%s%.*s", i ? "," : "", STR_ARGS(request->targets[i]));
    end += sprintf(end, "&client=%u", request->client);
    if (request->timeout)
        sprintf(end, "&timeout_ms=%" PRIu64,
                request->timeout - (request->timeout > 2 * REPLY_TIME ? REPLY_TIME : 0));
}

Contact remote_build(const Remote *remote, const BuildRequest *request, const atomic_uint *silences,
                     NodeStatus *status, BuildResult *result)
{
    Transfer transfer = {
        .upload = request->kernels.size ? request->kernels : STR(""),
        .timeout = request->timeout,
        .cancel = request->cancel,
        .silences = silences,
    };
    write_target(transfer.target, request);
    Contact contact = perform(remote, &transfer, result);
    bool may_be_cached = result->status == BUILD_OK || result->status == BUILD_REJECTED;
    if ((may_be_cached && !transfer.has_identity) ||
        (result->status == BUILD_OK &&
         !wire_read_images(blob_str(transfer.body), request, result, status)))
        contact = refuse_answer(result);
    blob_release(transfer.body);
    return contact;
}
