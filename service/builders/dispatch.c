/* Sends a build to the best node, and on to the next best until one settles it. */
#include <sys/param.h>

#include "service/builders/roster.h"
#include "service/log.h"
#include "toolchain/target.h"

enum {
    /* Any URL may stand for a pool whose other members have not been seen yet. */
    FEW_TRIES = 3,
    /* A balancer may pick at random, and other builds take its turns too. */
    TRIES_FOR_A_MEMBER = 8,
    MAX_TRIES = 64,
    /* A tool that crashes on two nodes would crash on all. */
    MAX_CRASHES = 2,
    TURN_TIME = 100, /* milliseconds for a balancer to choose a member */
};

typedef struct Dispatch {
    Builders *builders;
    const BuildRequest *request;
    Milliseconds deadline; /* 0 for none */
    unsigned tries[BUILDERS_MAX_NODES];
    bool is_spent[BUILDERS_MAX_NODES];
    unsigned crashes, silences;
} Dispatch;

/* A node that was down a moment ago may be back, so it is worth a try when no other is. */
static bool is_candidate(const Dispatch *dispatch, size_t index)
{
    const Node *node = &dispatch->builders->nodes[index];
    return !dispatch->is_spent[index] && node->state != NODE_SILENT &&
           (!node->members.count || members_offer(&node->members, dispatch->request));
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
                  (double)MAX(members_slots(&node->members), 1);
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
        dispatch->tries[best]++;
        dispatch->is_spent[best] = node->state != NODE_UP;
        node->health.running++;
        node->last_turn = ++builders->turns;
    }
    pthread_mutex_unlock(&builders->lock);
    return node;
}

/* The next try at a URL may reach another member. */
static size_t most_tries(const Node *node, const BuildResult *result)
{
    if (node->members.count > 1)
        return MIN(TRIES_FOR_A_MEMBER * node->members.count, MAX_TRIES);
    return result->status == BUILD_UNAVAILABLE ? FEW_TRIES : 1;
}

static void release_node(Dispatch *dispatch, Node *node, Contact contact, const NodeStatus *status,
                         const BuildResult *result)
{
    Builders *builders = dispatch->builders;
    ptrdiff_t index = node - builders->nodes;
    pthread_mutex_lock(&builders->lock);
    dispatch->is_spent[index] |= dispatch->tries[index] >= most_tries(node, result);
    node->health.running--;
    bool has_failed = result->status == BUILD_UNAVAILABLE || result->status == BUILD_FAILED;
    node->health.builds += contact == CONTACT_ANSWERED && !has_failed;
    node->health.failures += has_failed;
    if (result->status == BUILD_OK)
        roster_note_up(node, status);
    else if (contact == CONTACT_LOST && node->state != NODE_SILENT && node->members.count <= 1)
        roster_note_trouble(node, NODE_DOWN, result->message);
    pthread_mutex_unlock(&builders->lock);
    /* Behind a balancer the URL stays up, so nothing else would tell of a member that hangs. */
    if (result->status == BUILD_FAILED || contact == CONTACT_SILENT)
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
    Remote remote = {&dispatch->builders->options, node->health.url};
    NodeStatus status;
    BuildResult result;
    Contact contact = remote_build(&remote, &request, &node->silences, &status, &result);
    release_node(dispatch, node, contact, &status, &result);
    /* In round robin, the checks and the tries can fall into step, so that each try gets the member
     * that hangs. Every other time, one turn more breaks that. */
    if (contact == CONTACT_SILENT && ++dispatch->silences % 2 == 0)
        remote_get_status(&remote, TURN_TIME, request.cancel, &status, &(BuildResult){0});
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
        able = members_offer(&node->members, dispatch->request) ? node : able;
    }
    BuildResult last = *result;
    if (up && !able)
        toolchain_check_targets(&up->members.items[0].status.toolchain, dispatch->request, result);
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
    bool is_known = members_have_tools(&builders->nodes[0].members, &result.identity);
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
    return build_on_nodes(&(Dispatch){builders, request, .deadline = deadline});
}
