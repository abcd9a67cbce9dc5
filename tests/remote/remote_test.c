/* acckiln-remote against scripted replies, for the faults that a real server does not make on
 * request. */
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>
#include <zstd.h>

#include "storage/digest.h"
#include "tests/remote/scripted.h"

#define BARE_HEAD(status) "HTTP/1.1 " #status " X\r\nConnection: close\r\n"
#define HEAD(status) BARE_HEAD(status) "X-Build: " OUR_BUILD "\r\n"
#define OTHER_HEAD(status) BARE_HEAD(status) "X-Build: 0123\r\n"
#define EMPTY(status) HEAD(status) "\r\n"
#define RESULT(body) HEAD(200) "X-Cache: HIT\r\n\r\n" body
#define OF_PROXY(status) BARE_HEAD(status) "\r\n"
#define NO_REPLY ""
#define CUT_SHORT HEAD(200) "X-Cache: HIT\r\nContent-Length: 99\r\n\r\nthe start of a long result"

/* Closes the listener, so that a request past the last reply is refused. */
static Run run_with(int listener, const char *const *arguments, const char *const *replies)
{
    Run result = {0};
    pid_t child = start_remote(arguments);
    for (size_t i = 0; replies[i]; i++) {
        int connection = accept(listener, NULL, NULL);
        result.requests[i] = take_request(connection, &result.upload);
        send_reply(connection, replies[i]);
        close(connection);
    }
    close(listener);
    return finish_remote(child, result);
}

static Run run(const char *const *arguments, const char *const *replies)
{
    return run_with(listen_on_loopback(), arguments, replies);
}

static void a_miss_is_posted_to_the_address_of_the_lookup(void)
{
    Run result = run(LIST("pipeline=a{b=c d}", "arch=sm_80,sm_90"),
                     LIST(EMPTY(404) "no such result", RESULT("done")));
    check_success(result, "done", "");
    Digest digest = digest_of(STR(IR));
    const char *target =
        text_of("/v1/compile?sha256=%s&pipeline=a%%7Bb%%3Dc%%20d%%7D&arch=sm_80%%2Csm_90 ",
                digest_text(&digest).text);
    CHECK_CONTAINS(result.requests[0], text_of("GET %s", target));
    CHECK_CONTAINS(result.requests[0], "Accept-Encoding: zstd");
    CHECK_CONTAINS(result.requests[1], text_of("POST %s", target));
    CHECK(!strstr(result.requests[0], "Authorization"));

    char ir[sizeof IR] = "";
    CHECK_CONTAINS(result.requests[1], "Content-Encoding: zstd");
    ZSTD_decompress(ir, sizeof ir, result.upload.data, result.upload.size);
    CHECK(strcmp(ir, IR) == 0);
}

static void passing_faults_are_retried(void)
{
    const char *const *arguments = LIST("pipeline=host");
    check_success(run(arguments, LIST(OF_PROXY(429), OF_PROXY(502), RESULT("done"))), "done", "");
    check_success(run(arguments, LIST(NO_REPLY, CUT_SHORT, RESULT("done"))), "done", "");
    check_success(
        run(arguments, LIST(EMPTY(404), NO_REPLY, EMPTY(404), OF_PROXY(503), RESULT("ok"))), "ok",
        "");
}

static void only_a_machine_without_the_tools_waits_for_a_busy_service(void)
{
    static const char busy[] = HEAD(503) "Retry-After: 1\r\n\r\n";
    setenv("ACCKILN_PTXAS", "none", 1);
    time_t start = time(NULL);
    check_success(run(LIST("arch=sm_90"), LIST(busy, RESULT("ok"))), "ok", "");
    CHECK(time(NULL) > start);
    unsetenv("ACCKILN_PTXAS");

    int listener = listen_on_loopback();
    CHECK_EQUAL(run_with(dup(listener), LIST("arch=emu"), LIST(busy)).status, EX_UNAVAILABLE);
    CHECK_EQUAL(poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0), 0);
    close(listener);
}

static void lasting_faults_ask_for_a_local_compilation(void)
{
    const struct {
        const char *const *replies;
        const char *reason;
    } cases[] = {
        {LIST(OF_PROXY(503), OF_PROXY(503), EMPTY(503) "{\"detail\":\"busy\"}"), "503: busy"},
        {LIST(EMPTY(404), EMPTY(500)), "status 500"},
        {LIST(EMPTY(401)), "check ACCKILN_TOKEN"},
        {LIST(BARE_HEAD(200) "\r\n<html>Sign in"), "not from acckiln"},
        {LIST(BARE_HEAD(403) "\r\n"), "status 403"},
        {LIST(BARE_HEAD(200) "X-Cache: HIT\r\n\r\nold"), "does not name itself"},
        {LIST(OTHER_HEAD(200) "X-Cache: HIT\r\n\r\nother"), "another build of acckiln: 0123"},
        {LIST(OTHER_HEAD(404) "\r\n"), "another build"},
        /* A balancer may send the upload to another replica. */
        {LIST(EMPTY(404), OTHER_HEAD(200) "X-Cache: MISS\r\n\r\nother"), "another build"},
        {LIST(EMPTY(404), OTHER_HEAD(422) "\r\n{\"diagnostics\":[{\"message\":\"no\"}]}"),
         "another build"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Run result = run(LIST("pipeline=host"), cases[i].replies);
        CHECK_CONTAINS(result.messages, cases[i].reason);
        CHECK_EQUAL(result.status, EX_UNAVAILABLE);
    }
}

static void a_service_that_was_down_gets_one_try(void)
{
    const char *const *arguments = LIST("pipeline=host");
    int listener = listen_on_loopback();
    run_with(dup(listener), arguments, LIST(NO_REPLY, NO_REPLY, NO_REPLY));
    CHECK_EQUAL(run_with(dup(listener), arguments, LIST(NO_REPLY)).status, EX_UNAVAILABLE);
    CHECK_EQUAL(poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0), 0);
    check_success(run_with(dup(listener), arguments, LIST(RESULT("back"))), "back", "");
    check_success(run_with(listener, arguments, LIST(NO_REPLY, RESULT("done"))), "done", "");
}

