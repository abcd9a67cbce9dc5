/* What a client of the service sees, and what the cache keeps, when nodes fail or change. */
#include <elf.h>
#include <signal.h>

#include "tests/node/support.h"

#define CUBIN "pipeline=device&emit=cubin&arch=sm_90"

enum {
    SLOW_COUNT = 40 /* of kernels that keep flang busy until `freeze_flang` has caught it */
};

/* Each of `count` functions has a kernel that stores `value`. */
static Str program_of(int value, int count)
{
    char *text = text_of("%s", "");
    for (int i = 0; i < count; i++)
        text = text_of("%sfunc.func @fill%d(%%a: memref<64xi32>, %%n: index) {\n"
                       "  %%c0 = arith.constant 0 : index\n"
                       "  %%c1 = arith.constant 1 : index\n"
                       "  acc.parallel {\n"
                       "    acc.loop gang vector control(%%i : index) = (%%c0 : index)\n"
                       "        to (%%n : index) step (%%c1 : index) {\n"
                       "      %%v = arith.constant %d : i32\n"
                       "      memref.store %%v, %%a[%%i] : memref<64xi32>\n"
                       "      acc.yield\n"
                       "    } attributes {independent = [#acc.device_type<none>]}\n"
                       "    acc.yield\n"
                       "  }\n"
                       "  return\n"
                       "}\n",
                       text, i, value);
    return str_from(text);
}

static long node_metric(Server service, const char *name, Server node)
{
    return metric(service, text_of("gpu_node_%s{node=\"%s\"}", name, node.url));
}

static const char *use(Server node)
{
    return text_of("--gpu-node=%s", node.url);
}

static Pending *ask_later(Server service, Str ir)
{
    return http_later(service, (Request){.target = "/v1/compile?" CUBIN, .body = ir});
}

static void a_killed_node_costs_a_retry_and_the_last_one_a_503(void)
{
    Server first = node_start(NULL), second = node_start(NULL);
    Server service = server_start(WORDS(use(first), use(second)));
    WAIT_UNTIL(node_metric(service, "up", first) && node_metric(service, "up", second));
    Pending *pending = ask_later(service, program_of(1, SLOW_COUNT));
    freeze_flang(first.process);
    server_kill(first);
    Response built = await(pending);
    CHECK_RESULT(built, "MISS", ELFMAG);

    pending = ask_later(service, program_of(2, SLOW_COUNT));
    freeze_flang(second.process);
    server_kill(second);
    CHECK_PROBLEM(await(pending), 503, "no GPU node is up");
    CHECK_RESULT(post(service, "pipeline=host-fallback", program_of(2, 1)), "MISS", "@fill0");
    Response hit = post(service, CUBIN, program_of(1, SLOW_COUNT));
    CHECK_RESULT(hit, "HIT", ELFMAG);
    CHECK(str_equal(hit.body, built.body));

    first = node_start(WORDS(text_of("--listen=127.0.0.1:%d", first.port)));
    CHECK_RESULT(post(service, CUBIN, program_of(2, SLOW_COUNT)), "MISS", ELFMAG);
    server_stop(service);
    server_stop(first);
}

static void a_hung_node_fails_clearly_and_leaves_nothing_in_the_cache(void)
{
    Server node = node_start(NULL);
    Server service = server_start(WORDS(use(node), "--gpu-node-timeout=2s"));
    WAIT_UNTIL(node_metric(service, "up", node));
    kill(node.process, SIGSTOP);
    CHECK_PROBLEM(post(service, CUBIN, program_of(1, 1)), 503, "no GPU node is up");
    CHECK_PROBLEM(post(service, CUBIN, program_of(1, 1)), 503, "did not answer in time");
    kill(node.process, SIGCONT);
    WAIT_UNTIL(node_metric(service, "up", node));
    CHECK_RESULT(post(service, CUBIN, program_of(1, 1)), "MISS", ELFMAG);
    server_stop(service);
    server_stop(node);
}

static bool is_cached(Server service, Str ir)
{
    Digest digest = digest_of(ir);
    return get(service, text_of("/v1/compile?" CUBIN "&sha256=%s", digest_text(&digest).text))
               .status == 200;
}

static void check_swaps(Server service)
{
    Str ir = program_of(1, 1);
    Response old = post(service, CUBIN, ir);
    CHECK_RESULT(old, "MISS", ELFMAG);
    CHECK(is_cached(service, ir));

    copy_program(UNRULY_PTXAS, "ptxas");
    WAIT_UNTIL(!is_cached(service, ir));
    WAIT_UNTIL(strstr(get(service, "/v1/info").body.data, "\"0.0.0\""));
    CHECK_PROBLEM(post(service, CUBIN, ir), 500, "ptxas failed");
    CHECK(!is_cached(service, ir));

    install_ptxas("ptxas", "new");
    Response new = post(service, CUBIN, ir);
    CHECK_RESULT(new, "MISS", ELFMAG);
    CHECK(strcmp(header(new, "ETag"), header(old, "ETag")) != 0);
    CHECK_RESULT(post(service, CUBIN, ir), "HIT", ELFMAG);
    server_stop(service);
}

