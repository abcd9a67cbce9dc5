/* Device code through the service, with the real tools: what is built, shared and cached. */
#include <elf.h>
#include <nettle/base64.h>
#include <signal.h>

#include "tests/node/support.h"

#define CUBIN "pipeline=device&emit=cubin&arch=sm_90"
#define OFFLOAD "pipeline=offload&arch=sm_80,sm_90&debuginfo"

/* `host` stands before the function, and `operation` is what the kernel does. */
static Str program(const char *host, const char *operation)
{
    return str_from(text_of(
        "%sfunc.func @update(%%cell: !fir.ref<i32>) {\n"
        "  %%copy = acc.copyin varPtr(%%cell : !fir.ref<i32>) -> !fir.ref<i32> {name = \"cell\"}\n"
        "  acc.serial dataOperands(%%copy : !fir.ref<i32>) {\n"
        "    %%old = fir.load %%copy : !fir.ref<i32>\n"
        "    %%new = arith.%s %%old, %%old : i32\n"
        "    fir.store %%new to %%copy : !fir.ref<i32>\n"
        "    acc.yield\n"
        "  }\n"
        "  acc.copyout accPtr(%%copy : !fir.ref<i32>) to varPtr(%%cell : !fir.ref<i32>)\n"
        "  return\n"
        "}\n",
        host, operation));
}

static Str host_function(int number)
{
    return str_from(text_of("func.func private @host%d()\n\n", number));
}

static Server serve_for(Server node, const char *flag)
{
    return server_start(WORDS(text_of("--gpu-node=%s", node.url), flag));
}

static bool is_up(Server server, Server node)
{
    return metric(server, text_of("gpu_node_up{node=\"%s\"}", node.url));
}

static Response post_for_json(Server server, const char *query, Str ir)
{
    return http(server, (Request){text_of("/v1/compile?%s", query), ir,
                                  .headers = WORDS("Accept: application/json")});
}

static Pending *post_query_later(Server server, const char *query, Str ir)
{
    return http_later(server, (Request){.target = text_of("/v1/compile?%s", query), .body = ir});
}

static Str decoded(const char *text)
{
    struct base64_decode_ctx context;
    size_t size = strlen(text);
    char *bytes = test_alloc(size);
    base64_decode_init(&context);
    CHECK(base64_decode_update(&context, &size, (uint8_t *)bytes, strlen(text), text));
    return (Str){bytes, size};
}

static int machine_of(Str image)
{
    Elf64_Ehdr elf;
    CHECK(image.size > sizeof elf && str_starts_with(image, STR(ELFMAG)));
    memcpy(&elf, image.data, sizeof elf);
    return elf.e_machine;
}

static void each_artifact_has_its_form(void)
{
    ToolchainOptions tools = real_tools();
    Server server = server_start(
        WORDS(text_of("--ptxas=%s", tools.ptxas), text_of("--libdevice=%s", tools.libdevice)));
    Str ir = program("", "muli");
    CHECK_RESULT(post(server, "pipeline=device&emit=kernels", ir), "MISS", "ptx_kernelcc");
    CHECK_RESULT(post(server, "pipeline=device&emit=kernels&arch=sm_80", ir), "HIT", "");
    Response manifest = post(server, "pipeline=device&emit=manifest", ir);
    CHECK_CONTAINS(header(manifest, "Content-Type"), "application/json");
    const char *name = json_at(manifest, "kernels/0/name");
    CHECK_EQUAL(metric(server, "device_builds_total"), 0);

    Response ptx = post(server, "pipeline=device&emit=ptx&arch=sm_80", ir);
    CHECK_RESULT(ptx, "MISS", text_of(".entry %s(", name));
    CHECK_RESULT(post(server, "pipeline=device&emit=ptx&arch=compute_80", ir), "HIT", "sm_80");
    Response cubin = post(server, CUBIN, ir);
    CHECK_RESULT(cubin, "MISS", "");
    CHECK_EQUAL(machine_of(cubin.body), EM_CUDA);
    Response by_key = get(server, text_of("/v1/results/%s", key_of(cubin)));
    CHECK(str_equal(by_key.body, cubin.body));
    CHECK_CONTAINS(header(by_key, "Content-Type"), "application/octet-stream");
    CHECK(machine_of(post(server, "pipeline=device&emit=cubin&arch=emu", ir).body) != EM_CUDA);

    Response json = post_for_json(server, CUBIN, ir);
    CHECK_RESULT(json, "HIT", "\"encoding\":\"base64\"");
    CHECK(str_equal(decoded(json_at(json, "output")), cubin.body));

    CHECK_PROBLEM(post(server, "pipeline=device&emit=cubin&arch=sm_35", ir), 400, "sm_90");
    Response info = get(server, "/v1/info");
    CHECK_CONTAINS(json_at(info, "architectures"), "\"sm_120\"");
    CHECK_CONTAINS(json_at(info, "toolchains/0/flang"), "22.");
    CHECK(*json_at(info, "toolchains/0/ptxas"));
    server_stop(server);
}

