#include "tests/remote/scripted.h"

#include <arpa/inet.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

#include "core/base/build_identity.h"

enum {
    MAX_REQUEST_SIZE = 4096
};

int listen_on_loopback(void)
{
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    CHECK(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0);
    CHECK(getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    setenv("ACCKILN_URL", text_of("http://127.0.0.1:%d/", ntohs(address.sin_port)), 1);
    return listener;
}

pid_t start_remote(const char *const *arguments)
{
    write_file("in", STR(IR));
    setenv("XDG_CACHE_HOME", getcwd(test_alloc(PATH_MAX), PATH_MAX), 1);
    pid_t child = fork();
    if (child != 0)
        return child;
    const char *words[8] = {REMOTE_PROGRAM};
    for (size_t i = 0; arguments[i]; i++)
        words[i + 1] = arguments[i];
    if (freopen("in", "r", stdin) && freopen("out", "w+", stdout) && freopen("log", "w", stderr))
        execv(REMOTE_PROGRAM, (char **)words);
    _exit(EX_OSERR);
}

const char *take_request(int connection, Str *upload)
{
    char *head = test_alloc(MAX_REQUEST_SIZE);
    for (size_t size = 0; !strstr(head, "\r\n\r\n"); size++)
        CHECK(size + 1 < MAX_REQUEST_SIZE && read(connection, head + size, 1) == 1);
    const char *length = strstr(head, "Content-Length:");
    if (length) {
        size_t size = strtoul(strchr(length, ':') + 1, NULL, 10);
        char *body = test_alloc(size);
        CHECK_EQUAL(recv(connection, body, size, MSG_WAITALL), size);
        *upload = (Str){body, size};
    }
    return head;
}

void send_reply(int connection, const char *reply)
{
    const char *mark = strstr(reply, OUR_BUILD);
    if (mark)
        reply = text_of("%.*s%s%s", (int)(mark - reply), reply, build_identity,
                        mark + strlen(OUR_BUILD));
    CHECK_EQUAL(write(connection, reply, strlen(reply)), strlen(reply));
}

Run finish_remote(pid_t child, Run result)
{
    CHECK(waitpid(child, &result.status, 0) == child && WIFEXITED(result.status));
    result.status = WEXITSTATUS(result.status);
    result.output = read_file("out").data;
    result.messages = read_file("log").data;
    return result;
}

void check_success(Run result, const char *output, const char *messages)
{
    CHECK_CONTAINS(text_of("<%s>", result.messages), text_of("<%s>", messages));
    CHECK_CONTAINS(text_of("<%s>", result.output), text_of("<%s>", output));
    CHECK_EQUAL(result.status, 0);
}
