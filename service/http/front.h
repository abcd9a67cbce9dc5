/* The HTTP server that `acckiln serve` and `acckiln gpu-node` share: it listens, checks tokens and
 * limits, moves each request through the application's handlers, and reloads or drains at a signal.
 */
#pragma once

#include "api/routes.h"
#include "service/http/budget.h"
#include "service/http/listener.h"
#include "service/http/request_log.h"
#include "service/http/tokens.h"
#include "service/http/watchdog.h"
#include "service/metrics.h"
#include "service/pool.h"

enum {
    FRONT_MAX_ROUTES = 15,
    FRONT_STATUS_COUNT = 600,
};

typedef struct Exchange Exchange;

/* Sets the exchange's reply, or else calls `exchange_work` or `exchange_wait`. */
typedef void Step(Exchange *exchange);

typedef struct Handler {
    Permission access;
    /* Called before the body comes; may be NULL. Returns false with a problem as the reply. The
     * body is dropped unless this calls `exchange_accept_body`. */
    bool (*begin)(Exchange *exchange);
    /* Called when the body is complete and inflated. It must not block. */
    Step *run;
} Handler;

/* The functions may be NULL. */
typedef struct Application {
    const Route *routes;
    const Handler *handlers; /* by operation */
    void *user;
    size_t state_size;                   /* of each exchange's `state` */
    void (*release)(Exchange *exchange); /* frees what the state holds; called once */

    const char *(*why_not_ready)(void *user); /* NULL when it is ready */
    void (*write_metrics)(void *user, FILE *out);
    uint64_t (*count_jobs)(void *user, Client client);
    bool (*is_busy)(void *user); /* with work that no request waits for, but a drain should */
    bool (*reload)(void *user);  /* its own files, at SIGHUP; logs why it fails */
    /* Wakes every waiting exchange, and sees that later ones wake at once. */
    void (*stop)(void *user);
} Application;

typedef struct HttpTraffic {
    _Atomic uint64_t requests[FRONT_MAX_ROUTES + 1][FRONT_STATUS_COUNT]; /* unknown paths first */
    Histogram durations[CACHE_STATE_MISS + 1];
    _Atomic uint64_t received, sent; /* bytes of bodies */
} HttpTraffic;

typedef struct Budgets {
    ByteBudget uploads, replies;
} Budgets;

typedef struct Front {
    HttpConfig *config;
    const Application *application;
    Listener listener;
    Tokens tokens;
    Proxies proxies;
    RequestLog *log; /* NULL when it is off */
    Watchdog *watchdog;
    ThreadPool *pool; /* for steps that would hold up an HTTP thread */

    Budgets writers,
        readers; /* apart, so that those who may not compile take nothing from the rest */
    HttpTraffic traffic;
    time_t start_time;
    _Atomic uint64_t reloads, failed_reloads;
    uint64_t first_id; /* random */
    _Atomic uint64_t begun;
    atomic_size_t exchanges; /* requests that have begun and not ended */
    atomic_size_t admitted;  /* those of them that are neither probes nor refused at once */
    atomic_bool is_stopping;
} Front;

/* Takes over the signals, so call it before any thread starts. Lowers the config's
 * `max_connections` if that would not leave `other_descriptors` free. Logs why it fails. */
Front *front_open(HttpConfig *config, uint64_t other_descriptors);

/* Serves until SIGTERM or SIGINT, and drains. Calls the application's `stop` even if it fails. */
bool front_serve(Front *front, const Application *application);

/* Accepts NULL. */
void front_close(Front *front);

/* It has no tokens, and so serves whoever is on its own machine. */
bool front_trusts_loopback(const Front *front);

/* How many threads may be in handlers at once. */
unsigned front_thread_count(void);
