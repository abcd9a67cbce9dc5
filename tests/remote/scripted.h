/* Runs acckiln-remote against a server that gives scripted replies. */
#pragma once

#include <sys/types.h>

#include "tests/storage/support.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define IR "module attributes {llvm.ident = \"Some flang version 22.1.8\"} {}\n"
#define OUR_BUILD "(ours)" /* replaced as a reply is sent */

enum {
    MAX_REQUESTS = 8
};

typedef struct Run {
    int status;
    const char *output, *messages;
    const char *requests[MAX_REQUESTS]; /* their lines and headers */
    Str upload;                         /* the last body */
} Run;

/* Sets ACCKILN_URL. */
int listen_on_loopback(void);

/* With IR as its input, and its memos in the working directory. */
pid_t start_remote(const char *const *arguments);

/* Returns the request's line and headers. */
const char *take_request(int connection, Str *upload);
void send_reply(int connection, const char *reply);

/* Waits for it, and adds its status and what it printed. */
Run finish_remote(pid_t child, Run result);

void check_success(Run result, const char *output, const char *messages);
