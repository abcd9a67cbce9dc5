/* The holders of tokens, and what each has asked of the server. An account outlasts a reload of the
 * tokens, so its counts and its turns go on. One thread opens accounts; any may use them. */
#pragma once

#include <stdatomic.h>
#include <stdio.h>

#include "service/client.h"
#include "service/secret.h"
#include "storage/digest.h"

typedef enum Tally {
    TALLY_REQUESTS,
    TALLY_HITS,
    TALLY_MISSES,
    TALLY_REFUSALS,
    TALLY_RECEIVED,
    TALLY_COUNT,
} Tally;

typedef struct Account {
    Digest identity; /* of its name and team or, with no name, of its token and team */
    Client client;
    char name[SECRET_MAX_LABEL + 1], team[SECRET_MAX_LABEL + 1]; /* may be empty */
    _Atomic uint64_t tallies[TALLY_COUNT];
    struct Account *next;
} Account;

/* Starts as zeros. */
typedef struct Accounts {
    Account *_Atomic buckets[CLIENTS_WITH_TOKENS];
    bool is_taken[CLIENTS_WITH_TOKENS];
} Accounts;

/* Finds the token's account, or makes it. Returns NULL when memory has run out. */
Account *accounts_open(Accounts *accounts, const ListedToken *token);
void accounts_release(Accounts *accounts);

/* For those that have a name. `count_jobs` may be NULL. */
void accounts_write_metrics(const Accounts *accounts, uint64_t (*count_jobs)(void *, Client),
                            void *user, FILE *out);
