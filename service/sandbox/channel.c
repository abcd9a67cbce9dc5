#include "service/sandbox/channel.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

static bool fail(Channel *channel, ChannelStatus status)
{
    channel->status = status;
    return false;
}

/* Call with the result of a send or receive. Waits, if that would have blocked. */
static bool may_go_on(Channel *channel, ssize_t moved, short event)
{
    if (moved == 0 || (moved < 0 && errno != EAGAIN))
        return fail(channel, CHANNEL_CLOSED);
    Milliseconds now = clock_now();
    if (now >= channel->deadline)
        return fail(channel, CHANNEL_TIMED_OUT);
    if (moved > 0)
        return true;
    struct pollfd watched[] = {{channel->socket, event, 0}, {channel->cancel, POLLIN, 0}};
    poll(watched, COUNT_OF(watched), (int)(channel->deadline - now));
    return !watched[1].revents || fail(channel, CHANNEL_CANCELLED);
}

bool channel_send(Channel *channel, Pieces parts)
{
    while (parts.count) {
        struct msghdr message = {.msg_iov = parts.first, .msg_iovlen = parts.count};
        ssize_t sent = sendmsg(channel->socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (!may_go_on(channel, sent, POLLOUT))
            return false;
        parts_advance(&parts, sent > 0 ? (size_t)sent : 0);
    }
    return true;
}

bool channel_receive(Channel *channel, void *buffer, size_t size)
{
    for (char *at = buffer, *end = at + size; at < end;) {
        ssize_t received = recv(channel->socket, at, (size_t)(end - at), MSG_DONTWAIT);
        if (!may_go_on(channel, received, POLLIN))
            return false;
        at += received > 0 ? received : 0;
    }
    return true;
}
