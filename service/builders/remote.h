/* Requests to one node. Each has a connection of its own, so that a balancer in front of a pool
 * spreads them. */
#pragma once

#include "service/builders/builders.h"
#include "service/builders/wire.h"

typedef struct Remote {
    const BuildersOptions *options;
    const char *url;
} Remote;

typedef enum Contact {
    CONTACT_ANSWERED, /* as a node does, though perhaps with a failure */
    CONTACT_LOST,     /* no connection, a broken one, or an answer that makes no sense */
    CONTACT_SILENT,   /* nothing came in time */
    CONTACT_CANCELLED,
} Contact;

/* Call before any other thread uses libcurl. They log why they fail. */
bool remote_prepare(void);
bool remote_check_url(const char *url);

/* Sets `status`, or fails the result. */
Contact remote_get_status(const Remote *remote, Milliseconds timeout, int cancel,
                          NodeStatus *status, BuildResult *result);

/* Sets the result, and for BUILD_OK `status`. Gives up, as for silence, if the node's heartbeat
 * stops for too long, or has stopped and `*silences` changes. */
Contact remote_build(const Remote *remote, const BuildRequest *request, const atomic_uint *silences,
                     NodeStatus *status, BuildResult *result);
