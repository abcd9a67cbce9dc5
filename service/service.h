/* What all requests share. */
#pragma once

#include "service/budget.h"
#include "service/jobs.h"
#include "service/listener.h"
#include "service/watchdog.h"

typedef struct Service {
    const Config *config;
    Listener listener;
    WorkerImage image;
    Cache *cache;
    Jobs *jobs;
    Watchdog *watchdog;

    Budget uploads;
    Budget replies;
    atomic_size_t exchanges; /* requests that have begun and not ended */
    atomic_bool is_stopping;
} Service;
