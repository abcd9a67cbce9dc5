/* What each operation of the route table does. Handlers answer by setting the exchange's reply. */
#pragma once

#include "service/exchange.h"

/* Checks what can be checked before the body comes. Returns false with a problem as the reply. */
bool handler_begin(Exchange *exchange, const Headers *headers);

/* Call when the body is complete. If it sets no reply, the exchange's request needs a job. */
void handler_run(Exchange *exchange);

/* Call when the job has ended. */
void handler_finish(Exchange *exchange);
