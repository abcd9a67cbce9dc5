#include "service/server.h"

#include <stdlib.h>

#include "service/handlers.h"
#include "service/log.h"
#include "service/secret.h"

enum {
    DESCRIPTORS_FOR_A_WORKER = 8
};

static Cache *open_cache(const Config *config)
{
    char path[PATH_MAX], error[CACHE_MAX_ERROR];
    if (!config_cache_path(config->cache, path))
        return NULL;
    CacheOptions options = {
        .path = path,
        .size = config->cache_size,
        .readers = front_thread_count() + jobs_cache_readers(config),
        .memory = config->cache_memory,
        .warn = log_line,
    };
    Cache *cache = cache_open(&options, error);
    if (!cache)
        log_line("cannot use %s as the cache: %s; name another file with --cache", path, error);
    return cache;
}

/* A node's own list will do, also while it holds an old token and a new one. */
static bool keep_first(void *user, const ListedToken *token)
{
    NodeToken **first = user;
    if (!*first && (*first = calloc(1, sizeof **first + token->text.size + 1)))
        memcpy((*first)->text, token->text.data, token->text.size);
    return *first != NULL;
}

static bool read_node_token(Service *service)
{
    const Config *config = service->config;
    TokenSource file = {"--gpu-node-token-file", config->node_token_file, true};
    TokenSource variable = {"ACCKILN_GPU_NODE_TOKEN", config->node_token, false};
    NodeToken *token = NULL, *former = service->node_token;
    bool is_read = secret_read_tokens(file.value ? file : variable, keep_first, &token);
    if (token && !(former && strcmp(former->text, token->text) == 0)) {
        token->former = former;
        service->node_token = token;
    } else {
        free(token);
    }
    return is_read;
}

static bool reload(void *user)
{
    Service *service = user;
    bool is_read = read_node_token(service);
    if (service->node_token)
        builders_set_token(service->catalog.builders, service->node_token->text);
    return is_read;
}

static bool serve_from_cache(Service *service, Front *front, Builders *builders)
{
    const Config *config = service->config;
    Cache *cache = open_cache(config);
    if (!cache)
        return false;
    catalog_init(&service->catalog, cache, builders, config->nodes.count > 0);
    service->jobs = jobs_start(config, &service->image, &service->catalog);
    Application application = handlers_application(service);
    application.reload = reload;
    bool served = service->jobs && front_serve(front, &application);
    jobs_free(service->jobs);
    cache_close(cache);
    return served;
}

static bool serve_with_builders(Service *service, Front *front)
{
    const Config *config = service->config;
    BuildersOptions options = config->builders;
    options.nodes = config->nodes.items;
    options.node_count = config->nodes.count;
    Builders *builders = NULL;
    if (read_node_token(service)) {
        options.token = service->node_token ? service->node_token->text : NULL;
        builders = builders_start(&options);
    }
    bool served = builders && serve_from_cache(service, front, builders);
    builders_stop(builders);
    for (NodeToken *token; (token = service->node_token);) {
        service->node_token = token->former;
        free(token);
    }
    return served;
}

static bool serve(Config *config)
{
    Service service = {.config = config};
    Front *front = front_open(&config->http,
                              DESCRIPTORS_FOR_A_WORKER * (config->workers + 1) +
                                  BUILDERS_DESCRIPTORS_FOR_A_BUILD * (config->device_builds + 1));
    bool served = false;
    if (front && worker_image_open(&service.image, config)) {
        served = runner_self_test(&service.image) && serve_with_builders(&service, front);
        worker_image_close(&service.image);
    }
    front_close(front);
    return served;
}

int server_main(int argc, char **argv)
{
    Config config;
    int status;
    if (config_read(&config, argc, argv, &status))
        status = serve(&config) ? EXIT_SUCCESS : EXIT_FAILURE;
    config_release(&config);
    return status;
}
