/* One request and its reply, as the library's callbacks move it along: headers, the body in pieces,
 * a handler, perhaps a wait for a job, and the reply. */
#pragma once

#include "api/result.h"
#include "api/routes.h"
#include "service/headers.h"
#include "service/upload.h"

typedef enum Stage {
    STAGE_RECEIVING,
    STAGE_NEEDS_JOB,
    STAGE_SUBMITTED,
} Stage;

typedef struct Exchange {
    Service *service;
    struct MHD_Connection *connection;
    Watch *watch;

    RouteMatch route;
    bool has_json_body;
    ResultForm form;
    CompileRequest request;
    Upload upload;
    uint64_t dropped; /* bytes of a body that is not wanted */

    Digest key;
    Stage stage;
    Waiter waiter;

    Reply reply;
    uint64_t reply_charge; /* to the budget for replies */
} Exchange;

/* The library's access handler and completion callback. `user` is the Service. */
enum MHD_Result exchange_advance(void *user, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *size, void **state);
void exchange_end(void *user, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason);
