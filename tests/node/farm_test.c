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

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_killed_node_costs_a_retry_and_the_last_one_a_503),
        TEST(a_hung_node_fails_clearly_and_leaves_nothing_in_the_cache),
        TEST(a_swapped_ptxas_is_noticed_on_a_node),
        TEST(a_swapped_ptxas_is_noticed_with_no_node),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
