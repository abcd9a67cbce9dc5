/* The listening socket. */
#pragma once

#include <netdb.h>
#include <stdbool.h>

typedef struct Listener {
    int socket;
    char host[NI_MAXHOST]; /* as the operator wrote it, without brackets */
    char address[NI_MAXHOST + NI_MAXSERV + sizeof "[]:"]; /* in numbers, with the real port */
} Listener;

/* `address` is HOST:PORT, [IPV6]:PORT or :PORT for every IPv4 interface. Logs why it fails. */
bool listener_open(Listener *listener, const char *address, bool loopback_only);
