/* What the service says of itself: /v1/info, and its part of /metrics. */
#pragma once

#include "service/http/exchange.h"

void status_get_info(Exchange *exchange);
void status_write_metrics(void *user, FILE *out);
