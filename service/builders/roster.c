#include "service/builders/roster.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "service/log.h"

enum {
    LOCAL_INTERVAL = 200,
    NODE_INTERVAL = 1000,
    MAX_RECHECKS = 8,
    DEFAULT_PATIENCE = 10000,
    FIRST_LOOK_TIME = 2000, /* that callers wait for nodes after the start */
};

static void log_toolchain(const Node *node, const ToolchainInfo *info)
{
    const char *name = node->health.url ? node->health.url : "this machine";
    if (info->architecture_count)
        log_line("%s builds kernels with toolchain %.12s: flang %s, ptxas %s", name,
                 digest_text(&info->identity).text, info->flang,
                 *info->ptxas ? info->ptxas : "missing");
    if (*info->shortfall)
        log_line("%s cannot build for every architecture: %s", name, info->shortfall);
}

void roster_note_up(Node *node, const NodeStatus *status)
{
    if (node->state != NODE_UP)
        node->members.count = 0;
    if (!members_have_tools(&node->members, &status->toolchain.identity))
        log_toolchain(node, &status->toolchain);
    node->state = NODE_UP;
    node->health.is_up = true;
    node->last_answer = clock_now();
    members_note(&node->members, status);
    uint64_t builds = members_builds(&node->members), ours = node->health.running;
    node->foreign_builds = builds > ours ? builds - ours : 0;
    pthread_cond_broadcast(&node->builders->changed);
}

void roster_note_trouble(Node *node, NodeState state, const char *trouble)
{
    if (node->state == NODE_UNSEEN || node->state == NODE_UP)
        log_line("the GPU node %s is down: %s", node->health.url, trouble);
    node->state = state;
    node->health.is_up = false;
    snprintf(node->trouble, sizeof node->trouble, "%.*s", (int)sizeof node->trouble - 1, trouble);
    pthread_cond_broadcast(&node->builders->changed);
}

void roster_check_local(Builders *builders)
{
    NodeStatus status = {.toolchain = toolchain_describe(builders->local), .slots = 1};
    pthread_mutex_lock(&builders->lock);
    roster_note_up(&builders->nodes[0], &status);
    pthread_mutex_unlock(&builders->lock);
}

/* Behind a balancer, a member that fails says nothing of the others, so the URL is asked again. */
static void check_node(Node *node)
{
    Builders *builders = node->builders;
    Milliseconds began = clock_now();
    pthread_mutex_lock(&builders->lock);
    node->check_began = began;
    uint64_t running = node->health.running;
    size_t rechecks =
        node->state == NODE_DOWN ? 0 : MIN(2 * MAX(node->members.count, 1), MAX_RECHECKS);
    pthread_mutex_unlock(&builders->lock);

    Remote remote = {&builders->options, node->health.url};
    NodeStatus status = {0};
    BuildResult result;
    Contact contact;
    bool was_silent = false;
    Milliseconds patience = builders->options.patience;
    do {
        contact = remote_get_status(&remote, patience, builders->stop, &status, &result);
        was_silent |= contact == CONTACT_SILENT;
        patience = MIN(patience, ROSTER_LATE);
    } while (result.status == BUILD_UNAVAILABLE && rechecks--);

    pthread_mutex_lock(&builders->lock);
    node->check_began = 0;
    /* A node that refuses connections may be draining, and will still finish what it has. */
    node->silences += was_silent;
    bool was_slow = was_silent || clock_now() - began > ROSTER_LATE;
    bool has_live_member = node->members.count > 1 && node->last_answer > began;
    /* The status may still count builds of ours that have ended since. */
    if (running > node->health.running)
        status.builds -= MIN(status.builds, running - node->health.running);
    if (result.status == BUILD_OK)
        roster_note_up(node, &status);
    else if (contact != CONTACT_CANCELLED && !has_live_member)
        roster_note_trouble(node, was_slow ? NODE_SILENT : NODE_DOWN, result.message);
    pthread_mutex_unlock(&builders->lock);
}

/* Returns false when the builders stop. */
static bool rest(const Builders *builders, int time)
{
    return poll(&(struct pollfd){builders->stop, POLLIN, 0}, 1, time) <= 0;
}

/* Each node has a thread, so that a name that is slow to resolve holds up no other's checks. */
static void *watch_node(void *user)
{
    Node *node = user;
    do
        check_node(node);
    while (rest(node->builders, NODE_INTERVAL));
    return NULL;
}

static void *watch_local(void *user)
{
    Builders *builders = ((Node *)user)->builders;
    pthread_mutex_lock(&builders->lock);
    while (!builders->is_wanted)
        pthread_cond_wait(&builders->changed, &builders->lock);
    pthread_mutex_unlock(&builders->lock);
    for (int time = 0; rest(builders, time); time = LOCAL_INTERVAL)
        roster_check_local(builders);
    return NULL;
}

