#include "service/http/tokens.h"

#include <nettle/memops.h>
#include <stdlib.h>
#include <strings.h>

#include "service/log.h"
#include "service/secret.h"

#define SCHEME "Bearer "

typedef struct Grant {
    Tokens *tokens;
    Access access;
} Grant;

static bool add_token(void *user, Str token)
{
    const Grant *grant = user;
    Tokens *tokens = grant->tokens;
    Token *items = reallocarray(tokens->items, tokens->count + 1, sizeof *items);
    if (!items)
        return false;
    tokens->items = items;
    items[tokens->count++] = (Token){digest_of(token), grant->access};
    return true;
}

/* Whoever was given it to read could start jobs. The read-write tokens come first. */
static bool has_token_of_both_kinds(const Tokens *tokens)
{
    const Token *end = tokens->items + tokens->count, *readers = tokens->items;
    while (readers < end && readers->access == ACCESS_WRITE)
        readers++;
    for (const Token *writer = tokens->items; writer < readers; writer++)
        for (const Token *reader = readers; reader < end; reader++)
            if (digest_equal(&writer->digest, &reader->digest))
                return true;
    return false;
}

bool tokens_load(Tokens *tokens, const HttpConfig *config)
{
    const struct {
        TokenSource source;
        Access access;
    } lists[] = {
        {{"ACCKILN_TOKENS", config->tokens, false}, ACCESS_WRITE},
        {{"--tokens-file", config->tokens_file, true}, ACCESS_WRITE},
        {{"ACCKILN_READ_TOKENS", config->read_tokens, false}, ACCESS_READ},
        {{"--read-tokens-file", config->read_tokens_file, true}, ACCESS_READ},
    };
    *tokens = (Tokens){0};
    bool loaded = true;
    for (size_t i = 0; loaded && i < COUNT_OF(lists); i++)
        loaded = secret_read_tokens(lists[i].source, add_token, &(Grant){tokens, lists[i].access});
    tokens->anonymous = !tokens->count            ? ACCESS_WRITE
                        : config->allow_anonymous ? ACCESS_READ
                                                  : ACCESS_PUBLIC;
    if (loaded && tokens->count && has_token_of_both_kinds(tokens))
        return LOG_FAILURE(
            "a read-only token is also among the read-write ones; keep it in one list");
    return loaded;
}

void tokens_release(Tokens *tokens)
{
    free(tokens->items);
}

static Access access_of(const Tokens *tokens, const char *authorization)
{
    if (strncasecmp(authorization, SCHEME, strlen(SCHEME)) != 0)
        return ACCESS_PUBLIC;
    Digest digest = digest_of(str_trim(str_from(authorization + strlen(SCHEME))));
    Access access = ACCESS_PUBLIC;
    for (const Token *token = tokens->items; token < tokens->items + tokens->count; token++)
        if (memeql_sec(&token->digest, &digest, sizeof digest) && token->access > access)
            access = token->access;
    return access;
}

bool tokens_check(const Tokens *tokens, const char *authorization, Access needed, Reply *problem)
{
    bool has_token = authorization && tokens->count;
    Access access = has_token ? access_of(tokens, authorization) : tokens->anonymous;
    if (access >= needed)
        return true;
    if (!has_token)
        return REFUSE(problem, HTTP_UNAUTHORIZED,
                      "this needs a token, sent as 'Authorization: Bearer TOKEN'");
    if (access == ACCESS_PUBLIC)
        return REFUSE(problem, HTTP_UNAUTHORIZED,
                      "the Authorization header holds no bearer token that this server accepts");
    return REFUSE(problem, HTTP_FORBIDDEN, "this token may only read, and cannot start a job");
}
