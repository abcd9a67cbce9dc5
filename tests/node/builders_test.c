/* The service's client, against real nodes that die, hang, drain and change. */
#include <signal.h>
#include <sys/eventfd.h>

#include "service/builders/wire.h"
#include "tests/node/support.h"

#define URLS(...) .nodes = WORDS(__VA_ARGS__), .node_count = COUNT_OF(WORDS(__VA_ARGS__)) - 1

static NodeHealth health(Builders *builders, size_t index)
{
    NodeHealth list[BUILDERS_MAX_NODES];
    CHECK(builders_health(builders, list) > index);
    return list[index];
}

static Builders *connect_to(BuildersOptions options)
{
    Builders *builders = builders_start(&options);
    CHECK(builders);
    for (size_t i = 0; i < options.node_count; i++)
        WAIT_UNTIL(health(builders, i).is_up);
    return builders;
}

static BuildResult build(Builders *builders, const char *targets)
{
    return await_build(build_later(builders, request_for(kernels_of("k", 2), targets)));
}

/* Returns the identity. */
static Digest check_built(BuildResult result)
{
    CHECK_BUILD(result, BUILD_OK, "");
    build_result_release(&result);
    return result.identity;
}

static Digest identity_of(Server node)
{
    Digest identity;
    CHECK(digest_parse(str_from(json_at(get(node, "/v1/toolchain"), "identity")), &identity));
    return identity;
}

static bool is_same(Digest a, Digest b)
{
    return digest_equal(&a, &b);
}

static void a_node_gives_what_this_machine_would(void)
{
    write_file("token", STR("right\n"));
    Server node = node_start(WORDS("--tokens-file=token"));
    Builders *remote =
        connect_to((BuildersOptions){URLS(text_of("%s/", node.url)), .token = "right"});
    Builders *local = builders_start(&(BuildersOptions){.local = real_tools()});
    BuildResult there = build(remote, "sm_90,compute_90"), here = build(local, "sm_90,compute_90");
    CHECK_BUILD(there, BUILD_OK, "");
    CHECK(is_same(there.identity, here.identity));
    for (size_t i = 0; i < 2; i++)
        CHECK(str_equal(blob_str(there.images[i].bytes), blob_str(here.images[i].bytes)));
    CHECK_EQUAL(there.images[0].kernel_count, 2);
    CHECK_CONTAINS(there.images[0].kernels[1].name, "k1");
    CHECK_EQUAL(there.images[0].kernels[1].registers, here.images[0].kernels[1].registers);
    build_result_release(&there);
    build_result_release(&here);

    there = await_build(build_later(remote, request_for(STR("module {}"), "sm_90")));
    CHECK_BUILD(there, BUILD_REJECTED, "not a kernel module");
    CHECK(is_same(there.identity, here.identity));
    there = build(remote, "sm_99");
    CHECK_BUILD(there, BUILD_UNSUPPORTED, "the tools offer");

    Builders *stranger = builders_start(&(BuildersOptions){URLS(node.url), .token = "wrong"});
    there = build(stranger, "sm_90");
    CHECK_BUILD(there, BUILD_UNAVAILABLE, "status 401");
    builders_stop(stranger);
    builders_stop(remote);
    builders_stop(local);
    server_stop(node);
}

