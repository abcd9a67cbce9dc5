#include "service/metrics.h"

#include <inttypes.h>

/* In microseconds. The last bucket has no bound. */
static const uint64_t bounds[HISTOGRAM_BUCKETS - 1] = {
    100,    250,     1000,    2500,     10000,    25000,     100000,
    250000, 1000000, 2500000, 10000000, 30000000, 120000000,
};

void histogram_add(Histogram *histogram, uint64_t microseconds)
{
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BUCKETS - 1 && microseconds > bounds[bucket])
        bucket++;
    histogram->counts[bucket]++;
    histogram->microseconds += microseconds;
}

void metric_describe(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP acckiln_%s %s\n# TYPE acckiln_%s %s\n", name, help, name, type);
}

void metric_counter(FILE *out, const char *name, const char *help, uint64_t value)
{
    metric_describe(out, name, "counter", help);
    fprintf(out, "acckiln_%s %" PRIu64 "\n", name, value);
}

void metric_gauge(FILE *out, const char *name, const char *help, uint64_t value)
{
    metric_describe(out, name, "gauge", help);
    fprintf(out, "acckiln_%s %" PRIu64 "\n", name, value);
}

/* `label` and `bound` may be NULL. */
static void write_name(FILE *out, const char *name, const char *suffix, const char *label,
                       const char *text, const char *bound)
{
    fprintf(out, "acckiln_%s%s", name, suffix);
    if (label) {
        fprintf(out, "{%s=\"", label);
        for (; *text; text++) {
            if (*text == '"' || *text == '\\' || *text == '\n')
                fputc('\\', out);
            fputc(*text == '\n' ? 'n' : *text, out);
        }
    }
    if (bound)
        fprintf(out, "%sle=\"%s", label ? "\"," : "{", bound);
    fputs(label || bound ? "\"} " : " ", out);
}

void metric_series(FILE *out, const char *name, const char *label, const char *text, uint64_t value)
{
    write_name(out, name, "", label, text, NULL);
    fprintf(out, "%" PRIu64 "\n", value);
}

void metric_histogram(FILE *out, const char *name, const char *label, const char *text,
                      const Histogram *histogram)
{
    uint64_t total = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        char bound[32] = "+Inf";
        if (i < HISTOGRAM_BUCKETS - 1)
            snprintf(bound, sizeof bound, "%g", (double)bounds[i] / 1e6);
        total += histogram->counts[i];
        write_name(out, name, "_bucket", label, text, bound);
        fprintf(out, "%" PRIu64 "\n", total);
    }
    write_name(out, name, "_sum", label, text, NULL);
    fprintf(out, "%.6f\n", (double)histogram->microseconds / 1e6);
    write_name(out, name, "_count", label, text, NULL);
    fprintf(out, "%" PRIu64 "\n", total);
}
