/* acckiln-remote [--warnings|--remarks] NAME=VALUE...: has the service at ACCKILN_URL compile the
 * IR in the standard input with these query parameters, and writes the result to the standard
 * output. Both are files. The status is 0, 1 if the IR does not compile, or EX_UNAVAILABLE if the
 * caller should compile locally. Errors are always printed; each option adds a lower severity.
 *
 * The service's answer stands in for a local compilation, so it counts only if this machine would
 * have given the same one. The reply's headers tell, and that costs no request.
 *
 * This is a program of its own because libcurl takes 5 ms to load, which compilations without the
 * service should not pay. */
#include <cjson/cJSON.h>
#include <curl/curl.h>
#include <errno.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sysexits.h>
#include <unistd.h>
#include <zstd.h>

#include "api/tool_headers.h"
#include "client/flang/own_tools.h"
#include "client/flang/support.h"
#include "core/base/build_identity.h"

enum {
    CONNECT_TIMEOUT_MS = 2000,
    /* A server that has just answered the lookup is alive, and its job may queue and run long. */
    LOOK_UP_SILENCE_SECONDS = 30,
    COMPILE_SILENCE_SECONDS = 600,
    COMPRESSION_LEVEL = 1,
    LONGEST_RETRY_AFTER_SECONDS = 2,
};

static const long retry_delays_ms[] = {100, 300};

typedef struct Client {
    CURL *curl;
    bool wants_warnings; /* which come only in a JSON reply */
    bool wants_remarks;
    Str ir;
    bool names_gpu;
    char *upload; /* the IR compressed, once a lookup has missed */
    size_t upload_size;
    struct curl_slist *look_up_headers;
    struct curl_slist *post_headers;

    CURLcode result; /* of the last request, as are `status` and `error` */
    long status;
    char error[CURL_ERROR_SIZE];
} Client;

/* An empty variable counts as unset. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *digest_in_hex(Str bytes)
{
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    static char hex[BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE) + 1];
    sha256_init(&hash);
    sha256_update(&hash, bytes.size, (const uint8_t *)bytes.data);
    sha256_digest(&hash, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
    return hex;
}

/* The POST names the digest too, so that a load balancer sends it where the lookup went. */
static const char *request_url(const Client *client, const char *base, char **parameters)
{
    size_t size = strlen(base);
    while (size && base[size - 1] == '/')
        size--;
    const char *url =
        format("%.*s/v1/compile?sha256=%s", (int)size, base, digest_in_hex(client->ir));
    for (; *parameters; parameters++) {
        const char *equals = strchr(*parameters, '=');
        if (!equals)
            die("'%s' is not of the form NAME=VALUE", *parameters);
        char *value = curl_easy_escape(client->curl, equals + 1, 0);
        if (!value)
            die("out of memory");
        url = format("%s&%.*s=%s", url, (int)(equals - *parameters), *parameters, value);
        curl_free(value);
    }
    return url;
}

static void empty_output(void)
{
    rewind(stdout);
    if (ftruncate(STDOUT_FILENO, 0) != 0)
        die("the standard output is not a file");
}

/* Leaves the reply's body, and nothing else, in the standard output. */
static void perform(Client *client, struct curl_slist *headers, long silence_seconds)
{
    empty_output();
    curl_easy_setopt(client->curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(client->curl, CURLOPT_LOW_SPEED_TIME, silence_seconds);
    client->error[0] = '\0';
    client->status = 0;
    client->result = curl_easy_perform(client->curl);
    if (fflush(stdout) != 0 && client->result == CURLE_OK)
        client->result = CURLE_WRITE_ERROR;
    if (client->result == CURLE_OK)
        curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &client->status);
}

/* Of the last reply; NULL if it lacks the header. */
static const char *reply_header(const Client *client, const char *name)
{
    struct curl_header *header;
    return curl_easy_header(client->curl, name, 0, CURLH_HEADER, -1, &header) ? NULL
                                                                              : header->value;
}

