#include "service/server.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "service/handlers.h"
#include "service/log.h"

enum {
    DESCRIPTORS_FOR_A_WORKER = 8
};

/* Creates the folders on the way. A failure shows when the cache is opened. */
static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static Cache *open_cache(const Config *config)
{
    char path[PATH_MAX], error[CACHE_MAX_ERROR];
    if (!config_cache_path(config->cache, path))
        return NULL;
    make_parents(path);
    CacheOptions options = {
        .path = path,
        .size = config->cache_size,
        .readers = front_thread_count() + config->workers,
        .warn = log_line,
    };
    Cache *cache = cache_open(&options, error);
    if (!cache)
        log_line("cannot use %s as the cache: %s; name another file with --cache", path, error);
    return cache;
}

static bool serve_with_workers(Service *service, Front *front)
{
    if (!runner_self_test(&service->image))
        return false;
    service->cache = open_cache(service->config);
    if (service->cache)
        service->jobs = jobs_start(service->config, &service->image, service->cache);
    Application application = handlers_application(service);
    bool served = service->jobs && front_serve(front, &application);
    if (service->jobs)
        jobs_free(service->jobs);
    cache_close(service->cache);
    return served;
}

int server_main(int argc, char **argv)
{
    Config config;
    int status;
    if (!config_read(&config, argc, argv, &status))
        return status;
    Service service = {.config = &config};
    Front *front = front_open(&config.http, DESCRIPTORS_FOR_A_WORKER * config.workers);
    bool served = false;
    if (front && worker_image_open(&service.image, &config)) {
        served = serve_with_workers(&service, front);
        worker_image_close(&service.image);
    }
    front_close(front);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}
