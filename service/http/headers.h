/* The request headers that the server acts on, gathered in one pass. */
#pragma once

#include <microhttpd.h>

#include "api/coding.h"

#define HEADER_REQUEST_ID "X-Request-Id"

/* A header that is missing is NULL. One that is a list may come in several lines. */
typedef struct Headers {
    const char *accept;
    const char *accept_encoding;
    const char *authorization;
    const char *content_encoding;
    const char *content_length;
    const char *content_type;
    const char *expect;
    const char *forwarded_for;
    const char *host;
    const char *if_none_match;
    const char *origin;
    const char *prefer;
    const char *request_id;
    const char *transfer_encoding;
    const char *conflict; /* the name of a header that came with two different values */
    struct Joined *joined;
} Headers;

Headers headers_read(struct MHD_Connection *connection);
void headers_release(Headers *headers);

/* 0 when the request does not declare one. */
uint64_t headers_body_size(const Headers *headers);

/* Compares without regard to case or to parameters such as "; charset=utf-8". Accepts NULL. */
bool header_is(const char *value, const char *word);

/* The `q` of a word in a list such as "gzip;q=0.5, zstd", or 0 if it is missing. Accepts NULL. */
double header_weight(const char *list, const char *word);

/* Reads Content-Encoding, which may be NULL. Returns false for a coding that is not ours. */
bool header_coding(const char *header, Coding *coding);

/* The best that Accept-Encoding allows. */
Coding header_best_coding(const char *header);
