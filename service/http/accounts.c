#include "service/http/accounts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "service/metrics.h"

/* The same tokens give the same clients on each replica, which a node relies on. Once all numbers
 * are taken, accounts share them. */
static Client take_client(Accounts *accounts, Client first)
{
    Client client = first;
    while (accounts->is_taken[client] && (client = (client + 1) % CLIENTS_WITH_TOKENS) != first)
        continue;
    accounts->is_taken[client] = true;
    return client;
}

Account *accounts_open(Accounts *accounts, const ListedToken *token)
{
    Hasher hasher = hasher_start();
    hasher_add(&hasher, token->team);
    hasher_add(&hasher, token->name.size ? STR(" name ") : STR(" token "));
    hasher_add(&hasher, token->name.size ? token->name : token->text);
    Digest identity = hasher_finish(&hasher);
    Client bucket = (Client)(identity.bytes[0] << 8 | identity.bytes[1]) % CLIENTS_WITH_TOKENS;
    Account *account = accounts->buckets[bucket];
    while (account && !digest_equal(&account->identity, &identity))
        account = account->next;
    if (account || !(account = calloc(1, sizeof *account)))
        return account;
    account->identity = identity;
    account->client = take_client(accounts, bucket);
    snprintf(account->name, sizeof account->name, "%.*s", STR_ARGS(token->name));
    snprintf(account->team, sizeof account->team, "%.*s", STR_ARGS(token->team));
    account->next = accounts->buckets[bucket];
    accounts->buckets[bucket] = account;
    return account;
}

void accounts_release(Accounts *accounts)
{
    for (size_t i = 0; i < CLIENTS_WITH_TOKENS; i++)
        for (Account *account; (account = accounts->buckets[i]);) {
            accounts->buckets[i] = account->next;
            free(account);
        }
}

/* Names and teams need no escapes. */
void accounts_write_metrics(const Accounts *accounts, uint64_t (*count_jobs)(void *, Client),
                            void *user, FILE *out)
{
    static const struct {
        const char *name, *type, *help;
    } metrics[] = {
        [TALLY_REQUESTS] = {"client_requests_total", "counter", "Requests with a named token"},
        [TALLY_HITS] = {"client_hits_total", "counter", "Those that the cache answered"},
        [TALLY_MISSES] = {"client_misses_total", "counter", "Those whose result it lacked"},
        [TALLY_REFUSALS] = {"client_refusals_total", "counter", "Those that got 503"},
        [TALLY_RECEIVED] = {"client_received_bytes_total", "counter", "Their bodies"},
        [TALLY_COUNT] = {"client_jobs", "gauge", "Jobs that wait or run"},
    };
    for (size_t i = 0; i < TALLY_COUNT + (size_t)(count_jobs != NULL); i++) {
        metric_describe(out, metrics[i].name, metrics[i].type, metrics[i].help);
        for (size_t bucket = 0; bucket < CLIENTS_WITH_TOKENS; bucket++)
            for (const Account *at = accounts->buckets[bucket]; at; at = at->next)
                if (*at->name)
                    fprintf(out, "acckiln_%s{name=\"%s\",team=\"%s\"} %" PRIu64 "\n",
                            metrics[i].name, at->name, at->team,
                            i < TALLY_COUNT ? at->tallies[i] : count_jobs(user, at->client));
    }
}