static bool is_from_our_build(const Client *client)
{
    const char *build = reply_header(client, BUILD_IDENTITY_HEADER);
    return build && strcmp(build, build_identity) == 0;
}

static void compress_upload(Client *client)
{
    size_t room = ZSTD_compressBound(client->ir.size);
    client->upload = malloc(room);
    if (client->upload)
        client->upload_size = ZSTD_compress(client->upload, room, client->ir.data, client->ir.size,
                                            COMPRESSION_LEVEL);
    if (!client->upload || ZSTD_isError(client->upload_size))
        die("out of memory");
}

static void request(Client *client)
{
    curl_easy_setopt(client->curl, CURLOPT_HTTPGET, 1L);
    perform(client, client->look_up_headers, LOOK_UP_SILENCE_SECONDS);
    if (client->status != 404 || !is_from_our_build(client))
        return;
    if (!client->upload)
        compress_upload(client);
    curl_easy_setopt(client->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)client->upload_size);
    curl_easy_setopt(client->curl, CURLOPT_POSTFIELDS, client->upload);
    perform(client, client->post_headers, COMPILE_SILENCE_SECONDS);
}

/* What a restart or a busy moment causes. A time-out has already taken too long. */
static bool may_pass(const Client *client)
{
    switch (client->result) {
    case CURLE_OK:
        return client->status == 429 || client->status == 502 || client->status == 503;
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

/* Adds up to half, so that the compilers of one `make -j` do not all come back together. */
static void wait_to_retry(const Client *client, long delay_ms)
{
    curl_off_t asked = 0;
    curl_easy_getinfo(client->curl, CURLINFO_RETRY_AFTER, &asked);
    if (asked > 0)
        delay_ms = 1000 * MIN(asked, LONGEST_RETRY_AFTER_SECONDS);
    usleep((useconds_t)(1000 * delay_ms) + arc4random_uniform((uint32_t)(500 * delay_ms)));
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

/* Returns whether it printed any. */
static bool print_diagnostics(const Client *client, const cJSON *reply)
{
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(reply, "diagnostics");
    bool printed = false, is_wanted = true;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        const char *severity = string_field(item, "severity", "error");
        if (strcmp(severity, "note") != 0)
            is_wanted = client->wants_remarks || strcmp(severity, "remark") != 0;
        if (!is_wanted)
            continue;
        fprintf(stderr, "%s:%d:%d: %s: %s\n", string_field(item, "file", ""),
                number_field(item, "line"), number_field(item, "column"), severity,
                string_field(item, "message", ""));
        printed = true;
    }
    return printed;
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

/* Replaces a JSON reply in the standard output with the result that it holds. */
static int unwrap_result(const Client *client, const cJSON *reply)
{
    const char *output = string_field(reply, "output", NULL);
    if (!output)
        return give_up("the reply holds no result");
    empty_output();
    if (fputs(output, stdout) == EOF || fflush(stdout) != 0)
        return give_up(strerror(errno));
    print_diagnostics(client, reply);
    return EXIT_SUCCESS;
}

static int report_problem(const Client *client, const cJSON *problem)
{
    if (client->status == 422 && print_diagnostics(client, problem))
        return EXIT_FAILURE;
    const char *detail = string_field(problem, "detail", NULL);
    return give_up(format("HTTP status %ld%s%s%s", client->status, detail ? ": " : "",
                          detail ? detail : "",
                          client->status == 401 ? "; check ACCKILN_TOKEN" : ""));
}

/* These two return why the answer may differ from this machine's, or NULL. */

static const char *other_build(const Client *client)
{
    if (is_from_our_build(client))
        return NULL;
    const char *build = reply_header(client, BUILD_IDENTITY_HEADER);
    return build
               ? format("it runs another build of acckiln: %.12s, not %.12s", build, build_identity)
               : format("HTTP status %ld: the reply is not from acckiln, or is from a build that "
                        "does not name itself",
                        client->status);
}

/* A machine that cannot build the images has none of its own for them to differ from. */
static const char *other_tools(const Client *client)
{
    const char *flang = reply_header(client, FLANG_RELEASE_HEADER);
    const char *own_ptxas = flang && client->names_gpu ? own_ptxas_release() : NULL;
    if (!flang || (own_ptxas && !*own_ptxas))
        return NULL;
    const char *own_flang = own_flang_release(client->ir);
    if (strcmp(flang, own_flang) != 0)
        return format("it builds device code with flang %s, not %s", flang, own_flang);
    const char *ptxas = reply_header(client, PTXAS_RELEASE_HEADER);
    if (own_ptxas && (!ptxas || strcmp(ptxas, own_ptxas) != 0))
        return format(
            "it builds device code with ptxas %s, not %s; ACCKILN_PTXAS=none accepts that",
            ptxas ? ptxas : "unknown", own_ptxas);
    return NULL;
}

static int conclude(const Client *client)
{
    if (client->result != CURLE_OK)
        return give_up(client->error[0] ? client->error : curl_easy_strerror(client->result));
    bool is_result = client->status == 200;
    /* Any other status may be a proxy's, and leads to a local compilation anyway. */
    bool is_verdict =
        is_result || client->status == 400 || client->status == 404 || client->status == 422;
    const char *difference = is_verdict ? other_build(client) : NULL;
    if (difference || (difference = other_tools(client)))
        return give_up(difference);
    if (is_result && !reply_header(client, "X-Cache"))
        return give_up("the reply holds no result");
    if (is_result && !client->wants_warnings)
        return EXIT_SUCCESS;

    Str body;
    map_file(STDOUT_FILENO, &body);
    cJSON *reply = cJSON_ParseWithLength(body.data, body.size);
    unmap_file(body);
    int status = is_result ? unwrap_result(client, reply) : report_problem(client, reply);
    cJSON_Delete(reply);
    return status;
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
        die("ACCKILN_TOKEN must be one word");
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, format("%.*s", (int)size, token));
}

static void configure(Client *client, const char *url)
{
    CURL *curl = client->curl;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "acckiln-flang/" ACCKILN_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "zstd, gzip");
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, client->error);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)CURL_MAX_READ_SIZE);

    const char *token = variable("ACCKILN_TOKEN"), *authorities = variable("ACCKILN_CA_FILE");
    if (token)
        set_token(curl, token);
    if (authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);

    const char *accept = client->wants_warnings ? "Accept: application/json" : "Accept: */*";
    add_header(&client->look_up_headers, accept);
    add_header(&client->post_headers, accept);
    add_header(&client->post_headers, "Content-Type: text/plain");
    add_header(&client->post_headers, "Content-Encoding: zstd");
}