static void builds_avoid_a_busy_node_and_outlive_it(void)
{
    Server first = node_start(NULL), second = node_start(NULL);
    Builders *builders = connect_to((BuildersOptions){URLS(first.url, second.url)});
    Building *building = build_later(builders, request_for(slow_kernels(), "compute_90"));
    pid_t flang = freeze_flang(first.process);
    check_built(build(builders, "compute_90"));
    check_built(build(builders, "compute_90"));
    CHECK_EQUAL(health(builders, 1).builds, 2);

    server_kill(first);
    check_built(await_build(building));
    CHECK(!health(builders, 0).is_up && health(builders, 0).failures == 1);
    WAIT_UNTIL(process_state(flang) == 'Z');

    server_kill(second);
    BuildResult result = build(builders, "compute_90");
    CHECK_BUILD(result, BUILD_UNAVAILABLE, "no GPU node is up");
    ToolchainInfo known[BUILDERS_MAX_TOOLCHAINS];
    CHECK_EQUAL(builders_toolchains(builders, known), 1);

    first = node_start(WORDS(text_of("--listen=127.0.0.1:%d", first.port)));
    CHECK(is_same(check_built(build(builders, "compute_90")), known[0].identity));
    builders_stop(builders);
    server_stop(first);
}

static void builds_leave_a_node_that_hangs(void)
{
    Server first = node_start(NULL), second = node_start(NULL);
    Builders *builders =
        connect_to((BuildersOptions){URLS(first.url, second.url), .patience = 2000});
    Building *building = build_later(builders, request_for(slow_kernels(), "compute_90"));
    pid_t flang = freeze_flang(first.process);
    kill(first.process, SIGSTOP);
    check_built(await_build(building));
    CHECK(!health(builders, 0).is_up && health(builders, 1).builds == 1);

    /* Once it wakes, it drops the work that nobody waits for. */
    kill(first.process, SIGCONT);
    WAIT_UNTIL(health(builders, 0).is_up && process_state(flang) == 'Z');
    builders_stop(builders);
    server_stop(first);
    server_stop(second);
}

static void a_build_ends_at_its_deadline_or_when_cancelled(void)
{
    Server node = node_start(WORDS("--workers=1", "--queue=0"));
    Builders *builders = connect_to((BuildersOptions){URLS(node.url)});
    BuildRequest request = request_for(slow_kernels(), "compute_90");
    request.cancel = eventfd(0, EFD_CLOEXEC);
    Building *building = build_later(builders, request);
    pid_t flang = freeze_flang(node.process);
    BuildResult result = build(builders, "emu");
    CHECK_BUILD(result, BUILD_UNAVAILABLE, "queue is full");

    eventfd_write(request.cancel, 1);
    result = await_build(building);
    CHECK_BUILD(result, BUILD_CANCELLED, "");
    WAIT_UNTIL(process_state(flang) == 'Z' && metric(node, "builds_total{outcome=\"cancelled\"}"));
    close(request.cancel);

    kill(node.process, SIGSTOP);
    request = request_for(kernels_of("k", 1), "emu");
    request.timeout = 200;
    result = builders_build(builders, &request);
    CHECK_BUILD(result, BUILD_TIMED_OUT, "within 0.2 s");
    kill(node.process, SIGCONT);
    builders_stop(builders);
    server_stop(node);
}

static void a_draining_node_finishes_its_builds(void)
{
    Server node = node_start(WORDS("--stop-timeout=60s"));
    Builders *builders = connect_to((BuildersOptions){URLS(node.url)});
    Building *building = build_later(builders, request_for(slow_kernels(), "compute_90"));
    pid_t flang = freeze_flang(node.process);
    kill(node.process, SIGTERM);
    WAIT_UNTIL(!health(builders, 0).is_up);
    kill(flang, SIGCONT);
    check_built(await_build(building));
    server_await_exit(node);
    builders_stop(builders);
}

static void a_swap_in_mid_job_is_built_again_under_the_new_identity(void)
{
    install_ptxas("ptxas", "old");
    Server node = node_start(WORDS("--ptxas=ptxas"));
    Builders *builders = connect_to((BuildersOptions){URLS(node.url)});
    Digest old = identity_of(node);
    Building *building = build_later(builders, request_for(slow_kernels(), "sm_90"));
    pid_t flang = freeze_flang(node.process);
    install_ptxas("ptxas", "new");
    kill(flang, SIGCONT);
    Digest built = check_built(await_build(building));
    CHECK(!is_same(built, old) && is_same(built, identity_of(node)));
    builders_stop(builders);
    server_stop(node);
}