static void a_swapped_ptxas_is_noticed_on_a_node(void)
{
    install_ptxas("ptxas", "old");
    Server node = node_start(WORDS("--ptxas=ptxas"));
    check_swaps(server_start(WORDS(use(node))));
    server_stop(node);
}

static void a_swapped_ptxas_is_noticed_with_no_node(void)
{
    install_ptxas("ptxas", "old");
    check_swaps(
        server_start(WORDS("--ptxas=ptxas", text_of("--libdevice=%s", real_tools().libdevice))));
}

/* HAProxy in TCP round robin. It cannot pick a port, but a node's is free on another loopback
 * address. */
static Server start_balancer(Server first, Server second)
{
    write_file(
        "haproxy.cfg",
        str_from(text_of("listen nodes\n mode tcp\n balance roundrobin\n timeout connect 9s\n"
                         " timeout client 2m\n timeout server 2m\n bind 127.0.0.2:%d\n"
                         " server a 127.0.0.1:%d\n server b 127.0.0.1:%d\n",
                         first.port, first.port, second.port)));
    Server balancer = {
        launch_program((Launch){"/usr/sbin/haproxy",
                                .arguments = WORDS("-db", "-n", "100", "-f", "haproxy.cfg")}),
        text_of("http://127.0.0.2:%d", first.port), first.port};
    WAIT_UNTIL(get(balancer, "/healthz").status == 200);
    return balancer;
}

static Response ask_async(Server service, const char *token, Str ir)
{
    Response accepted = http(service, (Request){"/v1/compile?" CUBIN, ir, .token = token,
                                                .headers = WORDS("Prefer: respond-async")});
    CHECK_EQUAL(accepted.status, 202);
    return accepted;
}

static void a_build_finds_the_idle_node_behind_a_url(void)
{
    Server full = node_start(WORDS("--workers=1", "--queue=0")), idle = node_start(NULL);
    Pending *blocker =
        http_later(full, (Request){"/v1/build?targets=compute_90", .body = slow_kernels()});
    freeze_flang(full.process);
    Server balancer = start_balancer(full, idle), service = server_start(WORDS(use(balancer)));
    for (int i = 0; i < 3; i++)
        CHECK_RESULT(post(service, CUBIN, program_of(i, 1)), "MISS", ELFMAG);
    CHECK(metric(full, "http_requests_total{route=\"/v1/build\",status=\"503\"}") > 0);
    server_stop(service);
    server_kill(balancer);
    server_kill(full);
    await(blocker);
    server_stop(idle);
}

static void results_of_all_the_tools_behind_a_url_are_found(void)
{
    install_ptxas("old", "old");
    install_ptxas("new", "new");
    Server old = node_start(WORDS("--ptxas=old")), new = node_start(WORDS("--ptxas=new"));
    Server balancer = start_balancer(old, new), service = server_start(WORDS(use(balancer)));
    const char *locations[16];
    int count = 0;
    do {
        CHECK(count < (int)COUNT_OF(locations));
        const char *location = header(ask_async(service, NULL, program_of(count, 1)), "Location");
        WAIT_UNTIL(get(service, location).status != 202);
        locations[count++] = location;
    } while (!metric(old, "builds_total{outcome=\"ok\"}") ||
             !metric(new, "builds_total{outcome=\"ok\"}"));
    for (int i = 0; i < count; i++) {
        CHECK_RESULT(get(service, locations[i]), "HIT", ELFMAG);
        CHECK(is_cached(service, program_of(i, 1)));
    }

    /* Once the update is over, the old tools' results are only for those who poll. */
    const char *old_tools = json_at(get(old, "/v1/toolchain"), "identity");
    install_ptxas("old", "new");
    WAIT_UNTIL(!strstr(get(service, "/v1/info").body.data, old_tools));
    int hits = 0;
    for (int i = 0; i < count; i++) {
        CHECK_RESULT(get(service, locations[i]), "HIT", ELFMAG);
        hits += is_cached(service, program_of(i, 1));
    }
    CHECK(hits < count);
    server_stop(service);
    server_kill(balancer);
    server_stop(old);
    server_stop(new);
}