static bool names_a_gpu(char **parameters)
{
    for (; *parameters; parameters++)
        if (has_prefix(*parameters, "arch="))
            return strstr(*parameters, "sm_") || strstr(*parameters, "compute_");
    return false;
}

int main(int argc, char **argv)
{
    const char *base = variable("ACCKILN_URL");
    Client client = {0};
    if (argc < 2 || !base || !map_file(STDIN_FILENO, &client.ir))
        die("usage: ACCKILN_URL=URL acckiln-remote [--warnings|--remarks] NAME=VALUE... "
            "<FILE 1<>FILE");
    client.wants_remarks = strcmp(argv[1], "--remarks") == 0;
    client.wants_warnings = client.wants_remarks || strcmp(argv[1], "--warnings") == 0;
    client.names_gpu = names_a_gpu(argv);
    client.curl = curl_easy_init();
    if (!client.curl)
        return give_up("libcurl does not start");
    configure(&client, request_url(&client, base, argv + 1 + client.wants_warnings));

    request(&client);
    for (size_t i = 0; i < COUNT_OF(retry_delays_ms) && may_pass(&client); i++) {
        wait_to_retry(&client, retry_delays_ms[i]);
        request(&client);
    }
    int status = conclude(&client);
    curl_easy_cleanup(client.curl);
    curl_slist_free_all(client.look_up_headers);
    curl_slist_free_all(client.post_headers);
    free(client.upload);
    return status;
}
