#include "client/flang/remote/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "client/flang/memo.h"
#include "storage/digest.h"

#define PROGRAM "acckiln-relay"

enum {
    PATIENCE_SECONDS = 10, /* a relay that works speaks every second */
    MAX_STARTS = 2,        /* for one request */
};

/* Whether libcurl, OpenSSL, the resolver or the loader reads it. */
static bool shapes_requests(const char *setting)
{
    static const char *const prefixes[] = {
        "CURL_", "HOSTALIASES=", "LD_", "LOCALDOMAIN=", "OPENSSL", "RES_", "SSL"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (has_prefix(setting, prefixes[i]))
            return true;
    return strcasestr(setting, "_proxy=");
}

/* By a name that means the same to the relay, and outlasts this build's folder. NULL for none. */
static const char *authorities_file(void)
{
    const char *path = variable("ACCKILN_CA_FILE");
    char real[PATH_MAX];
    return path && realpath(path, real) ? format("%s", real) : path;
}

/* Compilations share a relay only if one of their own would do just the same. Machines and
 * containers may share a home. The service's address and the token go with each request. */
static const char *relay_name(void)
{
    static const int resources[] = {RLIMIT_AS,     RLIMIT_CPU,   RLIMIT_DATA,
                                    RLIMIT_NOFILE, RLIMIT_NPROC, RLIMIT_STACK};
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    const char *authorities = authorities_file();
    const char *text =
        format("%s %u %s %s %s", host, geteuid(), file_stamp(beside_program(PROGRAM)),
               link_text("/proc/self/ns/net"), link_text("/proc/self/ns/mnt"));
    if (authorities)
        text = format("%s %s %s", text, authorities, file_stamp(authorities));
    struct rlimit limit;
    for (size_t i = 0; i < COUNT_OF(resources) && getrlimit(resources[i], &limit) == 0; i++)
        text = format("%s %ju", text, (uintmax_t)limit.rlim_cur);
    for (char **setting = environ; *setting; setting++)
        if (shapes_requests(*setting))
            text = format("%s\n%s", text, *setting);
    Digest digest = digest_of(str_from(text));
    return format("relay-%.32s", digest_text(&digest).text);
}

static int with_patience(int socket)
{
    struct timeval patience = {PATIENCE_SECONDS, 0};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    return socket;
}

/* Returns a new socket that has connected or is listening, or else failed to. An address holds too
 * few bytes for some folders' paths. */
static int open_socket(const char *name, bool listens)
{
    int folder = open(memo_path("."), O_PATH | O_CLOEXEC);
    int end = with_patience(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder, name);
    if (!listens)
        (void)connect(end, (struct sockaddr *)&address, sizeof address);
    else if (bind(end, (struct sockaddr *)&address, sizeof address) == 0)
        listen(end, SOMAXCONN);
    close(folder);
    return end;
}

/* In a session of its own, and with none of the build's files, so that nothing waits for it and no
 * other build's terminal stops it. Returns an error number. */
static int spawn_relay(const char *path, int client, int listener)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, client, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, listener, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const char *command[] = {beside_program(PROGRAM), path, authorities_file(), NULL};
    int error = posix_spawn(NULL, command[0], &files, &attributes, (char **)command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* It serves this client even where it can have no name. Returns -1 with errno if it cannot start.
 */
static int start_relay(const char *name)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    const char *path = memo_path(name);
    unlink(path);
    int listener = open_socket(name, true), error = spawn_relay(path, ends[1], listener);
    close(listener);
    close(ends[1]);
    if (!error)
        return with_patience(ends[0]);
    close(ends[0]);
    unlink(path);
    errno = error;
    return -1;
}

static Blob *ask(int relay, Str request)
{
    return relay >= 0 && message_send(relay, request) ? message_receive(relay) : NULL;
}

/* A relay may be ending, or be killed with the build that started it. A request can always be made
 * again. */
Blob *relay_exchange(Str request)
{
    static int relay = -1;
    static const char *name;
    if (!name) {
        name = relay_name();
        relay = open_socket(name, false);
    }
    Blob *reply = is_own_peer(relay) ? ask(relay, request) : NULL;
    for (int i = 0; !reply && i < MAX_STARTS; i++) {
        close(relay);
        reply = ask(relay = start_relay(name), request);
    }
    if (reply)
        return reply;
    const char *cause = strerror(errno);
    return relay_error(format("cannot use %s: %s", beside_program(PROGRAM), cause));
}