static void check_no_image(Server server, const char *query, Str ir)
{
    const char *target = text_of("/v1/compile?%s", query);
    CHECK_PROBLEM(post(server, query, ir), 422, "no device code");
    CHECK_PROBLEM(post_for_json(server, query, ir), 422, "no device code");
    CHECK_EQUAL(get(server, text_of("%s&sha256=%s", target, digest_hex(ir))).status, 404);

    Response accepted =
        http(server, (Request){target, ir, .headers = WORDS("Prefer: respond-async")});
    CHECK_EQUAL(accepted.status, 202);
    WAIT_UNTIL(get(server, header(accepted, "Location")).status != 202);
    CHECK_PROBLEM(get(server, header(accepted, "Location")), 422, "no device code");
}

static Str routine(const char *body)
{
    return str_from(text_of("acc.routine @versions func(@called) seq\n"
                            "func.func private @called() attributes "
                            "{acc.routine_info = #acc.routine_info<[@versions]>} %s\n",
                            body));
}

static void a_module_with_no_device_code_has_no_image(void)
{
    static const char *const pipelines[] = {"", "device", "offload", "host-fallback"};
    static const char *const images[] = {"emit=ptx&arch=sm_80", "emit=cubin&arch=sm_90",
                                         "emit=cubin&arch=emu"};
    const Str modules[] = {STR("module {}"), module_of(1, 1), routine(""),
                           STR("func.func @waits() {\n  acc.wait\n  return\n}")};
    Server server = server_start(NULL);
    for (const Str *ir = modules; ir < modules + COUNT_OF(modules); ir++) {
        /* These are results, and what they leave in the cache is no image. */
        CHECK_RESULT(post(server, "pipeline=offload&arch=emu", *ir), "MISS", "module");
        CHECK_RESULT(post(server, "pipeline=device&emit=kernels", *ir), "MISS", "module");
        for (size_t i = 0; i < COUNT_OF(pipelines); i++)
            for (size_t j = 0; j < COUNT_OF(images); j++)
                check_no_image(server, text_of("pipeline=%s&%s", pipelines[i], images[j]), *ir);
    }
    check_no_image(server, "pipeline=host-fallback&emit=ptx&arch=sm_80", program("", "muli"));
    CHECK_EQUAL(metric(server, "device_builds_total"), 0);

    /* Other files may call a routine, so it is device code with no kernel. */
    CHECK_RESULT(post(server, "pipeline=device&emit=ptx&arch=sm_80",
                      routine("{\n  %cell = fir.alloca i32\n  return\n}")),
                 "MISS", ".func called");
    server_stop(server);
}

