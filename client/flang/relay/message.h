/* What acckiln-remote and acckiln-relay say over their socket. A message is its size and then a
 * list of records (toolchain/bundle.h). Each request gets one reply, and before it an empty message
 * each second, by which each side learns that the other still lives. */
#pragma once

#include "toolchain/source_job.h"

/* In a request and in a reply. A request with a body is a POST. */
#define RELAY_HEADER "header/" /* its name follows */
#define RELAY_BODY "body"

/* In a request. */
#define RELAY_URL "url"
#define RELAY_PARAMETER "parameter/" /* its name follows; it is added to the URL's query */
#define RELAY_TOKEN "token"
#define RELAY_SILENCE "silence" /* the seconds for which the service may say nothing */

/* In a reply, which has a status or an error. */
#define RELAY_STATUS "status"
#define RELAY_ERROR "error"
#define RELAY_MAY_PASS "may-pass"       /* the error is one that a restart of the service causes */
#define RELAY_RETRY_AFTER "retry-after" /* in seconds */

enum {
    CONNECT_TIMEOUT_MS = 2000
};

bool message_send(int socket, Str message);

/* The next message that is not empty. NULL if the socket ends, fails or times out, with errno. */
Blob *message_receive(int socket);

void message_add_number(Blob **message, const char *name, long number);
/* 0 if there is none. */
long message_number(Str message, const char *name);

/* A reply that has no status. */
Blob *relay_error(const char *text);

/* Whether the other end belongs to this user. */
bool is_own_peer(int socket);
