/* The parameters in a request's query. */
#pragma once

#include "service/http/exchange.h"

/* `value.data` is NULL for a parameter with no "=". Names and values end in NUL, hold no other, and
 * last as long as the exchange. */
typedef bool ParameterReader(void *user, Str name, Str value, Reply *problem);

/* Returns false with a problem as the reply. */
bool query_read(Exchange *exchange, ParameterReader *read, void *user);
