/* What a job shows to each queue that it enters. It outlasts the job's time in them. After changing
 * it, sweep the queues. */
#pragma once

#include <stdatomic.h>

#include "api/key.h"
#include "service/client.h"

typedef struct Ticket {
    Team team;                /* whose cache the job reads and fills */
    _Atomic Client client;    /* whose turns it takes */
    atomic_bool is_cancelled; /* nobody wants its result */
} Ticket;
