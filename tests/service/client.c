#include "tests/service/client.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "storage/digest.h"

enum {
    MAX_HEADERS = 4096,
    PATIENCE_SECONDS = 60,
};

struct Pending {
    pthread_t thread;
    CURL *curl;
    struct curl_slist *header_list;
    Blob *headers;
    Blob *body;
};

static size_t collect(const char *bytes, size_t size, size_t count, void *blob)
{
    return blob_append(blob, (Str){bytes, size * count}) ? size * count : 0;
}

static Pending *prepare(Server server, Request request)
{
    Pending *pending = test_alloc(sizeof *pending);
    CURL *curl = curl_easy_init();
    *pending = (Pending){.curl = curl, .headers = blob_new(0), .body = blob_new(0)};
    for (const char *const *line = request.headers; line && *line; line++)
        pending->header_list = curl_slist_append(pending->header_list, *line);
    if (request.token)
        pending->header_list = curl_slist_append(
            pending->header_list, text_of("Authorization: Bearer %s", request.token));

    curl_easy_setopt(curl, CURLOPT_URL, text_of("%s%s", server.url, request.target));
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, pending->header_list);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(request.method && *request.method == 'H'));
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, pending->headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, pending->body);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, request.accept_encoding);
    if (request.ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, request.ca_file);
    if (request.body.data) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)request.body.size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.data);
    }
    return pending;
}

static Str keep(Blob *blob)
{
    Str kept = {memcpy(test_alloc(blob->size + 1), blob->data, blob->size), blob->size};
    blob_release(blob);
    return kept;
}

static Response conclude(Pending *pending)
{
    Response response = {0, keep(pending->headers).data, keep(pending->body)};
    curl_easy_getinfo(pending->curl, CURLINFO_RESPONSE_CODE, &response.status);
    curl_easy_cleanup(pending->curl);
    curl_slist_free_all(pending->header_list);
    return response;
}

static void *perform(void *pending)
{
    curl_easy_perform(((Pending *)pending)->curl);
    return NULL;
}

Response http(Server server, Request request)
{
    Pending *pending = prepare(server, request);
    perform(pending);
    return conclude(pending);
}

Response get(Server server, const char *target)
{
    return http(server, (Request){.target = target});
}

Response post(Server server, const char *query, Str ir)
{
    return http(server, (Request){.target = text_of("/v1/compile?%s", query), .body = ir});
}

Response post_json(Server server, const char *json)
{
    return http(server, (Request){"/v1/compile", str_from(json), .headers = AS_JSON});
}

Response post_as(Server server, const char *token, Str ir)
{
    return http(server, (Request){"/v1/compile", ir, .token = token});
}

Response get_as(Server server, const char *token, const char *target)
{
    return http(server, (Request){target, .token = token});
}

Pending *http_later(Server server, Request request)
{
    Pending *pending = prepare(server, request);
    CHECK_EQUAL(pthread_create(&pending->thread, NULL, perform, pending), 0);
    return pending;
}

Pending *post_later(Server server, Str ir)
{
    return http_later(server, (Request){.target = "/v1/compile", .body = ir});
}

Response await(Pending *pending)
{
    pthread_join(pending->thread, NULL);
    return conclude(pending);
}

const char *header(Response response, const char *name)
{
    const char *line = strcasestr(response.headers, text_of("\r\n%s: ", name));
    const char *value = line ? strchr(line, ' ') + 1 : "";
    return text_of("%.*s", (int)strcspn(value, "\r"), value);
}

const char *digest_hex(Str bytes)
{
    Digest digest = digest_of(bytes);
    return text_of("%s", digest_text(&digest).text);
}

const char *key_of(Response response)
{
    const char *tag = header(response, "ETag");
    CHECK(strlen(tag) == 66 && tag[0] == '"' && tag[65] == '"');
    return text_of("%.64s", tag + 1);
}

