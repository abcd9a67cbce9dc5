/* Requests through libcurl, and through a bare socket for what libcurl will not send. */
#pragma once

#include <cJSON.h>
#include <pthread.h>

#include "tests/service/process.h"

#define AS_JSON WORDS("Content-Type: application/json")
#define CHECK_PROBLEM(response, status, detail)                                                    \
    check_problem(__FILE__, __LINE__, response, status, detail)
#define CHECK_RESULT(response, cache, part) check_result(__FILE__, __LINE__, response, cache, part)

typedef struct Request {
    const char *target;
    Str body;           /* makes it a POST */
    const char *method; /* NULL for GET or POST */
    const char *const *headers;
    const char *accept_encoding; /* libcurl then inflates the reply */
    const char *ca_file;
    const char *token;
} Request;

/* Lasts until the test ends. A NUL follows the body. */
typedef struct Response {
    long status; /* 0 if no reply came */
    const char *headers;
    Str body;
} Response;

typedef struct Pending Pending;

Response http(Server server, Request request);
Response get(Server server, const char *target);
Response post(Server server, const char *query, Str ir);
Response post_json(Server server, const char *json);

Response post_as(Server server, const char *token, Str ir);
Response get_as(Server server, const char *token, const char *target);

/* These send a request from another thread. */
Pending *http_later(Server server, Request request);
Pending *post_later(Server server, Str ir);
Response await(Pending *pending);

/* "" for a header that is missing. */
const char *header(Response response, const char *name);

/* The ETag without its quotes. */
const char *key_of(Response response);

const char *digest_hex(Str bytes);

/* The value at a path such as "diagnostics/0/line" in a JSON body, which must be valid UTF-8. A
 * string is given as it is, anything else as JSON. */
const char *json_at(Response response, const char *path);

/* A series of /metrics, without "acckiln_". */
long metric(Server server, const char *name);

/* "queued", "running", "waiting_requests" or "started". */
long job_count(Server server, const char *name);

void check_problem(const char *file, int line, Response response, long status, const char *detail);
void check_result(const char *file, int line, Response response, const char *cache,
                  const char *part);

/* A module of `count` functions, named @fNUMBER and up. Each takes some 80 bytes. */
Str module_of(int number, int count);

/* A module that holds its number and `size` random letters, and so hardly compresses. */
Str noise_of(int number, size_t size);

int raw_connect(Server server);
bool raw_send(int socket, Str bytes);

/* Reads one reply, past any interim ones, or gives a status of 0 if the connection ends first. */
Response raw_receive(int socket);
