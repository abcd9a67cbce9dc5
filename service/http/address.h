/* Where a request comes from: the peer or, behind a trusted proxy, whom that says it came from. */
#pragma once

#include <netinet/in.h>

#include "service/client.h"
#include "service/flags.h"

/* An IPv4 address is mapped into it. */
typedef struct in6_addr Address;

typedef struct Proxies {
    struct {
        Address address;
        unsigned bits;
    } networks[FLAG_MAX_ITEMS];
    size_t count;
} Proxies;

/* Each item is ADDRESS or ADDRESS/BITS. Logs why it fails. */
bool proxies_read(Proxies *proxies, const FlagList *list);

/* `forwarded_for` is the X-Forwarded-For header, or NULL. */
Address address_of_request(const Proxies *proxies, const struct sockaddr *peer,
                           const char *forwarded_for);

Client address_client(const Address *address);
