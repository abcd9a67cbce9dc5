/* Prefer: respond-async. */
#include <signal.h>

#include "tests/service/client.h"

static Response post_async(Server server, Str ir)
{
    return http(server,
                (Request){"/v1/compile", ir, .headers = WORDS("Prefer: wait=0, respond-async")});
}

static Response poll_until_ended(Server server, Response accepted)
{
    CHECK_EQUAL(accepted.status, 202);
    Response response;
    WAIT_UNTIL((response = get(server, header(accepted, "Location"))).status != 202);
    return response;
}

static void a_miss_is_accepted_and_polled(void)
{
    Server server = server_start(WORDS("--queue=0"));
    pid_t worker = server_freeze_worker(server);
    Str ir = module_of(1, 1);
    Response accepted = post_async(server, ir);
    const char *location =
        text_of("/v1/results/%s?sha256=%s", json_at(accepted, "key"), digest_hex(ir));
    CHECK(strcmp(header(accepted, "Location"), location) == 0);
    CHECK_CONTAINS(header(accepted, "Preference-Applied"), "respond-async");
    CHECK_EQUAL(get(server, location).status, 202);
    CHECK_CONTAINS(header(get(server, location), "Retry-After"), "1");
    CHECK_EQUAL(metric(server, "http_upload_bytes"), ir.size);

    /* Others join the same job, whether they wait or not; a different one finds the queue full. */
    CHECK_EQUAL(post_async(server, ir).status, 202);
    Pending *waiting = post_later(server, ir);
    WAIT_UNTIL(job_count(server, "waiting_requests") == 1);
    CHECK_PROBLEM(post_async(server, module_of(2, 1)), 503, "--queue");

    kill(worker, SIGCONT);
    Response result = poll_until_ended(server, accepted);
    CHECK_RESULT(result, "HIT", "@f1");
    CHECK_RESULT(await(waiting), "MISS", result.body.data);
    CHECK_RESULT(post_async(server, ir), "HIT", result.body.data);
    CHECK_EQUAL(job_count(server, "started"), 1);
    CHECK_EQUAL(metric(server, "http_upload_bytes"), 0);
    server_stop(server);
}

static void an_error_waits_for_the_poller_but_is_not_cached(void)
{
    Server server = server_start(NULL);
    Response accepted = post_async(server, STR("func.func @f() {\n  return %missing : i32\n}"));
    CHECK_PROBLEM(poll_until_ended(server, accepted), 422, "input.mlir:2:10");
    CHECK_PROBLEM(poll_until_ended(server, accepted), 422, "input.mlir:2:10");

    pid_t worker = server_freeze_worker(server);
    accepted = post_async(server, module_of(1, 1));
    WAIT_UNTIL(job_count(server, "running") == 1);
    kill(worker, SIGKILL);
    CHECK_PROBLEM(poll_until_ended(server, accepted), 500, "SIGKILL");
    CHECK_RESULT(poll_until_ended(server, post_async(server, module_of(1, 1))), "HIT", "@f1");
    server_stop(server);
}

static void a_list_header_may_come_in_several_lines(void)
{
    Server server = server_start(NULL);
    Request request = {
        "/v1/compile", module_of(1, 100),
        .headers = WORDS("Prefer: wait=0", "Prefer: return=minimal", "Prefer: respond-async")};
    const char *key = key_of(poll_until_ended(server, http(server, request)));
    request.headers = WORDS("Accept-Encoding: br", "Accept-Encoding: zstd");
    CHECK_CONTAINS(header(http(server, request), "Content-Encoding"), "zstd");
    request.headers = WORDS("If-None-Match: \"other\"", text_of("If-None-Match: \"%s\"", key));
    CHECK_EQUAL(http(server, request).status, 304);
    server_stop(server);
}

static void a_result_too_large_to_cache_is_still_delivered(void)
{
    Server server = server_start(WORDS("--cache-size=1M"));
    Str ir = noise_of(7, 1 << 20);
    Response result = poll_until_ended(server, post_async(server, ir));
    CHECK_RESULT(result, "MISS", "");
    CHECK(str_equal(result.body, post(server, "", ir).body));
    server_stop(server);
}

static void stopping_lets_an_accepted_job_reach_the_cache(void)
{
    Server server = server_start(WORDS("--stop-timeout=60"));
    pid_t worker = server_freeze_worker(server);
    Response accepted = post_async(server, module_of(1, 1));
    WAIT_UNTIL(job_count(server, "running") == 1);
    kill(server.process, SIGTERM);
    WAIT_UNTIL(get(server, "/healthz").status == 0);
    kill(worker, SIGCONT);
    server_await_exit(server);

    server = server_start(NULL);
    CHECK_RESULT(poll_until_ended(server, accepted), "HIT", "@f1");
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_miss_is_accepted_and_polled),
        TEST(an_error_waits_for_the_poller_but_is_not_cached),
        TEST(a_list_header_may_come_in_several_lines),
        TEST(a_result_too_large_to_cache_is_still_delivered),
        TEST(stopping_lets_an_accepted_job_reach_the_cache),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
