#include "service/http/probes.h"

#include <stdlib.h>

#include "service/http/certificate.h"
#include "service/http/process_metrics.h"
#include "service/http/record.h"

void probe_health(Exchange *exchange)
{
    exchange->is_routine = true;
    exchange->reply = reply_text("text/plain", STR("ok\n"));
}

void probe_readiness(Exchange *exchange)
{
    const Application *application = exchange->front->application;
    const char *reason =
        application->why_not_ready ? application->why_not_ready(application->user) : NULL;
    if (exchange->front->is_stopping)
        exchange->reply = reply_stopping();
    else if (reason)
        exchange->reply = reply_problem(HTTP_UNAVAILABLE, "%s", reason);
    else
        probe_health(exchange);
}

static void write_process_metrics(const Front *front, FILE *out)
{
    metric_describe(out, "build_info", "gauge", "The version, as a label");
    metric_series(out, "build_info", "version", ACCKILN_VERSION, 1);
    process_write_metrics(front->start_time, out);
    metric_counter(out, "reloads_total", "SIGHUPs", front->reloads);
    metric_counter(out, "reload_failures_total", "Those that met a bad file",
                   front->failed_reloads);
    if (front->config->tls_key)
        metric_gauge(out, "tls_certificate_expiry_seconds", "When the chain expires, since 1970",
                     (uint64_t)certificate_expiry());
}

void probe_metrics(Exchange *exchange)
{
    const Application *application = exchange->front->application;
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out) {
        write_process_metrics(exchange->front, out);
        record_write_metrics(exchange->front, out);
        if (application->write_metrics)
            application->write_metrics(application->user, out);
        fclose(out);
    }
    exchange->reply = reply_blob("text/plain; version=0.0.4; charset=utf-8", blob_adopt(text));
}
