/* Who takes turns, and has a share of each limit: the tokens of one name, a token with no name, or
 * an address that sends no token. */
#pragma once

enum {
    CLIENTS_WITH_TOKENS = 1024,
    CLIENTS_BY_ADDRESS = 1024, /* they follow those, and are found by a hash */
    CLIENT_COUNT = CLIENTS_WITH_TOKENS + CLIENTS_BY_ADDRESS,
};

/* Below CLIENT_COUNT, so it indexes arrays. */
typedef unsigned Client;
