/* soak_test [SECONDS]: a thousand connections send hits, misses and bad input. Every answer must be
 * the right one or a clean 503, and the server's memory and descriptors must stay flat. */
#include <curl/curl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <zstd.h>

#include "service/clock.h"
#include "storage/digest.h"
#include "tests/service/client.h"

enum {
    CONNECTIONS = 1000,
    POPULAR_MODULES = 50,
    MAX_BODY = 512 << 10,
    HEAVY_FUNCTIONS = 5000, /* enough for the server's pool */
    PERIODS = 10,
    SLACK_KIB = 16 << 10,
    /* A shorter run ends while the server's buffers are still filling. */
    SECONDS_TO_SETTLE = 60,
};

typedef enum Kind {
    KIND_HIT,
    KIND_DIGEST,
    KIND_JSON,
    KIND_COMPRESSED,
    KIND_MISS,
    KIND_SHARED_MISS,
    KIND_ASYNC,
    KIND_BAD_IR,
    KIND_BAD_QUERY,
    KIND_BOMB,
    KIND_COUNT,
} Kind;

typedef struct Client {
    CURL *curl;
    CURLSH *pool; /* of its one connection: in a common pool, clients would take turns on fewer */
    struct curl_slist *headers;
    Kind kind;
    Blob *ir;   /* printed as the server prints it, so it is also the right answer */
    Blob *body; /* what is sent */
    Blob *reply;
} Client;

typedef struct Soak {
    Server server;
    CURLM *multi;
    unsigned short random[3];
    long serial;
    long answers[KIND_COUNT], refusals;
    Client clients[CONNECTIONS];
} Soak;

static long seconds = 3;

static long pick(Soak *soak, long count)
{
    return nrand48(soak->random) % count;
}

static Blob *printed_module(long number, long functions)
{
    Blob *text = blob_copy(STR("module {\n"));
    char line[128];
    for (long i = 0; i < functions; i++) {
        snprintf(line, sizeof line,
                 "  func.func private @module_%ld_function_%ld(i32, f64) -> i32\n", number, i);
        blob_append(text, str_from(line));
    }
    blob_append(text, STR("}\n\n"));
    return text;
}

static Blob *choose_module(Soak *soak, Kind kind)
{
    long number = kind == KIND_MISS || kind == KIND_ASYNC ? POPULAR_MODULES + 2 * soak->serial
                  : kind == KIND_SHARED_MISS ? POPULAR_MODULES + 1 + 2 * (soak->serial / 200)
                                             : pick(soak, POPULAR_MODULES);
    bool is_heavy = number == 0 && pick(soak, 10) == 0;
    return printed_module(number, is_heavy ? HEAVY_FUNCTIONS : 1 + number % 100);
}

static Blob *compressed(Str text)
{
    Blob *frame = blob_new(ZSTD_compressBound(text.size));
    frame->size = ZSTD_compress(frame->data, frame->capacity, text.data, text.size, 1);
    return frame;
}

static Blob *as_json(const Blob *ir)
{
    char *text = strndup(ir->data, ir->size);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "ir", text);
    Blob *json = blob_adopt(cJSON_PrintUnformatted(object));
    cJSON_Delete(object);
    free(text);
    return json;
}

static Blob *body_for(const Client *client)
{
    static const char too_much[MAX_BODY + 1];
    switch (client->kind) {
    case KIND_JSON:
        return as_json(client->ir);
    case KIND_COMPRESSED:
        return compressed(blob_str(client->ir));
    case KIND_BAD_IR:
        return blob_copy(STR("module {\n  no.such_op\n"));
    case KIND_BOMB:
        return compressed((Str){too_much, sizeof too_much});
    default:
        return blob_retain(client->ir);
    }
}

static void release(Client *client)
{
    curl_slist_free_all(client->headers);
    blob_release(client->ir);
    blob_release(client->body);
    blob_release(client->reply);
}

static size_t collect(const char *bytes, size_t size, size_t count, void *blob)
{
    return blob_append(blob, (Str){bytes, size * count}) ? size * count : 0;
}

static void send_next(Soak *soak, Client *client)
{
    static const char *const headers[KIND_COUNT] = {
        [KIND_JSON] = "Content-Type: application/json",
        [KIND_COMPRESSED] = "Content-Encoding: zstd",
        [KIND_BOMB] = "Content-Encoding: zstd",
        [KIND_ASYNC] = "Prefer: respond-async",
    };
    static const char *const codings[] = {NULL, NULL, "zstd", "gzip"};
    release(client);
    soak->serial++;
    Kind kind = client->kind = (Kind)pick(soak, KIND_COUNT);
    client->ir = choose_module(soak, kind);
    client->body = body_for(client);
    client->reply = blob_new(0);
    client->headers = headers[kind] ? curl_slist_append(NULL, headers[kind]) : NULL;

    char url[256];
    Digest digest = digest_of(blob_str(client->ir));
    snprintf(url, sizeof url, "%s/v1/compile?%s%s", soak->server.url,
             kind == KIND_DIGEST      ? "sha256="
             : kind == KIND_BAD_QUERY ? "pipeline=no-such-pass"
                                      : "",
             kind == KIND_DIGEST ? digest_text(&digest).text : "");
    CURL *curl = client->curl;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, client->headers);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)client->body->size);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, client->body->data);
    curl_easy_setopt(curl, CURLOPT_HTTPGET, (long)(kind == KIND_DIGEST));
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, codings[pick(soak, COUNT_OF(codings))]);
    curl_easy_setopt(curl, CURLOPT_FORBID_REUSE, (long)(pick(soak, 50) == 0));
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, client->reply);
    curl_multi_add_handle(soak->multi, curl);
}