static void a_hung_node_behind_a_url_loses_only_its_own_builds(void)
{
    Server nodes[] = {node_start(NULL), node_start(NULL)};
    Server balancer = start_balancer(nodes[0], nodes[1]);
    Server service = server_start(WORDS(use(balancer), "--gpu-node-timeout=1s"));
    WAIT_UNTIL(node_metric(service, "up", balancer));
    Pending *pending = ask_later(service, program_of(1, SLOW_COUNT));
    WAIT_UNTIL(metric(nodes[0], "builds_running") || metric(nodes[1], "builds_running"));
    bool is_second = metric(nodes[1], "builds_running");
    Server healthy = nodes[is_second], hung = nodes[!is_second];
    pid_t flang = freeze_flang(healthy.process);
    kill(hung.process, SIGSTOP);

    /* Checks and builds take turns at the hung node meanwhile. */
    for (int i = 0; !node_metric(service, "failures_total", balancer); i++) {
        CHECK(i < 16);
        CHECK_RESULT(post(service, CUBIN, program_of(i, 1)), "MISS", ELFMAG);
    }
    CHECK_CONTAINS(server_log(), "a build failed on the GPU node");
    CHECK_EQUAL(metric(healthy, "builds_total{outcome=\"cancelled\"}"), 0);
    kill(flang, SIGCONT);
    CHECK_RESULT(await(pending), "MISS", ELFMAG);
    server_stop(service);
    server_kill(balancer);
    server_kill(hung);
    server_stop(healthy);
}

static void a_flood_of_builds_holds_up_nobody_and_can_be_deleted(void)
{
    write_file("tokens", STR("flood team=ocean\nsecond team=land\n"));
    write_file("node-token", STR("old"));
    Server node = node_start(WORDS("--workers=1", "--tokens-file=node-token", "--allow-anonymous"));
    write_file("node-token", STR("new"));
    server_reload(node);
    write_file("own-token", STR("old"));
    Server service = server_start(WORDS(use(node), "--tokens-file=tokens", "--allow-anonymous",
                                        "--device-builds=3", "--gpu-node-token-file=own-token"));
    write_file("own-token", STR("new"));
    server_reload(service);

    Response flood[7] = {ask_async(service, "flood", program_of(0, SLOW_COUNT))};
    pid_t flang = freeze_flang(node.process);
    for (int i = 1; i < (int)COUNT_OF(flood) - 1; i++)
        flood[i] = ask_async(service, "flood", program_of(i, SLOW_COUNT));
    WAIT_UNTIL(metric(node, "builds_queued") == 2 && metric(service, "device_builds_queued") == 3);
    Request small = {"/v1/compile?" CUBIN, program_of(0, 1), .token = "second"};
    CHECK_RESULT(http(service, small), "MISS", ELFMAG);

    /* Nor do the stages of a compilation wait, unless they are the flood's. */
    Request source = {"/v1/compile?lang=fortran&emit=obj", STR("print *, 1\nend\n"),
                      .token = "second"};
    CHECK_RESULT(http(service, source), "MISS", ELFMAG);
    CHECK_EQUAL(metric(node, "builds_queued"), 2);
    Request queued = source;
    queued.token = "flood";
    queued.headers = WORDS("Prefer: respond-async");
    flood[COUNT_OF(flood) - 1] = http(service, queued);
    WAIT_UNTIL(metric(service, "device_builds_queued") == 4);

    long built = metric(node, "builds_total{outcome=\"ok\"}");
    for (size_t i = COUNT_OF(flood); i--;) {
        Request give_up = {header(flood[i], "Location"), .method = "DELETE", .token = "flood"};
        CHECK_EQUAL(http(service, give_up).status, 204);
        WAIT_UNTIL(i != 1 || !metric(node, "builds_queued"));
    }
    WAIT_UNTIL(process_state(flang) == 'Z');
    WAIT_UNTIL(!metric(node, "builds_running"));

    /* Teams share no images either. */
    small.token = "flood";
    CHECK_RESULT(http(service, small), "MISS", ELFMAG);
    CHECK_EQUAL(metric(node, "builds_total{outcome=\"ok\"}"), built + 1);
    server_stop(service);
    server_stop(node);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_killed_node_costs_a_retry_and_the_last_one_a_503),
        TEST(a_hung_node_fails_clearly_and_leaves_nothing_in_the_cache),
        TEST(a_swapped_ptxas_is_noticed_on_a_node),
        TEST(a_swapped_ptxas_is_noticed_with_no_node),
        TEST(a_build_finds_the_idle_node_behind_a_url),
        TEST(results_of_all_the_tools_behind_a_url_are_found),
        TEST(a_hung_node_behind_a_url_loses_only_its_own_builds),
        TEST(a_flood_of_builds_holds_up_nobody_and_can_be_deleted),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
