#include "client/flang/relay/message.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* A process that was stopped and continued gets EINTR from a socket with a time limit. */
static bool move_all(int socket, void *bytes, size_t size, bool sends)
{
    for (char *at = bytes, *end = at + size; at < end;) {
        size_t left = (size_t)(end - at);
        ssize_t moved = sends ? send(socket, at, left, MSG_NOSIGNAL) : recv(socket, at, left, 0);
        if (moved > 0)
            at += moved;
        else if (moved == 0)
            return errno = ECONNRESET, false;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool message_send(int socket, Str message)
{
    return move_all(socket, &message.size, sizeof message.size, true) &&
           move_all(socket, (char *)message.data, message.size, true);
}

Blob *message_receive(int socket)
{
    size_t size = 0;
    while (!size)
        if (!move_all(socket, &size, sizeof size, false))
            return NULL;
    Blob *message = blob_new(size);
    if (message && move_all(socket, blob_extend(message, size), size, false))
        return message;
    blob_release(message);
    return NULL;
}

void message_add_number(Blob **message, const char *name, long number)
{
    char text[32];
    snprintf(text, sizeof text, "%ld", number);
    bundle_add(message, name, str_from(text));
}

/* A line end follows each value. */
long message_number(Str message, const char *name)
{
    Str text = bundle_find(message, name);
    return text.size ? strtol(text.data, NULL, 10) : 0;
}

Blob *relay_error(const char *text)
{
    Blob *reply = blob_new(0);
    bundle_add(&reply, RELAY_ERROR, str_from(text));
    return reply;
}

bool is_own_peer(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}