static void nodes_may_have_different_tools(void)
{
    Server unruly = node_start(WORDS("--ptxas=" UNRULY_PTXAS)), real = node_start(NULL);
    Builders *builders = connect_to((BuildersOptions){URLS(unruly.url, real.url)});
    ToolchainInfo known[BUILDERS_MAX_TOOLCHAINS];
    CHECK_EQUAL(builders_toolchains(builders, known), 2);
    CHECK(is_same(check_built(build(builders, "sm_80")), known[1].identity));
    CHECK_EQUAL(health(builders, 0).failures, 0);
    CHECK(is_same(check_built(build(builders, "sm_90")), known[1].identity));
    CHECK_EQUAL(health(builders, 0).failures, 1);
    CHECK(is_same(check_built(build(builders, "emu")), known[0].identity));

    /* What only a node that is down can build is worth asking for again. */
    server_stop(real);
    BuildResult result = build(builders, "sm_80");
    CHECK_BUILD(result, BUILD_UNAVAILABLE, "no GPU node can take the build now");
    result = build(builders, "sm_90");
    CHECK_BUILD(result, BUILD_FAILED, "ptxas failed");
    builders_stop(builders);
    server_stop(unruly);
}

static bool is_accepted(Str answer, const BuildRequest *request)
{
    BuildResult result = {0};
    NodeStatus status;
    bool is_read = wire_read_images(answer, request, &result, &status);
    build_result_release(&result);
    return is_read;
}

static void a_damaged_or_misplaced_answer_is_refused(void)
{
    Server node = node_start(NULL);
    BuildRequest request = request_for(kernels_of("k", 1), "compute_90");
    Str answer =
        http(node, (Request){.target = "/v1/build?targets=compute_90", .body = request.kernels})
            .body;
    CHECK(is_accepted(answer, &request));
    for (size_t size = 0; size < answer.size; size++)
        CHECK(!is_accepted((Str){answer.data, size}, &request));
    BuildRequest other = request_for(kernels_of("other", 1), "compute_90");
    CHECK(!is_accepted(answer, &other));
    other = request_for(request.kernels, "compute_80");
    CHECK(!is_accepted(answer, &other));
    ((char *)answer.data)[answer.size - 1] ^= 1;
    CHECK(!is_accepted(answer, &request));

    const char *const queries[][2] = {
        {"", "from 1 to 16 targets"},
        {"targets=sm_90,", "not ''"},
        {"targets=-o", "not '-o'"},
        {"targets=emu&flags=-O0", "unknown parameter 'flags'"},
        {"targets=emu&timeout_ms=-1", "positive number"},
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        CHECK_PROBLEM(http(node, (Request){.target = text_of("/v1/build?%s", queries[i][0]),
                                           .body = request.kernels}),
                      400, queries[i][1]);
    server_stop(node);
}

static void bad_urls_stop_the_start(void)
{
    CHECK(!builders_start(&(BuildersOptions){URLS("127.0.0.1:8081")}));
    CHECK(!builders_start(&(BuildersOptions){URLS("file:///")}));
    CHECK(!builders_start(&(BuildersOptions){URLS("http://user:password@127.0.0.1")}));
    CHECK(!builders_start(&(BuildersOptions){URLS("http://127.0.0.1:99999")}));
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_node_gives_what_this_machine_would),
        TEST(builds_avoid_a_busy_node_and_outlive_it),
        TEST(builds_leave_a_node_that_hangs),
        TEST(a_build_ends_at_its_deadline_or_when_cancelled),
        TEST(a_draining_node_finishes_its_builds),
        TEST(a_swap_in_mid_job_is_built_again_under_the_new_identity),
        TEST(nodes_may_have_different_tools),
        TEST(a_damaged_or_misplaced_answer_is_refused),
        TEST(bad_urls_stop_the_start),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