static void a_host_edit_runs_no_tool_and_moves_the_remarks(void)
{
    Server node = node_start(NULL), server = serve_for(node, NULL);
    Response first = post_for_json(server, OFFLOAD "&filename=one/a.mlir", program("", "muli"));
    CHECK_RESULT(first, "MISS", "compute_90");
    CHECK_CONTAINS(json_at(first, "diagnostics"), "on sm_80: ");
    CHECK_CONTAINS(json_at(first, "diagnostics"),
                   "\"one/a.mlir\",\"line\":3,\"column\":3,\"message\":\"kernel ");

    Str edited = program(host_function(1).data, "muli");
    Response second = post_for_json(server, OFFLOAD "&filename=two/a.mlir", edited);
    CHECK_RESULT(second, "MISS", "@host1");
    CHECK_CONTAINS(json_at(second, "diagnostics"),
                   "\"two/a.mlir\",\"line\":5,\"column\":3,\"message\":\"kernel ");
    CHECK_CONTAINS(json_at(second, "diagnostics"), " registers, ");
    CHECK_RESULT(post(server,
                      "pipeline=offload&arch=sm_90,sm_80,sm_90&debuginfo&filename=two/a.mlir",
                      edited),
                 "HIT", "@host1");
    CHECK_EQUAL(metric(server, "device_builds_total"), 1);

    CHECK_RESULT(post(server, OFFLOAD, program("", "addi")), "MISS", "");
    CHECK_EQUAL(metric(server, "device_builds_total"), 2);
    server_stop(server);
    server_stop(node);
}

static void builds_are_shared_and_hold_no_worker(void)
{
    Server node = node_start(NULL), server = serve_for(node, "--gpu-node-timeout=60");
    WAIT_UNTIL(is_up(server, node));
    kill(node.process, SIGSTOP);
    Pending *pending[10];
    for (int i = 0; i < (int)COUNT_OF(pending); i++)
        pending[i] = post_query_later(server, CUBIN, program(host_function(i).data, "muli"));
    WAIT_UNTIL(metric(server, "device_builds_spared_total") == COUNT_OF(pending) - 1);
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");

    Request later = {"/v1/compile?" CUBIN, program("", "muli"),
                     .headers = WORDS("Prefer: respond-async")};
    const char *location = header(http(server, later), "Location");
    CHECK_EQUAL(get(server, location).status, 202);
    kill(node.process, SIGCONT);
    WAIT_UNTIL(get(server, location).status != 202);
    Response polled = get(server, location);
    CHECK_EQUAL(machine_of(polled.body), EM_CUDA);
    for (size_t i = 0; i < COUNT_OF(pending); i++)
        CHECK(str_equal(await(pending[i]).body, polled.body));
    CHECK_EQUAL(metric(server, "device_builds_total"), 1);
    server_stop(server);
    server_stop(node);
}

static void a_full_device_queue_leaves_room_for_the_host(void)
{
    Server node = node_start(NULL);
    Server server = server_start(WORDS(text_of("--gpu-node=%s", node.url), "--gpu-node-timeout=60",
                                       "--device-builds=1", "--queue=0", "--stop-timeout=0"));
    WAIT_UNTIL(is_up(server, node));
    kill(node.process, SIGSTOP);
    Pending *building = post_query_later(server, CUBIN, program("", "muli"));
    WAIT_UNTIL(metric(server, "device_builds_running") == 1);
    CHECK_PROBLEM(post(server, CUBIN, program("", "addi")), 503, "device builds is full");
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    server_stop(server);
    CHECK_EQUAL(await(building).status, 503);
    server_kill(node);
}

static void a_build_does_not_wait_for_its_turn_for_ever(void)
{
    Server node = node_start(NULL);
    Server server =
        server_start(WORDS(text_of("--gpu-node=%s", node.url), "--gpu-node-timeout=60",
                           "--device-builds=1", "--request-timeout=1s", "--stop-timeout=0"));
    WAIT_UNTIL(is_up(server, node));
    kill(node.process, SIGSTOP);
    Pending *building = post_query_later(server, CUBIN, program("", "muli"));
    WAIT_UNTIL(metric(server, "device_builds_running") == 1);
    CHECK_PROBLEM(post(server, CUBIN, program("", "addi")), 503, "too long for a device build");
    CHECK_EQUAL(metric(server, "device_builds_running"), 1);
    server_stop(server);
    CHECK_EQUAL(await(building).status, 503);
    server_kill(node);
}

