#include "service/http/tokens.h"

#include <nettle/memops.h>
#include <stdlib.h>
#include <strings.h>

#include "service/log.h"
#include "service/secret.h"

#define SCHEME "Bearer "

static bool add_tokens(Tokens *tokens, Str text, Access access, const char *origin)
{
    size_t before = tokens->count;
    for (Str token; (token = secret_next_token(&text)).size;) {
        Token *items = reallocarray(tokens->items, tokens->count + 1, sizeof *items);
        if (!items)
            return LOG_FAILURE("out of memory");
        tokens->items = items;
        items[tokens->count++] = (Token){digest_of(token), access};
    }
    /* An empty secret must not leave the server open. */
    return tokens->count > before || LOG_FAILURE("%s holds no token", origin);
}

static bool add_file(Tokens *tokens, const char *path, Access access)
{
    if (!path)
        return true;
    Blob *text = secret_read(path);
    bool added = text && add_tokens(tokens, blob_str(text), access, path);
    blob_release(text);
    return added;
}

static bool add_variable(Tokens *tokens, const char *text, Access access, const char *name)
{
    return !text || add_tokens(tokens, str_from(text), access, name);
}

bool tokens_load(Tokens *tokens, const HttpConfig *config)
{
    *tokens = (Tokens){0};
    bool loaded = add_variable(tokens, config->tokens, ACCESS_WRITE, "ACCKILN_TOKENS") &&
                  add_file(tokens, config->tokens_file, ACCESS_WRITE) &&
                  add_variable(tokens, config->read_tokens, ACCESS_READ, "ACCKILN_READ_TOKENS") &&
                  add_file(tokens, config->read_tokens_file, ACCESS_READ);
    tokens->anonymous = !tokens->count            ? ACCESS_WRITE
                        : config->allow_anonymous ? ACCESS_READ
                                                  : ACCESS_PUBLIC;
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