static void a_name_that_never_resolves_costs_once(void)
{
    const char *const none[] = {NULL};
    setenv("ACCKILN_URL", "http://service.invalid", 1);
    setenv("LD_PRELOAD", SLOW_NAMES, 1);
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0", 1);
    CHECK_CONTAINS(run_with(-1, LIST("pipeline=host"), none).messages, "Resolving timed out");
    CHECK_CONTAINS(run_with(-1, LIST("pipeline=host"), none).messages, "did not answer");
    unsetenv("LD_PRELOAD");
    unsetenv("ASAN_OPTIONS");
}

static void images_of_another_flang_count_only_where_none_can_be_built(void)
{
    const char *const *same = LIST(HEAD(200) "X-Cache: HIT\r\nX-Flang: 22.1.8\r\n\r\ndone");
    const char *const *other = LIST(HEAD(200) "X-Cache: HIT\r\nX-Flang: 22.1.80\r\n\r\ndone");
    setenv("ACCKILN_PTXAS", "none", 1);
    check_success(run(LIST("arch=emu"), same), "done", "");
    check_success(run(LIST("arch=emu,sm_90"), other), "done", "");
    Run result = run(LIST("arch=emu"), other);
    CHECK_CONTAINS(result.messages, "flang 22.1.80, not 22.1.8");
    CHECK_EQUAL(result.status, EX_UNAVAILABLE);
    unsetenv("ACCKILN_PTXAS");
}

static void a_token_loses_its_line_end(void)
{
    setenv("ACCKILN_TOKEN", "secret\r\n", 1);
    Run result = run(LIST("pipeline=host"), LIST(EMPTY(404), RESULT("done")));
    for (size_t i = 0; i < 2; i++)
        CHECK_CONTAINS(result.requests[i], "\r\nAuthorization: Bearer secret\r\nUser-Agent");

    setenv("ACCKILN_TOKEN", "secret\r\nX-Other: header", 1);
    result = run(LIST("pipeline=host"), (const char *const[]){NULL});
    CHECK_CONTAINS(result.messages, "must be one word");
    CHECK(!strstr(result.messages, "secret"));
    unsetenv("ACCKILN_TOKEN");
}

/* The lookup that follows an added file would meet no service, and so give another status. */
static void only_files_that_the_source_can_read_are_added_on_request(void)
{
    CHECK(mkdir("unsearched", S_IRWXU) == 0);
    write_file("a.f90", STR("end\n"));
    write_file("private.inc", STR("! private\n"));
    write_file("private.mod", STR("private\n"));
    write_file("unsearched/m.mod", STR(BYTE_ORDER_MARK "!mod$ v1\n"));
    const char *reply = HEAD(422) "\r\n{\"absent\":[\"./private.inc\",\"./private.mod\","
                                  "\"./unsearched/m.mod\"]}";
    setenv("ACCKILN_DEBUG", "1", 1);
    Run result = run(LIST("--job", "lang=job", "--", "-c", "a.f90"), LIST(reply));
    unsetenv("ACCKILN_DEBUG");
    CHECK_CONTAINS(result.messages, "asks for ./private.inc, which the source does not read");
    CHECK_EQUAL(result.status, EX_TEMPFAIL);
}

static void remarks_are_printed_on_request(void)
{
    const char *const *replies = LIST(RESULT(
        "{\"output\":\"done\\n\",\"diagnostics\":["
        "{\"severity\":\"remark\",\"file\":\"a.f90\",\"line\":3,\"column\":1,\"message\":\"gang\"},"
        "{\"severity\":\"note\",\"file\":\"a.f90\",\"line\":4,\"column\":1,\"message\":\"here\"},"
        "{\"severity\":\"warning\",\"file\":\"b\",\"line\":5,\"column\":2,\"message\":\"seq\"}]}"));
    Run result = run(LIST("--warnings", "pipeline=host"), replies);
    CHECK_CONTAINS(result.requests[0], "Accept: application/json");
    check_success(result, "done\n", "b:5:2: warning: seq\n");
    check_success(run(LIST("--remarks", "pipeline=host"), replies), "done\n",
                  "a.f90:3:1: remark: gang\na.f90:4:1: note: here\nb:5:2: warning: seq\n");
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_miss_is_posted_to_the_address_of_the_lookup),
        TEST(passing_faults_are_retried),
        TEST(only_a_machine_without_the_tools_waits_for_a_busy_service),
        TEST(lasting_faults_ask_for_a_local_compilation),
        TEST(a_service_that_was_down_gets_one_try),
        TEST(a_name_that_never_resolves_costs_once),
        TEST(images_of_another_flang_count_only_where_none_can_be_built),
        TEST(a_token_loses_its_line_end),
        TEST(only_files_that_the_source_can_read_are_added_on_request),
        TEST(remarks_are_printed_on_request),
    };
    setenv("no_proxy", "*", 1);
    unsetenv("ACCKILN_TOKEN");
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
