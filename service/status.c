#include "service/status.h"

#include "api/info.h"
#include "service/service.h"

static void write_info(Exchange *exchange)
{
    Service *service = exchange->user;
    const Config *config = service->config;
    const InfoFigure limits[] = {
        {"workers", (double)config->workers},
        {"queue", (double)config->queue},
        {"max_connections", (double)config->http.max_connections},
        {"max_body_bytes", (double)config->http.max_body},
        {"max_output_bytes", (double)config->max_output},
        {"max_nesting", COMPILE_MAX_NESTING},
        {"upload_memory_bytes", (double)config->http.upload_memory},
        {"reply_memory_bytes", (double)config->http.reply_memory},
        {"job_memory_bytes", (double)config->job_memory},
        {"job_timeout_seconds", clock_seconds(config->job_timeout)},
        {"request_timeout_seconds", clock_seconds(config->http.request_timeout)},
        {"device_builds", (double)config->device_builds},
        {"device_timeout_seconds", clock_seconds(config->device_timeout)},
        {"cache_bytes", (double)config->cache_size},
        {"max_cached_result_bytes", (double)cache_largest_value(service->catalog.cache)},
        {NULL, 0},
    };
    JobCounts counts = jobs_count(service->jobs);
    const InfoFigure jobs[] = {
        {"queued", (double)counts.workers.queued},
        {"running", (double)counts.workers.running},
        {"waiting_requests", (double)counts.waiters},
        {"started", (double)counts.workers.started},
        {"device_builds_queued", (double)counts.builds.queued},
        {"device_builds_running", (double)counts.builds.running},
        {"device_builds_started", (double)counts.builds.started},
        {NULL, 0},
    };
    CacheCounts stored = cache_count(service->catalog.cache);
    const InfoFigure cache[] = {
        {"entries", (double)stored.entries},
        {"disk_bytes", (double)stored.disk_bytes},
        {"hits", (double)service->hits},
        {"misses", (double)service->misses},
        {NULL, 0},
    };
    ToolchainInfo toolchains[BUILDERS_MAX_TOOLCHAINS];
    size_t count = catalog_toolchains(&service->catalog, toolchains);
    exchange->reply =
        info_reply(&(Info){&service->image.fingerprint, toolchains, count, limits, jobs, cache});
}

void status_get_info(Exchange *exchange)
{
    const Service *service = exchange->user;
    exchange_work(exchange, service->catalog.has_looked ? 0 : EXCHANGE_HEAVY_WORK, write_info);
}

static void write_cache_metrics(Service *service, FILE *out)
{
    CacheCounts counts = cache_count(service->catalog.cache);
    metric_counter(out, "cache_hits_total", "Requests that the cache answered", service->hits);
    metric_counter(out, "cache_misses_total", "Requests whose result it lacked", service->misses);
    metric_gauge(out, "cache_entries", "Results and device images", counts.entries);
    metric_gauge(out, "cache_bytes", "The database and its log", counts.disk_bytes);
    metric_gauge(out, "cache_limit_bytes", "--cache-size", service->config->cache_size);
    metric_gauge(out, "cache_memory_bytes", "Copies of recent hits", counts.memory_bytes);
    metric_counter(out, "cache_evictions_total", "Entries dropped for room", counts.evictions);
    metric_counter(out, "cache_faults_total", "Failed reads and writes", counts.faults);
}

static void write_job_metrics(const JobCounts *counts, FILE *out)
{
    const WorkerCounts *workers = &counts->workers;
    const BuildCounts *builds = &counts->builds;
    metric_gauge(out, "jobs_queued", "Jobs that wait for a worker", workers->queued);
    metric_gauge(out, "jobs_running", "Jobs in a worker", workers->running);
    metric_gauge(out, "jobs_waiting_requests", "Requests that wait for a job", counts->waiters);
    metric_counter(out, "jobs_started_total", "Runs of a worker", workers->started);
    metric_counter(out, "jobs_cancelled_total", "Jobs that nobody wanted any more",
                   counts->cancelled);
    metric_counter(out, "worker_deaths_total", "Workers lost in mid-job", workers->deaths);
    metric_counter(out, "worker_timeouts_total", "Jobs past --job-timeout", workers->timeouts);
    metric_gauge(out, "device_builds_queued", "Builds that wait for their turn", builds->queued);
    metric_gauge(out, "device_builds_running", "Builds with the tools or a node", builds->running);
    metric_counter(out, "device_builds_total", "Builds started", builds->started);
    metric_counter(out, "device_build_failures_total", "Builds that gave no image", builds->failed);
    metric_counter(out, "device_builds_spared_total",
                   "Jobs whose images came from the cache or from another job", builds->spared);
    metric_counter(out, "source_stages_total", "Runs of flang's front and back stages",
                   builds->source_stages);
    metric_describe(out, "device_build_duration_seconds", "histogram", "Time with the tools");
    metric_histogram(out, "device_build_duration_seconds", NULL, NULL, builds->durations);
}

static void write_node_metrics(Builders *builders, FILE *out)
{
    NodeHealth nodes[BUILDERS_MAX_NODES];
    size_t count = builders_health(builders, nodes);
    if (!count)
        return;
    metric_describe(out, "gpu_node_up", "gauge", "1 if the node answers");
    for (size_t i = 0; i < count; i++)
        metric_series(out, "gpu_node_up", "node", nodes[i].url, nodes[i].is_up);
    metric_describe(out, "gpu_node_builds_running", "gauge", "This server's builds on the node");
    for (size_t i = 0; i < count; i++)
        metric_series(out, "gpu_node_builds_running", "node", nodes[i].url, nodes[i].running);
    metric_describe(out, "gpu_node_builds_total", "counter", "Builds that the node answered");
    for (size_t i = 0; i < count; i++)
        metric_series(out, "gpu_node_builds_total", "node", nodes[i].url, nodes[i].builds);
    metric_describe(out, "gpu_node_failures_total", "counter",
                    "Builds that it did not see through");
    for (size_t i = 0; i < count; i++)
        metric_series(out, "gpu_node_failures_total", "node", nodes[i].url, nodes[i].failures);
}

void status_write_metrics(void *user, FILE *out)
{
    Service *service = user;
    JobCounts counts = jobs_count(service->jobs);
    write_cache_metrics(service, out);
    write_job_metrics(&counts, out);
    write_node_metrics(service->catalog.builders, out);
}
