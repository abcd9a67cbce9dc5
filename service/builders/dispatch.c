/* Sends a build to the best node, and on to the next best until one settles it. */
#include "service/builders/roster.h"
#include "service/log.h"
#include "toolchain/target.h"

enum {
    /* A node whose connection broke gets a second try, since one URL may stand for a pool. */
    MAX_TRIES = 2,
    /* A tool that crashes on two nodes would crash on all. */
    MAX_CRASHES = 2,
};

typedef struct Dispatch {
    Builders *builders;
    const BuildRequest *request;
    Milliseconds deadline; /* 0 for none */
    unsigned tries[BUILDERS_MAX_NODES];
    unsigned crashes;
} Dispatch;

static bool offers_all(const Node *node, const BuildRequest *request)
{
    for (size_t i = 0; i < request->target_count; i++)
        if (!toolchain_offers(&node->status.toolchain, request->targets[i]))
            return false;
    return true;
}

/* A node that was down a moment ago may be back, so it is worth a try when no other is. */
static bool is_candidate(const Dispatch *dispatch, size_t index)
{
    const Node *node = &dispatch->builders->nodes[index];
    return dispatch->tries[index] < MAX_TRIES && node->state != NODE_SILENT &&
           (!node->status.slots || offers_all(node, dispatch->request));
}

static bool is_better(const Dispatch *dispatch, size_t index, size_t other, Milliseconds now)
{
    double ranks[2][5];
    for (size_t side = 0; side < 2; side++) {
        size_t at = side ? other : index;
        const Node *node = &dispatch->builders->nodes[at];
        double *rank = ranks[side];
        *rank++ = node->state != NODE_UP;
        *rank++ = node->check_began && now - node->check_began > ROSTER_LATE;
        *rank++ = dispatch->tries[at];
        *rank++ = (double)(node->foreign_builds + node->health.running) /
                  (double)(node->status.slots ? node->status.slots : 1);
        *rank = (double)node->last_turn;
    }
    for (size_t i = 0; i < COUNT_OF(ranks[0]); i++)
        if (ranks[0][i] != ranks[1][i])
            return ranks[0][i] < ranks[1][i];
    return false;
}

static Node *claim_node(Dispatch *dispatch)
{
    Builders *builders = dispatch->builders;
    pthread_mutex_lock(&builders->lock);
    Milliseconds now = clock_now();
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < builders->node_count; i++)
        if (is_candidate(dispatch, i) && (best == SIZE_MAX || is_better(dispatch, i, best, now)))
            best = i;
    Node *node = best == SIZE_MAX ? NULL : &builders->nodes[best];
    if (node) {
        dispatch->tries[best] += node->state == NODE_UP ? 1 : MAX_TRIES;
        node->health.running++;
        node->last_turn = ++builders->turns;
    }
    pthread_mutex_unlock(&builders->lock);
    return node;
}

static void release_node(Dispatch *dispatch, Node *node, Contact contact, const NodeStatus *status,
                         const BuildResult *result)
{
    Builders *builders = dispatch->builders;
    if (contact != CONTACT_LOST)
        dispatch->tries[node - builders->nodes] = MAX_TRIES;
    pthread_mutex_lock(&builders->lock);
    node->health.running--;
    bool has_failed = result->status == BUILD_UNAVAILABLE || result->status == BUILD_FAILED;
    node->health.builds += contact == CONTACT_ANSWERED && !has_failed;
    node->health.failures += has_failed;
    if (result->status == BUILD_OK)
        roster_note_up(node, status);
    else if (contact == CONTACT_LOST && node->state != NODE_SILENT)
        roster_note_trouble(node, NODE_DOWN, result->message);
    pthread_mutex_unlock(&builders->lock);
    if (result->status == BUILD_FAILED)
        log_line("a build failed on the GPU node %s: %s", node->health.url, result->message);
}

static bool is_overdue(const Dispatch *dispatch)
{
    return dispatch->deadline && clock_now() + 1 >= dispatch->deadline;
}

static BuildResult try_node(Dispatch *dispatch, Node *node)
{
    BuildRequest request = *dispatch->request;
    Milliseconds now = clock_now();
    if (dispatch->deadline)
        request.timeout = dispatch->deadline > now ? dispatch->deadline - now : 1;
    /* A connection for each build lets a balancer in front of a pool spread them. */
    Remote remote = {&dispatch->builders->options, node->health.url, NULL};
    NodeStatus status;
    BuildResult result;
    Contact contact = remote_build(&remote, &request, &node->silences, &status, &result);
    remote_close(&remote);
    release_node(dispatch, node, contact, &status, &result);
    return result;
}

/* No node took the build: it may be that none could, however long the caller waited. */
static void explain_unavailable(const Dispatch *dispatch, BuildResult *result)
{
    Builders *builders = dispatch->builders;
    pthread_mutex_lock(&builders->lock);
    const Node *up = NULL, *able = NULL;
    for (const Node *node = builders->nodes; node < builders->nodes + builders->node_count;
         node++) {
        up = node->state == NODE_UP ? node : up;
        able = offers_all(node, dispatch->request) ? node : able;
    }
    BuildResult last = *result;
    if (up && !able)
        toolchain_check_targets(&up->status.toolchain, dispatch->request, result);
    else
        build_fail(result, BUILD_UNAVAILABLE, "no GPU node %s: %.1024s",
                   up ? "can take the build now" : "is up",
                   *last.message ? last.message : (able ? able : builders->nodes)->trouble);
    pthread_mutex_unlock(&builders->lock);
}

static BuildResult build_on_nodes(Dispatch *dispatch)
{
    BuildResult outcome = {.status = BUILD_UNAVAILABLE};
    for (Node *node; dispatch->crashes < MAX_CRASHES && (node = claim_node(dispatch));) {
        BuildResult result = try_node(dispatch, node);
        if (result.status == BUILD_FAILED)
            dispatch->crashes++;
        else if (result.status != BUILD_UNAVAILABLE && result.status != BUILD_UNSUPPORTED)
            return result;
        if (outcome.status == BUILD_UNAVAILABLE)
            outcome = result;
        if (is_overdue(dispatch)) {
            build_fail(&outcome, BUILD_TIMED_OUT, "no GPU node finished the build within %.3g s",
                       clock_seconds(dispatch->request->timeout));
            break;
        }
    }
    if (outcome.status == BUILD_UNAVAILABLE)
        explain_unavailable(dispatch, &outcome);
    return outcome;
}

/* A lookup that follows at once must find the result under the identity that it has. */
static BuildResult build_here(Builders *builders, const BuildRequest *request)
{
    BuildResult result = toolchain_build_identified(builders->local, request);
    pthread_mutex_lock(&builders->lock);
    bool is_known = digest_equal(&builders->nodes[0].status.toolchain.identity, &result.identity);
    pthread_mutex_unlock(&builders->lock);
    if (result.status == BUILD_OK && !is_known)
        roster_check_local(builders);
    return result;
}

BuildResult builders_build(Builders *builders, const BuildRequest *request)
{
    if (builders->local)
        return build_here(builders, request);
    Target targets[BUILD_MAX_TARGETS];
    BuildResult result = {0};
    if (!targets_parse(request, targets, &result))
        return result;
    Milliseconds deadline = request->timeout ? clock_now() + request->timeout : 0;
    return build_on_nodes(&(Dispatch){builders, request, deadline, {0}, 0});
}
