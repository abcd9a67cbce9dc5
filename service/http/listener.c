#include "service/http/listener.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/str.h"
#include "service/log.h"

static bool is_port(const char *text)
{
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

static struct addrinfo *resolve(Listener *listener, const char *address)
{
    const char *colon = strrchr(address, ':');
    if (!colon || !is_port(colon + 1)) {
        log_line("--listen takes HOST:PORT, such as 127.0.0.1:8080, not '%s'", address);
        return NULL;
    }
    Str host = str_between(address, colon);
    if (host.size >= 2 && host.data[0] == '[' && colon[-1] == ']')
        host = (Str){host.data + 1, host.size - 2};
    if (!host.size)
        host = STR("0.0.0.0");
    snprintf(listener->host, sizeof listener->host, "%.*s", STR_ARGS(host));

    struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    int status = getaddrinfo(listener->host, colon + 1, &hints, &found);
    if (status != 0)
        log_line("cannot listen on %s: %s", address, gai_strerror(status));
    return found;
}

/* For a name with both kinds of address, such as localhost, more clients reach the IPv4 one. */
static const struct addrinfo *prefer_ipv4(const struct addrinfo *found)
{
    for (const struct addrinfo *choice = found; choice; choice = choice->ai_next)
        if (choice->ai_family == AF_INET)
            return choice;
    return found;
}

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
           IN_LOOPBACKNET;
}

static bool describe(Listener *listener, bool is_ipv6)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST], port[NI_MAXSERV];
    if (getsockname(listener->socket, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    snprintf(listener->address, sizeof listener->address, is_ipv6 ? "[%s]:%s" : "%s:%s", host,
             port);
    return true;
}

static bool bind_to(Listener *listener, const struct addrinfo *choice, const char *address)
{
    const int on = 1;
    listener->socket = socket(choice->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener->socket >= 0 &&
        setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(listener->socket, choice->ai_addr, choice->ai_addrlen) == 0 &&
        listen(listener->socket, SOMAXCONN) == 0 &&
        describe(listener, choice->ai_family == AF_INET6))
        return true;
    log_line("cannot listen on %s: %s", address, strerror(errno));
    if (listener->socket >= 0)
        close(listener->socket);
    listener->socket = -1;
    return false;
}

bool listener_open(Listener *listener, const char *address, bool loopback_only)
{
    struct addrinfo *found = resolve(listener, address);
    if (!found)
        return false;
    const struct addrinfo *choice = prefer_ipv4(found);
    bool opened = loopback_only && !is_loopback(choice->ai_addr)
                      ? LOG_FAILURE("%s is not a loopback address, so clients must authenticate: "
                                    "set ACCKILN_TOKENS or --tokens-file, or pass "
                                    "--allow-anonymous to let in anyone who can reach it",
                                    address)
                      : bind_to(listener, choice, address);
    freeaddrinfo(found);
    return opened;
}