static bool check_options(const BuildersOptions *options)
{
    if (options->node_count > BUILDERS_MAX_NODES)
        return LOG_FAILURE("a service can use %d GPU nodes at most", BUILDERS_MAX_NODES);
    for (size_t i = 0; i < options->node_count; i++) {
        if (!remote_check_url(options->nodes[i]))
            return false;
        for (size_t j = 0; j < i; j++)
            if (strcmp(options->nodes[i], options->nodes[j]) == 0)
                return LOG_FAILURE("the GPU node %s is named twice", options->nodes[i]);
    }
    if (options->ca_file && access(options->ca_file, R_OK) != 0)
        return LOG_FAILURE("cannot read %s: %s", options->ca_file, strerror(errno));
    return !options->node_count || remote_prepare();
}

static bool start_watchers(Builders *builders)
{
    const BuildersOptions *options = &builders->options;
    if ((builders->stop = eventfd(0, EFD_CLOEXEC)) < 0 ||
        (!options->node_count && !(builders->local = toolchain_open(&options->local))))
        return false;
    for (; builders->watcher_count < builders->node_count; builders->watcher_count++) {
        Node *node = &builders->nodes[builders->watcher_count];
        node->builders = builders;
        node->health.url = builders->local ? NULL : options->nodes[builders->watcher_count];
        errno =
            pthread_create(&node->thread, NULL, builders->local ? watch_local : watch_node, node);
        if (errno)
            return false;
    }
    return true;
}

Builders *builders_start(const BuildersOptions *options)
{
    if (!check_options(options))
        return NULL;
    size_t count = options->node_count ? options->node_count : 1;
    Builders *builders = calloc(1, sizeof *builders + count * sizeof(Node));
    if (builders) {
        builders->options = *options;
        builders->options.patience = options->patience ? options->patience : DEFAULT_PATIENCE;
        builders->began = clock_now();
        builders->node_count = count;
        pthread_mutex_init(&builders->lock, NULL);
        pthread_cond_init(&builders->changed, NULL);
        if (start_watchers(builders))
            return builders;
    }
    log_line("cannot start to watch the GPU nodes: %s", strerror(errno));
    builders_stop(builders);
    return NULL;
}

static void want(Builders *builders)
{
    if (!builders->is_wanted)
        pthread_cond_broadcast(&builders->changed);
    builders->is_wanted = true;
}

void builders_stop(Builders *builders)
{
    if (!builders)
        return;
    eventfd_write(builders->stop, 1);
    pthread_mutex_lock(&builders->lock);
    want(builders);
    pthread_mutex_unlock(&builders->lock);
    for (size_t i = 0; i < builders->watcher_count; i++)
        pthread_join(builders->nodes[i].thread, NULL);
    if (builders->stop >= 0)
        close(builders->stop);
    toolchain_close(builders->local);
    pthread_cond_destroy(&builders->changed);
    pthread_mutex_destroy(&builders->lock);
    free(builders);
}

static size_t count_in_state(const Builders *builders, NodeState state)
{
    size_t count = 0;
    for (size_t i = 0; i < builders->node_count; i++)
        count += builders->nodes[i].state == state;
    return count;
}

static void await_first_look(Builders *builders)
{
    want(builders);
    struct timespec end = clock_timespec(builders->began + FIRST_LOOK_TIME);
    while (count_in_state(builders, NODE_UNSEEN))
        if (builders->local)
            pthread_cond_wait(&builders->changed, &builders->lock);
        else if (pthread_cond_clockwait(&builders->changed, &builders->lock, CLOCK_MONOTONIC, &end))
            break;
}

static size_t add_toolchain(ToolchainInfo *list, size_t count, const ToolchainInfo *toolchain)
{
    for (size_t i = 0; i < count; i++)
        if (digest_equal(&list[i].identity, &toolchain->identity))
            return count;
    if (count < BUILDERS_MAX_TOOLCHAINS)
        list[count++] = *toolchain;
    return count;
}

size_t builders_toolchains(Builders *builders, ToolchainInfo list[static BUILDERS_MAX_TOOLCHAINS])
{
    pthread_mutex_lock(&builders->lock);
    await_first_look(builders);
    bool is_any_up = count_in_state(builders, NODE_UP);
    size_t count = 0;
    for (const Node *node = builders->nodes; node < builders->nodes + builders->node_count; node++)
        for (size_t i = 0; (!is_any_up || node->state == NODE_UP) && i < node->members.count; i++)
            count = add_toolchain(list, count, &node->members.items[i].status.toolchain);
    pthread_mutex_unlock(&builders->lock);
    return count;
}

void builders_set_token(Builders *builders, const char *token)
{
    builders->options.token = token;
}

size_t builders_health(Builders *builders, NodeHealth list[static BUILDERS_MAX_NODES])
{
    pthread_mutex_lock(&builders->lock);
    for (size_t i = 0; i < builders->options.node_count; i++)
        list[i] = builders->nodes[i].health;
    pthread_mutex_unlock(&builders->lock);
    return builders->options.node_count;
}
