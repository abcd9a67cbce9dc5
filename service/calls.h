/* The handlers that ask for results: by posting IR, by its digest, and by key; and the one that
 * asks how a result would be made. */
#pragma once

#include "api/result.h"
#include "service/http/exchange.h"
#include "service/service.h"

/* The state of such an exchange. */
typedef struct Call {
    bool has_json_body;
    ResultForm form;
    CompileRequest request;
    Digest key;
    bool is_of_version_1; /* the result is */
    Step *on_miss;
    Waiter waiter;
    KnownTools tools; /* for the headers of the reply */
    char location[sizeof "/v1/results/?sha256=" + 2 * sizeof(DigestText)];
} Call;

bool call_begin_compile(Exchange *exchange);
bool call_begin_look_up(Exchange *exchange);
bool call_begin_get_result(Exchange *exchange);
bool call_begin_plan(Exchange *exchange);

void call_compile(Exchange *exchange);
void call_look_up(Exchange *exchange);
void call_get_result(Exchange *exchange);
void call_delete_job(Exchange *exchange);
void call_plan(Exchange *exchange);

void call_release(Exchange *exchange);
