/* What compilations share through acckiln-relay, and what becomes of them when it fails. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/remote/scripted.h"

#define SOCKETS "acckiln/relay-*"
/* HTTP/2 has such names. */
#define HIT                                                                                        \
    "HTTP/1.1 200 X\r\nx-build: " OUR_BUILD "\r\nx-cache: HIT\r\nContent-Length: 2\r\n\r\nok"

typedef struct Compilation {
    pid_t process;
    int connection;
    const char *request;
} Compilation;

/* Returns when its lookup has come: over `connection`, or over a new one if that is -1. */
static Compilation start(int listener, int connection)
{
    pid_t process = start_remote(LIST("pipeline=host"));
    if (connection < 0)
        connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    return (Compilation){process, connection, take_request(connection, &(Str){0})};
}

static void hit(Compilation compilation)
{
    send_reply(compilation.connection, HIT);
    check_success(finish_remote(compilation.process, (Run){0}), "ok", "");
}

/* NULL if there is none. */
static const char *relay_socket(void)
{
    glob_t found;
    const char *path =
        glob(SOCKETS, 0, NULL, &found) == 0 ? text_of("%s", found.gl_pathv[0]) : NULL;
    globfree(&found);
    return path;
}

/* A client that keeps the relay from ending, however slow the test is. */
static int hold_relay(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    CHECK(relay_socket());
    snprintf(address.sun_path, sizeof address.sun_path, "%s", relay_socket());
    int client = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    CHECK(connect(client, (struct sockaddr *)&address, sizeof address) == 0);
    return client;
}

static pid_t relay_of(Compilation starter)
{
    char children[32] = "";
    int file = open(text_of("/proc/%d/task/%d/children", starter.process, starter.process), 0);
    CHECK(read(file, children, sizeof children - 1) > 0);
    close(file);
    return (pid_t)strtol(children, NULL, 10);
}

/* They have become this process's children. The status tells of a leak too. */
static void check_relays_end(void)
{
    for (int status; wait(&status) > 0;)
        CHECK_EQUAL(status, 0);
    CHECK_EQUAL(errno, ECHILD);
    CHECK(!relay_socket());
}

static void compilations_share_a_connection_but_no_token(void)
{
    int listener = listen_on_loopback();
    setenv("ACCKILN_TOKEN", "first", 1);
    Compilation first = start(listener, -1);
    int holder = hold_relay();
    hit(first);

    setenv("ACCKILN_TOKEN", "second", 1);
    Compilation second = start(listener, first.connection);
    CHECK_CONTAINS(second.request, "Bearer second\r\n");
    hit(second);

    unsetenv("ACCKILN_TOKEN");
    Compilation third = start(listener, first.connection);
    CHECK(!strstr(third.request, "Authorization"));
    hit(third);

    /* This one has a relay of its own, which takes the listener for a proxy. */
    setenv("http_proxy", text_of("%s", getenv("ACCKILN_URL")), 1);
    unsetenv("no_proxy");
    Compilation proxied = start(listener, -1);
    CHECK_CONTAINS(proxied.request, "GET http://127.0.0.1:");
    hit(proxied);
    setenv("no_proxy", "*", 1);
    unsetenv("http_proxy");

    close(holder);
    check_relays_end();
}

static void the_relay_holds_nothing_of_the_build(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0);
    Compilation compilation = start(listen_on_loopback(), -1);
    pid_t relay = relay_of(compilation);
    int holder = hold_relay();
    close(ends[1]);
    hit(compilation);
    CHECK_EQUAL(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 0), 1);
    char folder[8];
    CHECK_EQUAL(readlink(text_of("/proc/%d/cwd", relay), folder, sizeof folder), strlen("/"));
    CHECK_EQUAL(getsid(relay), relay);
    close(holder);
    check_relays_end();
}

static void a_relay_that_is_killed_or_stopped_is_replaced(void)
{
    static const int signals[] = {SIGKILL, SIGSTOP};
    int listener = listen_on_loopback();
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Compilation first = start(listener, -1);
        pid_t relay = relay_of(first);
        int holder = hold_relay();
        hit(first);

        Compilation second = start(listener, first.connection);
        kill(relay, signals[i]);
        second.connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        CHECK_CONTAINS(take_request(second.connection, &(Str){0}), second.request);
        hit(second);
        kill(relay, SIGKILL);
        CHECK_EQUAL(waitpid(relay, NULL, 0), relay);
        close(holder);
        check_relays_end();
    }
}

static void so_is_one_that_the_compilation_has_started(void)
{
    int listener = listen_on_loopback();
    Compilation compilation = start(listener, -1);
    kill(relay_of(compilation), SIGKILL);
    compilation.connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    CHECK_CONTAINS(take_request(compilation.connection, &(Str){0}), compilation.request);
    hit(compilation);
    for (int status; wait(&status) > 0;)
        CHECK(status == 0 || WTERMSIG(status) == SIGKILL);
}

/* More compilations wait at once than one relay could have files for. */
static void a_builds_limits_bind_no_other_and_fail_none(void)
{
    int listener = listen_on_loopback();
    Compilation first = start(listener, -1);
    int holder = hold_relay();
    hit(first);

    struct rlimit usual;
    CHECK(getrlimit(RLIMIT_NOFILE, &usual) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){48, usual.rlim_max}) == 0);
    Compilation limited[20];
    for (size_t i = 0; i < COUNT_OF(limited); i++)
        limited[i] = start(listener, -1);
    CHECK(setrlimit(RLIMIT_NOFILE, &usual) == 0);
    for (size_t i = 0; i < COUNT_OF(limited); i++)
        send_reply(limited[i].connection, HIT);
    for (size_t i = 0; i < COUNT_OF(limited); i++) {
        int status;
        CHECK(waitpid(limited[i].process, &status, 0) > 0 && status == 0);
        close(limited[i].connection);
    }
    close(holder);
    check_relays_end();
}

/* That is how the service learns to cancel the job. */
static void the_connection_of_a_killed_compilation_is_closed(void)
{
    int listener = listen_on_loopback();
    Compilation compilation = start(listener, -1);
    send_reply(compilation.connection,
               "HTTP/1.1 404 X\r\nX-Build: " OUR_BUILD "\r\nContent-Length: 0\r\n\r\n");
    CHECK_CONTAINS(take_request(compilation.connection, &(Str){0}), "POST ");
    int holder = hold_relay();
    kill(compilation.process, SIGKILL);
    CHECK_EQUAL(waitpid(compilation.process, NULL, 0), compilation.process);
    CHECK_EQUAL(read(compilation.connection, &(char){0}, 1), 0);
    close(holder);
    check_relays_end();
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(compilations_share_a_connection_but_no_token),
        TEST(the_relay_holds_nothing_of_the_build),
        TEST(a_relay_that_is_killed_or_stopped_is_replaced),
        TEST(so_is_one_that_the_compilation_has_started),
        TEST(a_builds_limits_bind_no_other_and_fail_none),
        TEST(the_connection_of_a_killed_compilation_is_closed),
    };
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setenv("no_proxy", "*", 1);
    unsetenv("NO_PROXY");
    unsetenv("ACCKILN_TOKEN");
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
