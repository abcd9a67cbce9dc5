#include "service/http/address.h"

#include <arpa/inet.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "service/log.h"

enum {
    IPV4_BITS = 32,
    IPV6_BITS = 128,
};

static Address map_ipv4(struct in_addr address)
{
    return (Address){.s6_addr32 = {0, 0, htonl(UINT16_MAX), address.s_addr}};
}

/* Returns how many bits the text gave, or 0 if it is no address. */
static unsigned parse(Str text, Address *address)
{
    char copy[INET6_ADDRSTRLEN + 1];
    snprintf(copy, sizeof copy, "%.*s", STR_ARGS(str_trim(text)));
    struct in_addr ipv4;
    if (inet_pton(AF_INET, copy, &ipv4) != 1)
        return inet_pton(AF_INET6, copy, address) == 1 ? IPV6_BITS : 0;
    *address = map_ipv4(ipv4);
    return IPV4_BITS;
}

bool proxies_read(Proxies *proxies, const FlagList *list)
{
    for (proxies->count = 0; proxies->count < list->count; proxies->count++) {
        const char *item = list->items[proxies->count], *slash = strchrnul(item, '/');
        unsigned most = parse(str_between(item, slash), &proxies->networks[proxies->count].address);
        char *end = NULL;
        unsigned long bits = *slash ? strtoul(slash + 1, &end, 10) : most;
        if (!most || bits > most || (end && (*end || end == slash + 1)))
            return LOG_FAILURE("--trusted-proxy takes an address or a network, such as "
                               "10.0.0.0/8, not '%s'",
                               item);
        proxies->networks[proxies->count].bits = (unsigned)bits + IPV6_BITS - most;
    }
    return true;
}

static bool start_alike(const Address *a, const Address *b, unsigned bits)
{
    unsigned whole = bits / CHAR_BIT, rest = bits % CHAR_BIT;
    return memcmp(a, b, whole) == 0 &&
           (!rest || !((a->s6_addr[whole] ^ b->s6_addr[whole]) >> (CHAR_BIT - rest)));
}

static bool is_trusted(const Proxies *proxies, const Address *address)
{
    for (size_t i = 0; i < proxies->count; i++)
        if (start_alike(address, &proxies->networks[i].address, proxies->networks[i].bits))
            return true;
    return false;
}

/* Some proxies write 192.0.2.1:55 or [2001:db8::1]:55. */
static Str without_port(Str text)
{
    text = str_trim(text);
    const char *bracket = memchr(text.data, ']', text.size);
    if (bracket && text.data[0] == '[')
        return str_between(text.data + 1, bracket);
    const char *colon = memchr(text.data, ':', text.size);
    return colon && colon == memrchr(text.data, ':', text.size) ? str_between(text.data, colon)
                                                                : text;
}

/* Each proxy adds its peer at the end. What stands before the last stranger is the stranger's own
 * text. */
Address address_of_request(const Proxies *proxies, const struct sockaddr *peer,
                           const char *forwarded_for)
{
    Address address = peer->sa_family == AF_INET6
                          ? ((const struct sockaddr_in6 *)peer)->sin6_addr
                          : map_ipv4(((const struct sockaddr_in *)peer)->sin_addr);
    for (Str rest = str_from(forwarded_for ? forwarded_for : "");
         rest.size && is_trusted(proxies, &address);) {
        const char *comma = memrchr(rest.data, ',', rest.size);
        Address earlier;
        Str last = str_between(comma ? comma + 1 : rest.data, rest.data + rest.size);
        if (!parse(without_port(last), &earlier))
            break;
        address = earlier;
        rest.size = comma ? (size_t)(comma - rest.data) : 0;
    }
    return address;
}

Client address_client(const Address *address)
{
    return CLIENTS_WITH_TOKENS + XXH3_64bits(address, sizeof *address) % CLIENTS_BY_ADDRESS;
}
