/* One request and its reply, as the library's callbacks move it along: headers, the body in pieces,
 * a handler's steps with waits between them, and the reply. */
#pragma once

#include "service/http/front.h"
#include "service/http/upload.h"

enum {
    EXCHANGE_MAX_ID = 64,
    EXCHANGE_MAX_HEADERS = 4,
    /* Work on more bytes than this would hold up the other connections of an HTTP thread. */
    EXCHANGE_LIGHT_WORK = 256 << 10,
    EXCHANGE_HEAVY_WORK, /* for work of unknown size, and for work that may block */
};

struct Exchange {
    /* For handlers. */
    Front *front;
    void *user;  /* the application's */
    void *state; /* the application's for this request; starts as zeros */
    Headers headers;
    Caller caller;
    RouteMatch route;
    Coding accepted; /* the reply will get this coding, unless it has one */
    Upload upload;   /* a handler may take its body, and leave NULL */
    bool is_in_pool; /* the step may take its time */
    Reply reply;
    bool is_routine; /* a check that comes every few seconds: it is logged only if it fails */
    /* If set before a wait, it is called from another thread once the client has gone, and again
     * until the exchange is woken. It must not block. */
    Step *on_leave;

    struct MHD_Connection *connection;
    Watch *watch;
    char id[EXCHANGE_MAX_ID + 1];
    const char *method; /* static */
    uint64_t began;     /* in microseconds */
    uint64_t received;  /* bytes of the body */
    Step *start, *next, *work;
    Task task;
    bool is_one_too_many; /* its connection is */
    bool is_admitted;
    bool takes_interim; /* replies, which came with HTTP/1.1 */
    bool has_vigil;
    bool is_released;
    bool is_sent;
    Charge reply_charge;
    struct {
        const char *name, *value;
    } added[EXCHANGE_MAX_HEADERS];
    size_t added_count;
};

/* The functions that return false have set a problem as the reply. */

bool exchange_accept_body(Exchange *exchange, bool is_hashed);

/* For a handler that needs more access on some requests than on others. */
bool exchange_require(Exchange *exchange, Permission needed);

/* Adds to the reply. The strings are static, or lie in the state itself. */
void exchange_add_header(Exchange *exchange, const char *name, const char *value);

/* Goes on with a step that works on `size` bytes: at once if they are few, or else in the pool. */
void exchange_work(Exchange *exchange, uint64_t size, Step *step);

/* When the step has returned, the connection is set aside and `start` is called. That hands the
 * exchange to some thread, which owns it until it calls `exchange_wake`. Then `next` is called,
 * unless that thread has set the reply. */
void exchange_wait(Exchange *exchange, Step *start, Step *next);
void exchange_wake(Exchange *exchange);

/* The connected socket, which a thread may poll to learn that a waiting client has gone. */
int exchange_socket(const Exchange *exchange);

/* The library's access handler and completion callback. `user` is the Front. */
enum MHD_Result exchange_advance(void *user, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *size, void **state);
void exchange_end(void *user, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason);