const char *json_at(Response response, const char *path)
{
    CHECK(setlocale(LC_CTYPE, "C.UTF-8") && mbstowcs(NULL, response.body.data, 0) != (size_t)-1);
    cJSON *root = cJSON_ParseWithOpts(response.body.data, NULL, true);
    const cJSON *value = root;
    for (char *rest = text_of("%s", path), *step; (step = strsep(&rest, "/"));)
        value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, (int)strtol(step, NULL, 10))
                                     : cJSON_GetObjectItemCaseSensitive(value, step);
    if (!value)
        test_fail(__FILE__, __LINE__, "no %s in: %.2000s", path, response.body.data);
    char *printed = cJSON_PrintUnformatted(value);
    const char *text = text_of("%s", cJSON_IsString(value) ? value->valuestring : printed);
    free(printed);
    cJSON_Delete(root);
    return text;
}

long metric(Server server, const char *name)
{
    const char *text = get(server, "/metrics").body.data, *start = text_of("\nacckiln_%s ", name);
    CHECK_CONTAINS(text, start);
    return strtol(strstr(text, start) + strlen(start), NULL, 10);
}

long job_count(Server server, const char *name)
{
    return metric(server, text_of("jobs_%s%s", name, strcmp(name, "started") == 0 ? "_total" : ""));
}

static void check_status(const char *file, int line, Response response, long status)
{
    if (response.status != status)
        test_fail(file, line, "status %ld, not %ld: %.2000s\n%s", response.status, status,
                  response.body.data, server_log());
}

void check_problem(const char *file, int line, Response response, long status, const char *detail)
{
    check_status(file, line, response, status);
    check_contains(file, line, header(response, "Content-Type"), "application/problem+json");
    check_contains(file, line, json_at(response, "status"), text_of("%ld", status));
    check_contains(file, line, json_at(response, "diagnostics"), "[");
    check_contains(file, line, json_at(response, "detail"), detail);
    check_equal(file, line, "the presence of Retry-After", *header(response, "Retry-After") != 0,
                status == 503);
}

void check_result(const char *file, int line, Response response, const char *cache,
                  const char *part)
{
    check_status(file, line, response, 200);
    check_contains(file, line, header(response, "X-Cache"), cache);
    check_contains(file, line, response.body.data, part);
}

Str module_of(int number, int count)
{
    char *text = test_alloc((size_t)count * 100), *end = text;
    for (int i = 0; i < count; i++)
        end += sprintf(end,
                       "func.func @f%d(%%first_argument: i32) -> i32 {\n"
                       "  return %%first_argument : i32\n}\n",
                       number + i);
    return str_between(text, end);
}

Str noise_of(int number, size_t size)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-";
    char *noise = test_alloc(size + 1);
    unsigned short state[3] = {(unsigned short)number};
    for (size_t i = 0; i < size; i++)
        noise[i] = letters[nrand48(state) >> 25];
    return str_from(text_of("module attributes {test.noise = \"%d %s\"} {\n}\n", number, noise));
}

int raw_connect(Server server)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)server.port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    CHECK_EQUAL(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    return connection;
}

bool raw_send(int socket, Str bytes)
{
    return send(socket, bytes.data, bytes.size, MSG_NOSIGNAL) == (ssize_t)bytes.size;
}

Response raw_receive(int socket)
{
    char *headers = test_alloc(MAX_HEADERS + 1);
    Response response = {0, headers, STR("")};
    for (size_t size = 0; !strstr(headers, "\r\n\r\n"); size++)
        if (size == MAX_HEADERS || recv(socket, headers + size, 1, 0) != 1)
            return response;
    if (strstr(headers, " 100 Continue"))
        return raw_receive(socket);

    size_t size = strtoul(header(response, "Content-Length"), NULL, 10);
    char *body = test_alloc(size + 1);
    if (size && recv(socket, body, size, MSG_WAITALL) != (ssize_t)size)
        return response;
    return (Response){strtol(headers + strlen("HTTP/1.1 "), NULL, 10), headers, {body, size}};
}
