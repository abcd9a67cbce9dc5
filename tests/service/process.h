/* Real servers for tests, and the processes that they start. A server dies with its test. */
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include "tests/storage/support.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Polls, since what it waits for happens in another process. */
#define WAIT_UNTIL(condition)                                                                      \
    for (int polls = 0; !(condition); polls++)                                                     \
    pause_or_fail(__FILE__, __LINE__, #condition, polls)
void pause_or_fail(const char *file, int line, const char *condition, int polls);

typedef struct Launch {
    const char *program; /* NULL for the build's */
    const char *const *arguments;
    const char *const *environment; /* all of it */
    void (*prepare)(void);          /* runs in the new process, before the program */
} Launch;

typedef struct Server {
    pid_t process;
    const char *url;
    int port;
} Server;

typedef struct Exit {
    int status;
    const char *output; /* both streams */
} Exit;

pid_t launch_program(Launch launch);
Exit launch_and_wait(Launch launch);
Server launch_server(Launch launch);

/* With one worker, a free port and ./cache.db, unless `flags` says otherwise. */
Server server_start(const char *const *flags);

/* The same, from copies in ./bin of the server and of this worker program. */
Server server_start_with_worker(const char *worker, const char *const *flags);
void copy_program(const char *from, const char *to);

/* These two check that the server exits with 0, which under the sanitizers rules out leaks. */
void server_stop(Server server);
void server_await_exit(Server server);
void server_kill(Server server);

/* Sends SIGHUP to the latest server, and waits until it has reloaded. */
void server_reload(Server server);

/* What the latest server has written. */
const char *server_log(void);

/* For a server with one worker. They wait until the process exists and is confined. */
pid_t server_zygote(Server server);
pid_t server_worker(Server server);

/* Stops the waiting worker, so that the next job hangs until the worker is signalled. */
pid_t server_freeze_worker(Server server);

/* The letter in /proc/PID/stat, or 'Z' for a process that is gone. */
char process_state(pid_t process);

/* From /proc/PID/status. A field is written as in "\nVmRSS:", whose unit is KiB. */
long status_number(pid_t process, const char *field);