static bool json_holds_module(const Client *client)
{
    cJSON *reply = cJSON_ParseWithLength(client->reply->data, client->reply->size);
    const char *output = cJSON_GetStringValue(cJSON_GetObjectItem(reply, "output"));
    bool holds = output && str_is(blob_str(client->ir), output);
    cJSON_Delete(reply);
    return holds;
}

static bool is_right(const Client *client, long status)
{
    Str reply = blob_str(client->reply);
    switch (client->kind) {
    case KIND_JSON:
        return status == 200 && json_holds_module(client);
    case KIND_ASYNC:
        return status == 202 && str_contains(reply, STR("/v1/results/"));
    case KIND_BAD_IR:
        return status == 422 && str_contains(reply, STR("input.mlir:2:3: "));
    case KIND_BAD_QUERY:
        return status == 400 && str_contains(reply, STR("no-such-pass"));
    case KIND_BOMB:
        return status == 413 && str_contains(reply, STR("--max-body"));
    default:
        return status == 200 ? str_equal(reply, blob_str(client->ir))
                             : status == 404 && client->kind == KIND_DIGEST;
    }
}

static void judge(Soak *soak, const Client *client, CURLcode result)
{
    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(client->curl, CURLINFO_RETRY_AFTER, &retry_after);
    if (result == CURLE_OK && is_right(client, status))
        soak->answers[client->kind]++;
    else if (result == CURLE_OK && status == 503 && retry_after &&
             str_contains(blob_str(client->reply), STR("(--queue)")))
        soak->refusals++;
    else
        test_fail(__FILE__, __LINE__, "kind %d got status %ld (%s): %.*s\n%s", client->kind, status,
                  curl_easy_strerror(result), (int)MIN(client->reply->size, 500),
                  client->reply->data, server_log());
}

/* Each client that is answered before the deadline asks again. A deadline of 0 waits for all. */
static void run_until(Soak *soak, Milliseconds deadline)
{
    int running, left;
    do {
        curl_multi_poll(soak->multi, NULL, 0, 10, NULL);
        curl_multi_perform(soak->multi, &running);
        for (CURLMsg *message; (message = curl_multi_info_read(soak->multi, &left));) {
            Client *client;
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, (char **)&client);
            judge(soak, client, message->data.result);
            curl_multi_remove_handle(soak->multi, client->curl);
            if (deadline)
                send_next(soak, client);
        }
    } while (deadline ? clock_now() < deadline : running > 0);
}

static void connect_clients(Soak *soak)
{
    struct rlimit limit;
    CHECK_EQUAL(getrlimit(RLIMIT_NOFILE, &limit), 0);
    limit.rlim_cur = limit.rlim_max;
    CHECK_EQUAL(setrlimit(RLIMIT_NOFILE, &limit), 0);
    soak->multi = curl_multi_init();
    for (Client *client = soak->clients; client < soak->clients + CONNECTIONS; client++) {
        client->curl = curl_easy_init();
        client->pool = curl_share_init();
        curl_share_setopt(client->pool, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
        curl_easy_setopt(client->curl, CURLOPT_SHARE, client->pool);
        curl_easy_setopt(client->curl, CURLOPT_PRIVATE, client);
        curl_easy_setopt(client->curl, CURLOPT_PROXY, "");
        curl_easy_setopt(client->curl, CURLOPT_NOSIGNAL, 1L);
        curl_easy_setopt(client->curl, CURLOPT_WRITEFUNCTION, collect);
        send_next(soak, client);
    }
}

static void disconnect_clients(Soak *soak)
{
    for (Client *client = soak->clients; client < soak->clients + CONNECTIONS; client++) {
        curl_easy_cleanup(client->curl);
        curl_share_cleanup(client->pool);
        release(client);
    }
    curl_multi_cleanup(soak->multi);
}

static long descriptor_count(Server server)
{
    glob_t found;
    CHECK_EQUAL(glob(text_of("/proc/%d/fd/*", server.process), GLOB_NOSORT, NULL, &found), 0);
    long count = (long)found.gl_pathc;
    globfree(&found);
    return count;
}

static void a_thousand_connections_get_right_answers(void)
{
    Soak *soak = test_alloc(sizeof *soak);
    Server server = soak->server =
        server_start(WORDS("--workers=2", "--queue=256", "--cache-size=8M", "--cache-memory=4M",
                           text_of("--max-body=%d", MAX_BODY), "--request-log=/dev/null"));
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    long descriptors = descriptor_count(server), memory[PERIODS];

    connect_clients(soak);
    for (int period = 0; period < PERIODS; period++) {
        run_until(soak, clock_now() + (Milliseconds)seconds * 1000 / PERIODS);
        memory[period] = status_number(server.process, "\nVmRSS:");
        fprintf(stderr, "%ld requests, %ld refused; the server has %ld MiB and %ld descriptors\n",
                soak->serial, soak->refusals, memory[period] >> 10, descriptor_count(server));
    }
    run_until(soak, 0);
    CHECK(metric(server, "http_connections") > CONNECTIONS * 9 / 10); /* a few have just hung up */
    disconnect_clients(soak);

    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        CHECK(soak->answers[kind] > 0);
    if (seconds >= SECONDS_TO_SETTLE)
        CHECK(memory[PERIODS - 1] <= memory[PERIODS / 3] + SLACK_KIB);
    WAIT_UNTIL(metric(server, "http_upload_bytes") + metric(server, "http_reply_bytes") == 0);
    WAIT_UNTIL(descriptor_count(server) <= descriptors);
    CHECK_EQUAL(metric(server, "worker_deaths_total"), 0);
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {TEST(a_thousand_connections_get_right_answers)};
    if (argc > 1)
        seconds = strtol(argv[1], NULL, 10);
    return run_tests(tests, COUNT_OF(tests), 1, argv);
}