static void a_build_that_runs_out_of_time_names_the_limit(void)
{
    Server node = node_start(NULL), server = serve_for(node, "--device-timeout=200ms");
    WAIT_UNTIL(is_up(server, node));
    kill(node.process, SIGSTOP);
    CHECK_PROBLEM(post(server, CUBIN, program("", "muli")), 504, "(--device-timeout)");
    CHECK_EQUAL(metric(server, "device_build_failures_total"), 1);
    server_stop(server);
    server_kill(node);
}

static void check_service_without_nodes(Server server, Response cubin, int round)
{
    Str ir = program("", "muli");
    CHECK_RESULT(post(server, CUBIN, ir), "HIT", "");
    Response looked_up = get(server, text_of("/v1/compile?" CUBIN "&sha256=%s", digest_hex(ir)));
    CHECK(str_equal(looked_up.body, cubin.body) && strcmp(key_of(looked_up), key_of(cubin)) == 0);
    CHECK_CONTAINS(header(looked_up, "X-Flang"), "22.");
    CHECK(*header(cubin, "X-Ptxas") &&
          strcmp(header(looked_up, "X-Ptxas"), header(cubin, "X-Ptxas")) == 0);
    CHECK(str_equal(post(server, CUBIN, program(host_function(round).data, "muli")).body,
                    cubin.body));
    CHECK_RESULT(post(server, OFFLOAD, host_function(round)), "MISS", "@host");
    CHECK_RESULT(post(server, OFFLOAD, host_function(round)), "HIT", "@host");
    CHECK_PROBLEM(post(server, CUBIN, program("", "addi")), 503, "node");
    CHECK_EQUAL(get(server, "/readyz").status, 200);
}

static void hits_go_on_with_no_node_up_even_after_a_restart(void)
{
    write_file("token", STR("for-the-node\n"));
    Server node = node_start(WORDS("--tokens-file=token"));
    Server server = serve_for(node, "--gpu-node-token-file=token");
    Response cubin = post(server, CUBIN, program("", "muli"));
    CHECK_RESULT(cubin, "MISS", "");
    server_kill(node);
    WAIT_UNTIL(!is_up(server, node));
    check_service_without_nodes(server, cubin, 1);

    server_kill(server);
    server = serve_for(node, NULL);
    check_service_without_nodes(server, cubin, 2);
    server_stop(server);
}

static void another_ptxas_gives_other_keys(void)
{
    install_ptxas("ptxas", "first");
    Server server =
        server_start(WORDS("--ptxas=ptxas", text_of("--libdevice=%s", real_tools().libdevice)));
    Str ir = program("", "muli");
    Response first = post(server, CUBIN, ir);
    CHECK_RESULT(first, "MISS", "");
    const char *identity = json_at(get(server, "/v1/info"), "toolchains/0/identity");
    install_ptxas("ptxas", "second");
    WAIT_UNTIL(strcmp(json_at(get(server, "/v1/info"), "toolchains/0/identity"), identity) != 0);
    Response second = post(server, CUBIN, ir);
    CHECK_RESULT(second, "MISS", "");
    CHECK(strcmp(key_of(first), key_of(second)) != 0);
    CHECK_EQUAL(metric(server, "device_builds_total"), 2);
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(each_artifact_has_its_form),
        TEST(a_module_with_no_device_code_has_no_image),
        TEST(a_host_edit_runs_no_tool_and_moves_the_remarks),
        TEST(builds_are_shared_and_hold_no_worker),
        TEST(a_full_device_queue_leaves_room_for_the_host),
        TEST(a_build_does_not_wait_for_its_turn_for_ever),
        TEST(a_build_that_runs_out_of_time_names_the_limit),
        TEST(hits_go_on_with_no_node_up_even_after_a_restart),
        TEST(another_ptxas_gives_other_keys),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
