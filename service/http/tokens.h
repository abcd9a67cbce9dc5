/* Who may do what. Only the digests of tokens are kept. */
#pragma once

#include <pthread.h>

#include "api/key.h"
#include "api/reply.h"
#include "service/http/accounts.h"
#include "service/http/address.h"
#include "service/http/config.h"

typedef enum Permission {
    ACCESS_PUBLIC,
    ACCESS_READ,
    ACCESS_WRITE,
} Permission;

/* Who has sent a request. */
typedef struct Caller {
    Address address;
    Permission access;
    Client client;
    Team team;
    Account *account; /* NULL without a token that the server accepts */
    bool has_token;   /* perhaps a wrong one */
} Caller;

typedef struct TokenList {
    struct Token *items;
    size_t count;
} TokenList;

/* Starts as zeros. */
typedef struct Tokens {
    Permission anonymous; /* of a request with no token; ACCESS_WRITE if the server has none */
    Accounts accounts;
    pthread_rwlock_t lock; /* for the list */
    TokenList list;
} Tokens;

/* These log why they fail. Release the tokens either way. A reload that fails changes nothing. */
bool tokens_load(Tokens *tokens, const HttpConfig *config);
bool tokens_reload(Tokens *tokens, const HttpConfig *config);
void tokens_release(Tokens *tokens);

/* The Authorization header may be NULL. The time taken says nothing of the tokens' text. */
Caller tokens_identify(Tokens *tokens, const char *authorization, Address address);

/* Sets `*problem` and returns false unless the caller has the access. */
bool caller_check(const Caller *caller, Permission needed, Reply *problem);
