/* acckiln-relay makes the HTTP requests of one user's compilations, and ends soon after the last:
 *
 *     acckiln-relay PATH [AUTHORITIES] <SOCKET >LISTENER
 *
 * It serves the client that started it on SOCKET, and later ones that connect to LISTENER, which is
 * bound to PATH. So a build pays once, and not for each file, for loading libcurl (5 ms), reading
 * the system's certificates (25 ms), and the round trips of DNS, TCP and TLS. It keeps no results.
 */
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/flang/relay/message.h"
#include "client/flang/relay/transfer.h"
#include "client/flang/support.h"

enum {
    IDLE_MS = 2000,
    MAX_CLIENTS = 128,
    DESCRIPTORS_PER_CLIENT = 8, /* four for good, and some more while a name is looked up */
};

typedef struct Client {
    pthread_t thread;
    int socket;
} Client;

typedef struct Clients {
    Client *items[MAX_CLIENTS];
    size_t count;
} Clients;

static void *serve(void *user)
{
    const Client *client = user;
    bool is_sent = true;
    for (Blob *request; is_sent && (request = message_receive(client->socket));) {
        Blob *reply = transfer(blob_str(request), client->socket);
        is_sent = reply && message_send(client->socket, blob_str(reply));
        blob_release(request);
        blob_release(reply);
    }
    close(client->socket);
    return NULL;
}

static bool admit(Clients *clients, int socket)
{
    Client *client = socket >= 0 && is_own_peer(socket) ? malloc(sizeof *client) : NULL;
    if (client) {
        client->socket = socket;
        if (pthread_create(&client->thread, NULL, serve, client) == 0) {
            clients->items[clients->count++] = client;
            return true;
        }
    }
    free(client);
    close(socket);
    return false;
}

/* Forgets those that have left. `join` may wait for that. */
static void dismiss(Clients *clients, int (*join)(pthread_t, void **))
{
    for (size_t i = clients->count; i--;) {
        if (join(clients->items[i]->thread, NULL) == 0) {
            free(clients->items[i]);
            clients->items[i] = clients->items[--clients->count];
        }
    }
}

/* Returns when the relay is idle or full. A client that comes after that starts another. */
static void admit_all(Clients *clients, int listener)
{
    size_t room = MIN(MAX_CLIENTS, sysconf(_SC_OPEN_MAX) / DESCRIPTORS_PER_CLIENT);
    for (;;) {
        int ready = poll(&(struct pollfd){listener, POLLIN, 0}, 1, IDLE_MS);
        dismiss(clients, pthread_tryjoin_np);
        if (ready <= 0 ? !clients->count
                       : clients->count >= room || !admit(clients, accept(listener, NULL, NULL)))
            return;
    }
}

/* 0 if there is no such file. */
static ino_t inode_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

static const char *absolute(const char *path)
{
    char folder[PATH_MAX];
    return *path != '/' && getcwd(folder, sizeof folder) ? format("%s/%s", folder, path) : path;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        die("acckiln-relay is for acckiln-flang to run");
    signal(SIGPIPE, SIG_IGN);
    const char *path = absolute(argv[1]);
    ino_t own_name = inode_of(path);
    Clients clients = {0};
    /* It must not keep the build's folder busy. */
    bool has_started = transfers_start(argv[2]) && chdir("/") == 0 && admit(&clients, STDIN_FILENO);
    if (has_started)
        admit_all(&clients, STDOUT_FILENO);
    if (inode_of(path) == own_name) /* or another relay has taken it over */
        unlink(path);
    close(STDOUT_FILENO);
    dismiss(&clients, pthread_join);
    transfers_end();
    return has_started ? EXIT_SUCCESS : EXIT_FAILURE;
}
