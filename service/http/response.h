/* From a handler's reply to what goes on the wire. */
#pragma once

#include "service/http/exchange.h"

/* Answers If-None-Match, charges the budget for replies, and compresses, perhaps in the pool. */
void response_prepare(Exchange *exchange);

/* The exchange keeps the body alive until the library is done with it. */
enum MHD_Result response_queue(Exchange *exchange);

/* "HIT", "MISS" or NULL. */
const char *response_cache_state(CacheState state);
