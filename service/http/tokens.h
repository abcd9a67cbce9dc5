/* Who may do what. Only the digests of tokens are kept. */
#pragma once

#include "api/reply.h"
#include "service/http/config.h"

typedef enum Access {
    ACCESS_PUBLIC,
    ACCESS_READ,
    ACCESS_WRITE,
} Access;

typedef struct Token {
    Digest digest;
    Access access;
} Token;

typedef struct Tokens {
    Token *items;
    size_t count;
    Access anonymous; /* of a request with no token */
} Tokens;

/* Logs why it fails. Release the tokens either way. */
bool tokens_load(Tokens *tokens, const HttpConfig *config);
void tokens_release(Tokens *tokens);

/* Sets `*problem` and returns false unless the Authorization header, which may be NULL, gives the
 * access. The time taken says nothing of the tokens' text. */
bool tokens_check(const Tokens *tokens, const char *authorization, Access needed, Reply *problem);
