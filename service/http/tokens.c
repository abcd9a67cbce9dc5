#include "service/http/tokens.h"

#include <nettle/memops.h>
#include <stdlib.h>
#include <strings.h>

#include "service/log.h"

#define SCHEME "Bearer "

typedef struct Token {
    Digest digest;
    Permission access;
    Team team;
    Account *account;
} Token;

typedef struct Grant {
    TokenList *list;
    Accounts *accounts;
    Permission access;
} Grant;

static bool add_token(void *user, const ListedToken *token)
{
    const Grant *grant = user;
    TokenList *list = grant->list;
    Account *account = accounts_open(grant->accounts, token);
    Token *items = account ? reallocarray(list->items, list->count + 1, sizeof *items) : NULL;
    if (!items)
        return false;
    list->items = items;
    items[list->count++] =
        (Token){digest_of(token->text), grant->access, team_named(token->team), account};
    return true;
}

static int compare_tokens(const void *a, const void *b)
{
    return memcmp(&((const Token *)a)->digest, &((const Token *)b)->digest, sizeof(Digest));
}

/* Whoever was given a token to read could start jobs, or see another team's results. */
static bool check_repeats(TokenList *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof(Token), compare_tokens);
    for (size_t i = 1; i < list->count; i++) {
        const Token *token = &list->items[i], *before = token - 1;
        if (!digest_equal(&token->digest, &before->digest))
            continue;
        if (token->access != before->access)
            return LOG_FAILURE(
                "a read-only token is also among the read-write ones; keep it in one list");
        if (token->account != before->account)
            return LOG_FAILURE("a token is listed twice, with different names or teams");
    }
    return true;
}

/* A source that is set must hold a token, so no reload leaves the server open. */
bool tokens_reload(Tokens *tokens, const HttpConfig *config)
{
    const struct {
        TokenSource source;
        Permission access;
    } sources[] = {
        {{"ACCKILN_TOKENS", config->tokens, false}, ACCESS_WRITE},
        {{"--tokens-file", config->tokens_file, true}, ACCESS_WRITE},
        {{"ACCKILN_READ_TOKENS", config->read_tokens, false}, ACCESS_READ},
        {{"--read-tokens-file", config->read_tokens_file, true}, ACCESS_READ},
    };
    TokenList list = {0};
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < COUNT_OF(sources); i++)
        is_sound = secret_read_tokens(sources[i].source, add_token,
                                      &(Grant){&list, &tokens->accounts, sources[i].access});
    is_sound = is_sound && check_repeats(&list);
    if (is_sound) {
        pthread_rwlock_wrlock(&tokens->lock);
        TokenList old = tokens->list;
        tokens->list = list;
        list = old;
        pthread_rwlock_unlock(&tokens->lock);
    }
    free(list.items);
    return is_sound;
}

bool tokens_load(Tokens *tokens, const HttpConfig *config)
{
    tokens->lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    bool is_loaded = tokens_reload(tokens, config);
    tokens->anonymous = !tokens->list.count       ? ACCESS_WRITE
                        : config->allow_anonymous ? ACCESS_READ
                                                  : ACCESS_PUBLIC;
    return is_loaded;
}

void tokens_release(Tokens *tokens)
{
    free(tokens->list.items);
    accounts_release(&tokens->accounts);
}

/* Zeros for none. */
static Token find_token(Tokens *tokens, const char *authorization)
{
    Token found = {0};
    if (strncasecmp(authorization, SCHEME, strlen(SCHEME)) != 0)
        return found;
    Digest digest = digest_of(str_trim(str_from(authorization + strlen(SCHEME))));
    pthread_rwlock_rdlock(&tokens->lock);
    for (size_t i = 0; i < tokens->list.count; i++)
        if (memeql_sec(&tokens->list.items[i].digest, &digest, sizeof digest))
            found = tokens->list.items[i];
    pthread_rwlock_unlock(&tokens->lock);
    return found;
}

Caller tokens_identify(Tokens *tokens, const char *authorization, Address address)
{
    bool has_token = authorization && tokens->anonymous != ACCESS_WRITE;
    Token token =
        has_token ? find_token(tokens, authorization) : (Token){.access = tokens->anonymous};
    Client client = token.account ? token.account->client : address_client(&address);
    return (Caller){address, token.access, client, token.team, token.account, has_token};
}

bool caller_check(const Caller *caller, Permission needed, Reply *problem)
{
    if (caller->access >= needed)
        return true;
    if (!caller->has_token)
        return REFUSE(problem, HTTP_UNAUTHORIZED,
                      "this needs a token, sent as 'Authorization: Bearer TOKEN'");
    if (!caller->account)
        return REFUSE(problem, HTTP_UNAUTHORIZED,
                      "the Authorization header holds no bearer token that this server accepts");
    return REFUSE(problem, HTTP_FORBIDDEN, "this token may only read, and cannot start a job");
}
