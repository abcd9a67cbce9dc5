/* What is kept of each request: an id, a line in the log and counts for the metrics. Of the
 * client's own text only an id of plain characters is kept, so no token or source can reach the
 * log. */
#pragma once

#include "service/http/exchange.h"

void record_begin(Exchange *exchange, const char *method);
void record_end(const Exchange *exchange, bool is_complete);

void record_write_metrics(Front *front, FILE *out);
