/* The `process_*` metrics that Prometheus's own libraries give, under their usual names. */
#pragma once

#include <stdio.h>
#include <time.h>

void process_write_metrics(time_t start, FILE *out);
