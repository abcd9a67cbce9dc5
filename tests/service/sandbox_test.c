/* What a worker can do once its compiler has gone bad. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <seccomp.h>
#include <sys/prctl.h>

#include "tests/service/client.h"

static Response ask_for(Server server, const char *deed)
{
    return post(server, text_of("filename=%s", deed), module_of(1, 1));
}

static void a_worker_has_no_files_no_network_and_no_other_processes(void)
{
    static const char *const deeds[] = {"open-file", "open-socket", "start-program", "fork",
                                        "signal",    "trace",       "read-memory",   "map-code"};
    Server server = server_start_with_worker(UNRULY_WORKER_PROGRAM, NULL);
    for (size_t i = 0; i < COUNT_OF(deeds); i++)
        CHECK_PROBLEM(ask_for(server, deeds[i]), 500, "killed by SIGSYS");
    CHECK_RESULT(ask_for(server, "behave"), "MISS", "@f1");
    server_stop(server);
}

static void a_worker_inherits_only_its_socket_and_a_pipe(void)
{
    Server server = launch_server((Launch){
        .arguments = WORDS("serve", "--listen=127.0.0.1:0", "--cache=cache.db", "--workers=1"),
        .environment = WORDS("PASSWORD=secret"),
    });
    pid_t worker = server_worker(server);
    CHECK_EQUAL(read_file(text_of("/proc/%d/environ", worker)).size, 0);

    DIR *descriptors = opendir(text_of("/proc/%d/fd", worker));
    CHECK(descriptors);
    const char *found = "";
    for (struct dirent *entry; (entry = readdir(descriptors));) {
        char target[PATH_MAX] = "";
        if (readlinkat(dirfd(descriptors), entry->d_name, target, sizeof target - 1) > 0)
            found = text_of("%s%s=%.*s ", found, entry->d_name, (int)strcspn(target, ":"), target);
    }
    closedir(descriptors);
    CHECK(strcmp(found, "0=socket 2=pipe ") == 0);
    server_stop(server);
}

static void a_worker_is_held_to_its_limits(void)
{
    Server server = server_start_with_worker(
        UNRULY_WORKER_PROGRAM, WORDS("--max-output=1M", "--job-memory=64M", "--job-timeout=1s"));
    CHECK_PROBLEM(ask_for(server, "flood"), 413, "--max-output");
    CHECK_PROBLEM(ask_for(server, "hoard"), 413, "--job-memory");
    CHECK_PROBLEM(ask_for(server, "spin"), 504, "--job-timeout");
    CHECK_RESULT(ask_for(server, "behave"), "MISS", "@f1");
    server_stop(server);
}

static void the_core_is_held_to_the_memory_limit(void)
{
    Server server = server_start(WORDS("--job-memory=1M"));
    CHECK_PROBLEM(post(server, "", module_of(0, 50000)), 413, "--job-memory");
    server_stop(server);
}

static void a_worker_is_not_taken_at_its_word(void)
{
    Server server = server_start_with_worker(UNRULY_WORKER_PROGRAM, NULL);
    CHECK_PROBLEM(ask_for(server, "nonsense"), 500, "malformed");
    CHECK_PROBLEM(ask_for(server, "miscompile"), 500, "miscompile:3:5: a pass left invalid IR");
    CHECK_RESULT(post_json(server, "{\"ir\": \"module {}\", \"filename\": \"chatter\"}"), "MISS",
                 "more diagnostics are left out");
    CHECK_RESULT(post_json(server, "{\"ir\": \"module {}\", \"filename\": \"binary\"}"), "MISS",
                 "\"encoding\":\"base64\",\"output\":\"/wBtb2R1");
    Response escaped = post_json(server, "{\"ir\": \"module {}\", \"filename\": \"ascii\"}");
    CHECK(
        str_is(post(server, "filename=ascii", STR("module {}")).body, json_at(escaped, "output")));
    CHECK_CONTAINS(escaped.body.data, "\\u001f12345678 12345678!12345678\\\"12345678#");
    Response raw = post(server, "filename=binary", STR("module {}"));
    CHECK(str_starts_with(raw.body, STR("\xff\0module")));
    server_stop(server);
}

/* As under a container runtime that does not let its processes load filters. */
static void forbid_filters(void)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    const struct scmp_arg_cmp is_seccomp = {0, SCMP_CMP_EQ, PR_SET_SECCOMP, 0};
    CHECK_EQUAL(
        seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(prctl), 1, &is_seccomp), 0);
    CHECK_EQUAL(seccomp_load(filter), 0);
}

static void without_a_sandbox_the_server_does_not_start(void)
{
    Exit exit = launch_and_wait((Launch){
        .arguments = WORDS("serve", "--listen=127.0.0.1:0", "--cache=cache.db"),
        .prepare = forbid_filters,
    });
    CHECK_EQUAL(exit.status, 1);
    CHECK_CONTAINS(exit.output, "cannot load the seccomp filter: Operation not permitted");
    CHECK(!strstr(exit.output, "listening"));
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_worker_has_no_files_no_network_and_no_other_processes),
        TEST(a_worker_inherits_only_its_socket_and_a_pipe),
        TEST(a_worker_is_held_to_its_limits),
        TEST(the_core_is_held_to_the_memory_limit),
        TEST(a_worker_is_not_taken_at_its_word),
        TEST(without_a_sandbox_the_server_does_not_start),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
