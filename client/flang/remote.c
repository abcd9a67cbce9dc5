/* acckiln-remote PIPELINE: has the service at ACCKILN_URL run a pipeline over the IR in the
 * standard input, and writes the result to the standard output. Both are files. The status is 0,
 * 1 if the IR does not compile, or EX_UNAVAILABLE if the caller should compile locally.
 *
 * This is a program of its own because libcurl takes 5 ms to load, which compilations without the
 * service should not pay. */
#include <cjson/cJSON.h>
#include <curl/curl.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "client/flang/support.h"

enum {
    CONNECT_TIMEOUT_MS = 2000,
    SILENCE_TIMEOUT_SECONDS = 30,
    /* A smaller upload costs less than the round trip that might save it. */
    LOOK_UP_FROM_BYTES = 128 << 10,
};

static const useconds_t retry_delays[] = {100000, 300000};

typedef struct Client {
    CURL *curl;
    CURLcode result; /* of the last request, as is `status` */
    long status;
    char error[CURL_ERROR_SIZE];
} Client;

static const char *request_url(Client *client, const char *base, const char *pipeline, Str ir)
{
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char hex[BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE) + 1] = "";
    sha256_init(&hash);
    sha256_update(&hash, ir.size, (const uint8_t *)ir.data);
    sha256_digest(&hash, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);

    size_t size = strlen(base);
    while (size && base[size - 1] == '/')
        size--;
    char *escaped = curl_easy_escape(client->curl, pipeline, 0);
    if (!escaped)
        die("out of memory");
    const char *url = format("%.*s/v1/compile?pipeline=%s&generic=true&debuginfo=true&sha256=%s",
                             (int)size, base, escaped, hex);
    curl_free(escaped);
    return url;
}

/* Leaves the reply's body, and nothing else, in the standard output. */
static void perform(Client *client)
{
    rewind(stdout);
    if (ftruncate(STDOUT_FILENO, 0) != 0)
        die("the standard output is not a file");
    client->error[0] = '\0';
    client->status = 0;
    client->result = curl_easy_perform(client->curl);
    if (fflush(stdout) != 0 && client->result == CURLE_OK)
        client->result = CURLE_WRITE_ERROR;
    if (client->result == CURLE_OK)
        curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &client->status);
}

static void request(Client *client, Str ir)
{
    if (ir.size >= LOOK_UP_FROM_BYTES) {
        curl_easy_setopt(client->curl, CURLOPT_HTTPGET, 1L);
        perform(client);
        if (client->status != 404)
            return;
    }
    curl_easy_setopt(client->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)ir.size);
    curl_easy_setopt(client->curl, CURLOPT_POSTFIELDS, ir.data);
    perform(client);
}

/* What a restart or a busy moment causes. A time-out has already taken too long. */
static bool may_pass(const Client *client)
{
    switch (client->result) {
    case CURLE_OK:
        return client->status == 429 || client->status == 502 || client->status == 503;
    case CURLE_COULDNT_CONNECT:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
        return true;
    default:
        return false;
    }
}

static const char *string_field(const cJSON *object, const char *name, const char *otherwise)
{
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return value ? value : otherwise;
}

static int number_field(const cJSON *object, const char *name)
{
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, name);
    return value ? value->valueint : 0;
}

/* Returns whether there were any. */
static bool print_diagnostics(const cJSON *problem)
{
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(problem, "diagnostics");
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        fprintf(stderr, "%s:%d:%d: %s: %s\n", string_field(item, "file", ""),
                number_field(item, "line"), number_field(item, "column"),
                string_field(item, "severity", "error"), string_field(item, "message", ""));
    return list && list->child;
}

/* The URL is not quoted, since it may hold a password. */
static int give_up(const char *reason)
{
    fprintf(stderr,
            "acckiln-flang: warning: cannot use the service at ACCKILN_URL (%s); "
            "compiling locally\n",
            reason);
    return EX_UNAVAILABLE;
}

static int conclude(Client *client)
{
    if (client->result != CURLE_OK)
        return give_up(client->error[0] ? client->error : curl_easy_strerror(client->result));
    if (client->status == 200) {
        struct curl_header *header;
        if (curl_easy_header(client->curl, "X-Cache", 0, CURLH_HEADER, -1, &header) != CURLHE_OK)
            return give_up("the reply is not from acckiln");
        return EXIT_SUCCESS;
    }
    Str body;
    map_file(STDOUT_FILENO, &body);
    cJSON *problem = cJSON_ParseWithLength(body.data, body.size);
    const char *detail = string_field(problem, "detail", NULL);
    int status = EXIT_FAILURE;
    if (client->status != 422 || !print_diagnostics(problem))
        status = give_up(format("HTTP status %ld%s%s", client->status, detail ? ": " : "",
                                detail ? detail : ""));
    cJSON_Delete(problem);
    unmap_file(body);
    return status;
}

static void configure(Client *client, const char *url)
{
    CURL *curl = client->curl;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "acckiln-flang/" ACCKILN_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, client->error);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)SILENCE_TIMEOUT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)CURL_MAX_READ_SIZE);
}

int main(int argc, char **argv)
{
    const char *base = getenv("ACCKILN_URL");
    Str ir;
    if (argc != 2 || !base || !map_file(STDIN_FILENO, &ir))
        die("usage: ACCKILN_URL=URL acckiln-remote PIPELINE <FILE 1<>FILE");
    Client client = {.curl = curl_easy_init()};
    if (!client.curl)
        return give_up("libcurl does not start");
    configure(&client, request_url(&client, base, argv[1], ir));

    request(&client, ir);
    for (size_t i = 0; i < COUNT_OF(retry_delays) && may_pass(&client); i++) {
        usleep(retry_delays[i]);
        request(&client, ir);
    }
    int status = conclude(&client);
    curl_easy_cleanup(client.curl);
    return status;
}
