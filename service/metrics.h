/* Prometheus's text format. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

enum {
    HISTOGRAM_BUCKETS = 14
};

/* Of durations. Starts as zeros, and any thread may add to it. */
typedef struct Histogram {
    _Atomic uint64_t counts[HISTOGRAM_BUCKETS];
    _Atomic uint64_t microseconds;
} Histogram;

void histogram_add(Histogram *histogram, uint64_t microseconds);

/* Names are given without the prefix "acckiln_". */
void metric_counter(FILE *out, const char *name, const char *help, uint64_t value);
void metric_gauge(FILE *out, const char *name, const char *help, uint64_t value);

/* For a metric with labels: its description, then each series. `label` may be NULL. */
void metric_describe(FILE *out, const char *name, const char *type, const char *help);
void metric_series(FILE *out, const char *name, const char *label, const char *text,
                   uint64_t value);
void metric_histogram(FILE *out, const char *name, const char *label, const char *text,
                      const Histogram *histogram);
