#include "service/http/guard.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <strings.h>

bool guard_framing(const Headers *headers, Reply *problem)
{
    if (headers->conflict)
        return REFUSE(problem, HTTP_BAD_REQUEST, "the request has two different %s headers",
                      headers->conflict);
    if (!headers->transfer_encoding)
        return true;
    if (headers->content_length)
        return REFUSE(problem, HTTP_BAD_REQUEST,
                      "the request has both Content-Length and Transfer-Encoding");
    return strcasecmp(headers->transfer_encoding, "chunked") == 0 ||
           REFUSE(problem, HTTP_BAD_REQUEST, "the only Transfer-Encoding is 'chunked'");
}

bool guard_origin(const Headers *headers, Reply *problem)
{
    if (!headers->origin)
        return true;
    /* The scheme is left out, since a proxy in front may be the one that speaks TLS. */
    const char *authority = strstr(headers->origin, "://");
    return (authority && headers->host && strcasecmp(authority + 3, headers->host) == 0) ||
           REFUSE(problem, HTTP_FORBIDDEN, "a page from '%.*s' may not use this server",
                  QUOTED_ARGS(str_from(headers->origin)));
}

static bool is_address(const char *name)
{
    struct in6_addr address;
    return inet_pton(AF_INET, name, &address) == 1 || inet_pton(AF_INET6, name, &address) == 1;
}

bool guard_host(const Headers *headers, const char *own_name, Reply *problem)
{
    if (!headers->host)
        return true; /* browsers always send one */
    bool has_brackets = headers->host[0] == '[';
    const char *start = headers->host + has_brackets;
    char name[NI_MAXHOST];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, has_brackets ? "]" : ":"), start);
    return is_address(name) || strcasecmp(name, "localhost") == 0 ||
           strcasecmp(name, own_name) == 0 ||
           REFUSE(problem, HTTP_FORBIDDEN,
                  "this server does not answer to the name '%.*s'; use localhost, or start it "
                  "with tokens or --allow-anonymous",
                  QUOTED_ARGS(str_from(name)));
}
