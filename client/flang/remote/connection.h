/* Requests to /v1/compile of the service at ACCKILN_URL, with their retries, and the memory of an
 * outage that spares the next compilations from waiting for it. */
#pragma once

#include <cjson/cJSON.h>

#include "client/flang/support.h"
#include "storage/blob.h"

typedef struct Connection {
    /* The caller sets these before `connection_ask`. */
    char **parameters; /* NAME=VALUE, ended by NULL */
    bool wants_json;
    bool takes_refusal; /* the service's own 503 is an answer, and is not tried again */

    /* Of the last request. `status` is 0 if no reply came. */
    long status;
    Str body;

    const char *url;
    Blob *reply; /* of the relay */
} Connection;

/* Looks up the result for `subject` by its digest. If that misses, posts `subject`. */
void connection_ask(Connection *connection, Str subject);

/* Posts other bytes to the same address. */
void connection_post(Connection *connection, Str body);

void connection_close(Connection *connection);

/* Of the last reply; NULL if it lacks the header. */
const char *reply_header(const Connection *connection, const char *name);
bool is_from_our_build(const Connection *connection);

/* The last reply as JSON, to delete. NULL if it is none. */
cJSON *parse_reply(const Connection *connection);

/* Whether the service could not be reached or did not answer. */
bool is_outage(const Connection *connection);

/* Why the last reply is neither a result nor a verdict of our build, with the status 400, 404 or
 * 422; or NULL. */
const char *reply_fault(const Connection *connection);

/* The status of the last reply, and what its problem says. */
const char *reply_summary(const Connection *connection);

/* Prints the warning, and returns EX_UNAVAILABLE. */
int give_up(const char *reason);
