/* The handlers of /healthz, /readyz and /metrics. */
#pragma once

#include "service/http/exchange.h"

void probe_health(Exchange *exchange);
void probe_readiness(Exchange *exchange);
void probe_metrics(Exchange *exchange);
