/* What a tool can reach, and what becomes of one that misbehaves. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <seccomp.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/node/support.h"

#define SECRET "swordfish"

static Str assembly(const char *dialects, const char *text)
{
    return kernel_with(text_of("dialects=%s linkage=whole", dialects), "",
                       text_of("llvm.inline_asm has_side_effects \"%s\", \"\" : () -> ()", text));
}

static BuildResult build_with(ToolchainOptions tools, BuildRequest request)
{
    Toolchain *toolchain = toolchain_open(&tools);
    BuildResult result = toolchain_build_identified(toolchain, &request);
    toolchain_close(toolchain);
    return result;
}

static void assembly_cannot_read_the_nodes_files(void)
{
    write_file("secret", STR(SECRET "\n"));
    const char *path = text_of("%s/secret", getcwd(test_alloc(PATH_MAX), PATH_MAX));
    Server node = node_start(NULL);
    const char *const cases[][3] = {
        {"fir", "emu", ".incbin"},    {"memref", "emu", ".incbin"}, {"fir", "emu", ".include"},
        {"fir", "sm_90", ".include"}, {"fir", "sm_90", "#include"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Request request = {
            .target = text_of("/v1/build?targets=%s", cases[i][1]),
            .body = assembly(cases[i][0], text_of("\\0A%s \\22%s\\22\\0A", cases[i][2], path)),
        };
        Response response = http(node, request);
        CHECK_PROBLEM(response, 422, "refused the kernels");
        CHECK(!strstr(response.body.data, SECRET));
    }

    /* Assembly itself is welcome on a GPU. */
    Request request = {.target = "/v1/build?targets=sm_90", .body = assembly("fir", "membar.gl;")};
    CHECK_EQUAL(http(node, request).status, 200);
    server_stop(node);
}

static void a_tool_can_reach_nothing(void)
{
    write_file("secret", STR(SECRET));
    int inherited = open("secret", O_RDONLY);
    ToolchainOptions tools = real_tools();
    tools.ptxas = UNRULY_PTXAS;
    Str kernels = assembly("fir", text_of("// escape process=%d folder=%s;", getpid(),
                                          getcwd(test_alloc(PATH_MAX), PATH_MAX)));
    BuildResult result = build_with(tools, request_for(kernels, "sm_90"));
    CHECK_BUILD(result, BUILD_REJECTED, "could do: []");
    CHECK(str_is(read_file("secret"), SECRET));
    close(inherited);
}

static void a_tools_own_trouble_is_not_blamed_on_the_input(void)
{
    ToolchainOptions tools = real_tools();
    tools.ptxas = UNRULY_PTXAS;
    tools.max_output = 1 << 20;
    Toolchain *toolchain = toolchain_open(&tools);
    const char *const cases[][2] = {
        {"crash", "ptxas ended by signal 6"},
        {"flood", "ptxas met the limit of 1048576 bytes"},
        {"hoard", "(--tool-memory): ptxas fatal"},
        {"idle", "ptxas succeeded but wrote no image"},
        {"mute", "ptxas failed with status 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BuildRequest request = request_for(kernels_of(cases[i][0], 1), "compute_90,sm_90");
        BuildResult result = toolchain_build_identified(toolchain, &request);
        CHECK_BUILD(result, BUILD_FAILED, cases[i][1]);
    }
    BuildRequest request = request_for(kernels_of("hang", 1), "sm_90");
    request.timeout = 500;
    BuildResult result = toolchain_build_identified(toolchain, &request);
    CHECK_BUILD(result, BUILD_TIMED_OUT, "still running at the time limit of 0.5 s");
    toolchain_close(toolchain);
}

/* A wrapper would hide the real tool from the identity. */
static void a_script_is_not_a_tool(void)
{
    ToolchainOptions tools = real_tools();
    write_file("ptxas", str_from(text_of("#!/bin/sh\nexec '%s' \"$@\"\n", tools.ptxas)));
    CHECK_EQUAL(chmod("ptxas", S_IRWXU), 0);
    tools.ptxas = "ptxas";
    BuildResult result = build_with(tools, request_for(kernels_of("k", 1), "sm_90"));
    CHECK_BUILD(result, BUILD_UNAVAILABLE, "admits no script");

    /* On the PATH it is passed over. */
    const char *path = text_of("PATH=%s:%s", getcwd(test_alloc(PATH_MAX), PATH_MAX),
                               dirname(text_of("%s", real_tools().ptxas)));
    Server node = launch_server((Launch){.arguments = WORDS("gpu-node", "--listen=127.0.0.1:0"),
                                         .environment = WORDS(path)});
    CHECK_CONTAINS(json_at(get(node, "/v1/toolchain"), "architectures"), "sm_90");
    server_stop(node);
}

static void take_landlock_away(void)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0) ||
        seccomp_load(filter))
        abort();
}

static void a_node_without_landlock_does_not_start(void)
{
    Exit exit = launch_and_wait((Launch){.arguments = WORDS("gpu-node", "--listen=127.0.0.1:0"),
                                         .prepare = take_landlock_away});
    CHECK_EQUAL(exit.status, 1);
    CHECK_CONTAINS(exit.output, "needs Linux 5.13 with Landlock");
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(assembly_cannot_read_the_nodes_files),           TEST(a_tool_can_reach_nothing),
        TEST(a_tools_own_trouble_is_not_blamed_on_the_input), TEST(a_script_is_not_a_tool),
        TEST(a_node_without_landlock_does_not_start),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
