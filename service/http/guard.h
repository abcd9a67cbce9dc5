/* Checks that every request must pass. Those that return false have set `*problem`. */
#pragma once

#include "api/reply.h"
#include "service/http/headers.h"

/* Refuses a body whose length is open to doubt: a proxy might read it another way. */
bool guard_framing(const Headers *headers, Reply *problem);

/* Refuses what a browser sends for a page of another origin. */
bool guard_origin(const Headers *headers, Reply *problem);

/* Refuses a host name that a stranger's DNS could have pointed at this machine, which would make
 * the stranger's page look like our own origin. `own_name` is the one the server listens on. */
bool guard_host(const Headers *headers, const char *own_name, Reply *problem);
