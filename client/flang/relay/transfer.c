#include "client/flang/relay/transfer.h"

#include <curl/curl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "client/flang/relay/message.h"

enum {
    READ_SIZE = 256 << 10,
    MAX_IDLE_SECONDS = 15, /* firewalls drop idle connections, and tell neither end */
};

/* A handle of libcurl, which holds a connection. */
typedef struct Handle {
    CURL *curl;
    char error[CURL_ERROR_SIZE];
    struct Handle *next;

    /* Of the transfer that it is making. */
    int client;
    time_t last_beat;
    Blob *body;
} Handle;

static const char *trusted_file;
static Handle *idle_handles;
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;

bool transfers_start(const char *authorities)
{
    trusted_file = authorities;
    return curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

void transfers_end(void)
{
    for (Handle *handle; (handle = idle_handles); free(handle)) {
        idle_handles = handle->next;
        curl_easy_cleanup(handle->curl);
    }
}

static size_t collect(const char *bytes, size_t size, size_t count, void *user)
{
    const Handle *handle = user;
    return blob_append(handle->body, (Str){bytes, size * count}) ? size * count : 0;
}

/* libcurl calls this at least once a second, and ends the transfer unless it returns 0. */
static int beat(void *user, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    Handle *handle = user;
    time_t last = handle->last_beat;
    return (handle->last_beat = time(NULL)) != last && !message_send(handle->client, STR(""));
}

static Handle *new_handle(void)
{
    Handle *handle = calloc(1, sizeof *handle);
    CURL *curl = handle ? curl_easy_init() : NULL;
    if (!curl) {
        free(handle);
        return NULL;
    }
    handle->curl = curl;
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "acckiln-flang/" ACCKILN_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "zstd, gzip");
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, handle->error);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    /* Or libcurl would wait, past that limit, for the thread that resolves the name. */
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXAGE_CONN, (long)MAX_IDLE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)READ_SIZE);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, handle);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, beat);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, handle);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (trusted_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, trusted_file);
    return handle;
}

static Handle *take_handle(void)
{
    pthread_mutex_lock(&idle_lock);
    Handle *handle = idle_handles;
    if (handle)
        idle_handles = handle->next;
    pthread_mutex_unlock(&idle_lock);
    return handle ? handle : new_handle();
}

static void give_back(Handle *handle)
{
    pthread_mutex_lock(&idle_lock);
    handle->next = idle_handles;
    idle_handles = handle;
    pthread_mutex_unlock(&idle_lock);
}

/* Unsets the option if the text has no data. */
static bool set_text(CURL *curl, CURLoption option, Str text)
{
    char *copy = text.data ? strndup(text.data, text.size) : NULL;
    bool is_set = (copy || !text.data) && curl_easy_setopt(curl, option, copy) == CURLE_OK;
    free(copy);
    return is_set;
}

static bool set_url(CURL *curl, Str request)
{
    Blob *url = blob_copy(bundle_find(request, RELAY_URL));
    bool is_whole = url;
    FOR_EACH_RECORD (parameter, request, RELAY_PARAMETER) {
        Str value = parameter.value.size ? parameter.value : STR(""); /* size 0 means a C string */
        char *escaped = curl_easy_escape(curl, value.data, (int)value.size);
        is_whole = is_whole && escaped && blob_append(url, STR("&")) &&
                   blob_append(url, parameter.name) && blob_append(url, STR("=")) &&
                   blob_append(url, str_from(escaped));
        curl_free(escaped);
    }
    is_whole = is_whole && set_text(curl, CURLOPT_URL, blob_str(url));
    blob_release(url);
    return is_whole;
}

static bool set_headers(CURL *curl, Str request, struct curl_slist **list)
{
    FOR_EACH_RECORD (header, request, RELAY_HEADER) {
        char *line;
        if (asprintf(&line, "%.*s: %.*s", STR_ARGS(header.name), STR_ARGS(header.value)) < 0)
            return false;
        struct curl_slist *longer = curl_slist_append(*list, line);
        free(line);
        if (!longer)
            return false;
        *list = longer;
    }
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, *list);
    return true;
}

/* Sets every option that differs between requests, so that none is left from another client. */
static bool set_request(CURL *curl, Str request, struct curl_slist **headers)
{
    Str body = bundle_find(request, RELAY_BODY), token = bundle_find(request, RELAY_TOKEN);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.data);
    if (!body.data)
        curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, message_number(request, RELAY_SILENCE));
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, token.data ? CURLAUTH_BEARER : CURLAUTH_BASIC);
    return set_text(curl, CURLOPT_XOAUTH2_BEARER, token) && set_url(curl, request) &&
           set_headers(curl, request, headers);
}

/* What a restart or a busy moment causes. A time-out has already taken too long. */
static bool may_pass(CURLcode result)
{
    switch (result) {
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

static Blob *error_reply(const Handle *handle, CURLcode result)
{
    /* That is no fault of the service, and a new relay may do better. */
    if (result == CURLE_OUT_OF_MEMORY)
        return NULL;
    Blob *reply = relay_error(*handle->error ? handle->error : curl_easy_strerror(result));
    message_add_number(&reply, RELAY_MAY_PASS, may_pass(result));
    return reply;
}

static Blob *service_reply(const Handle *handle)
{
    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(handle->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(handle->curl, CURLINFO_RETRY_AFTER, &retry_after);
    Blob *reply = blob_new(handle->body->size + 4096);
    message_add_number(&reply, RELAY_STATUS, status);
    message_add_number(&reply, RELAY_RETRY_AFTER, retry_after);
    for (struct curl_header *header = NULL;
         (header = curl_easy_nextheader(handle->curl, CURLH_HEADER, -1, header));)
        bundle_add_named(&reply, RELAY_HEADER, str_from(header->name), str_from(header->value));
    bundle_add(&reply, RELAY_BODY, blob_str(handle->body));
    return reply;
}

Blob *transfer(Str request, int client)
{
    Handle *handle = take_handle();
    if (!handle)
        return NULL;
    handle->client = client;
    handle->last_beat = time(NULL);
    handle->body = blob_new(CURL_MAX_WRITE_SIZE);
    struct curl_slist *headers = NULL;
    Blob *reply = NULL;
    if (handle->body && set_request(handle->curl, request, &headers)) {
        CURLcode result = curl_easy_perform(handle->curl);
        reply = result == CURLE_OK ? service_reply(handle) : error_reply(handle, result);
    }
    /* Closing a connection may call back, when the client's descriptor is another's. */
    handle->client = -1;
    curl_slist_free_all(headers);
    blob_release(handle->body);
    give_back(handle);
    return reply;
}
