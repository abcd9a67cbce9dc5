/* The queue, and what happens to requests when real workers and zygotes die or the server stops. */
#include <signal.h>

#include "tests/service/client.h"

static Pending *post_and_hang(Server server, Str ir)
{
    Pending *pending = post_later(server, ir);
    WAIT_UNTIL(job_count(server, "running") == 1);
    return pending;
}

static void each_job_gets_a_fresh_process(void)
{
    Server server = server_start(NULL);
    pid_t zygote = server_zygote(server);
    for (int i = 0; i < 3; i++) {
        pid_t worker = server_worker(server);
        CHECK_RESULT(post(server, "", module_of(i, 1)), "MISS", text_of("@f%d", i));
        WAIT_UNTIL(process_state(worker) == 'Z');
    }
    CHECK_EQUAL(server_zygote(server), zygote);
    server_stop(server);
}

static void identical_requests_share_one_job(void)
{
    Server server = server_start(WORDS("--queue=0"));
    pid_t worker = server_freeze_worker(server);
    Str ir = module_of(1, 100);
    Pending *pending[100];
    for (size_t i = 0; i < COUNT_OF(pending); i++)
        pending[i] = post_later(server, ir);
    WAIT_UNTIL(job_count(server, "waiting_requests") == COUNT_OF(pending));
    kill(worker, SIGCONT);
    for (size_t i = 0; i < COUNT_OF(pending); i++)
        CHECK_RESULT(await(pending[i]), "MISS", "@f100");
    CHECK_EQUAL(job_count(server, "started"), 1);
    server_stop(server);
}

static void many_jobs_at_once_each_get_their_own_result(void)
{
    Server server = server_start(WORDS("--workers=4"));
    Pending *pending[120];
    for (int i = 0; i < 120; i++)
        pending[i] = post_later(server, module_of(i % 60 * 1000, 200));
    for (int i = 0; i < 120; i++)
        CHECK_RESULT(await(pending[i]), "", text_of("@f%d(", i % 60 * 1000 + 199));
    CHECK_EQUAL(job_count(server, "started"), 60);
    server_stop(server);
}

static void a_full_queue_refuses_misses_but_not_hits(void)
{
    Server server = server_start(WORDS("--queue=1"));
    CHECK_RESULT(post(server, "", module_of(0, 1)), "MISS", "@f0");
    pid_t worker = server_freeze_worker(server);
    Pending *running = post_and_hang(server, module_of(1, 1));
    Pending *queued = post_later(server, module_of(2, 1));
    WAIT_UNTIL(job_count(server, "queued") == 1);

    CHECK_PROBLEM(post(server, "", module_of(3, 1)), 503, "--queue");
    CHECK_RESULT(post(server, "", module_of(0, 1)), "HIT", "@f0");
    kill(worker, SIGCONT);
    CHECK_RESULT(await(running), "MISS", "@f1");
    CHECK_RESULT(await(queued), "MISS", "@f2");
    server_stop(server);
}

static void a_job_does_not_wait_for_a_worker_for_ever(void)
{
    Server server = server_start(WORDS("--request-timeout=1s"));
    pid_t worker = server_freeze_worker(server);
    Pending *running = post_and_hang(server, module_of(1, 1));
    CHECK_PROBLEM(post(server, "", module_of(2, 1)), 503, "waited too long");
    kill(worker, SIGCONT);
    CHECK_RESULT(await(running), "MISS", "@f1");
    server_stop(server);
}

static void a_request_ends_at_its_total_time_but_its_job_goes_on(void)
{
    Server server = server_start(WORDS("--total-timeout=1s"));
    int idle = raw_connect(server);
    Str probe = STR("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    CHECK(raw_send(idle, probe) && raw_receive(idle).status == 200);

    pid_t worker = server_freeze_worker(server);
    CHECK_EQUAL(post(server, "", module_of(1, 1)).status, 0);
    kill(worker, SIGCONT);
    const char *lookup = text_of("/v1/compile?sha256=%s", digest_hex(module_of(1, 1)));
    WAIT_UNTIL(get(server, lookup).status == 200);

    /* The limit is on a request, not on its connection. */
    CHECK(raw_send(idle, probe) && raw_receive(idle).status == 200);
    close(idle);
    server_stop(server);
}

static void a_small_job_does_not_wait_behind_large_ones(void)
{
    Server server = server_start(NULL);
    pid_t worker = server_freeze_worker(server);
    Pending *running = post_and_hang(server, module_of(1, 20000));
    Pending *queued = post_later(server, module_of(2, 20000));
    WAIT_UNTIL(job_count(server, "queued") == 1);
    CHECK_RESULT(post(server, "", module_of(3, 1)), "MISS", "@f3");
    CHECK_EQUAL(job_count(server, "queued"), 1);
    kill(worker, SIGCONT);
    CHECK_RESULT(await(running), "MISS", "@f20000(");
    CHECK_RESULT(await(queued), "MISS", "@f20001(");
    server_stop(server);
}

static void a_crashed_worker_costs_one_request(void)
{
    Server server = server_start(NULL);
    pid_t worker = server_freeze_worker(server);
    Pending *victim = post_and_hang(server, module_of(1, 1));
    Pending *next = post_later(server, module_of(2, 1));
    WAIT_UNTIL(job_count(server, "queued") == 1);
    kill(worker, SIGKILL);
    CHECK_PROBLEM(await(victim), 500, "the worker was killed by SIGKILL");
    CHECK_RESULT(await(next), "MISS", "@f2");
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    CHECK_EQUAL(metric(server, "worker_deaths_total"), 1);
    server_stop(server);
}

static void a_hung_worker_costs_one_request(void)
{
    Server server = server_start(WORDS("--job-timeout=1s"));
    pid_t worker = server_freeze_worker(server);
    CHECK_PROBLEM(post(server, "", module_of(1, 1)), 504, "1 s (--job-timeout)");
    CHECK_EQUAL(metric(server, "worker_timeouts_total"), 1);
    CHECK_EQUAL(process_state(worker), 'Z');
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    server_stop(server);
}

static void idle_workers_and_zygotes_are_replaced_at_no_cost(void)
{
    Server server = server_start(NULL);
    for (int i = 0; i < 2; i++) {
        pid_t worker = server_worker(server);
        kill(i ? server_zygote(server) : worker, SIGKILL);
        WAIT_UNTIL(process_state(worker) == 'Z');
        CHECK_RESULT(post(server, "", module_of(i, 1)), "MISS", "@f");
    }
    server_stop(server);
}

static void a_zygote_that_dies_in_mid_job_costs_one_request(void)
{
    Server server = server_start(NULL);
    server_freeze_worker(server);
    Pending *victim = post_and_hang(server, module_of(1, 1));
    kill(server_zygote(server), SIGKILL);
    CHECK_PROBLEM(await(victim), 500, "the worker was lost");
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    server_stop(server);
}

static void stopping_lets_jobs_finish(void)
{
    Server server = server_start(WORDS("--stop-timeout=60"));
    pid_t zygote = server_zygote(server), worker = server_freeze_worker(server);
    Pending *running = post_and_hang(server, module_of(1, 1));
    kill(server.process, SIGINT);
    WAIT_UNTIL(get(server, "/healthz").status == 0);
    kill(worker, SIGCONT);
    CHECK_RESULT(await(running), "MISS", "@f1");
    server_await_exit(server);
    CHECK_EQUAL(process_state(zygote), 'Z');
}

static void stopping_gives_up_on_jobs_that_do_not_finish(void)
{
    Server server = server_start(WORDS("--stop-timeout=50ms"));
    pid_t worker = server_freeze_worker(server);
    Pending *running = post_and_hang(server, module_of(1, 1));
    Pending *queued = post_later(server, module_of(2, 1));
    WAIT_UNTIL(job_count(server, "queued") == 1);
    server_stop(server);
    CHECK_PROBLEM(await(running), 503, "stopping");
    CHECK_PROBLEM(await(queued), 503, "stopping");
    CHECK_EQUAL(process_state(worker), 'Z');
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(each_job_gets_a_fresh_process),
        TEST(identical_requests_share_one_job),
        TEST(many_jobs_at_once_each_get_their_own_result),
        TEST(a_full_queue_refuses_misses_but_not_hits),
        TEST(a_job_does_not_wait_for_a_worker_for_ever),
        TEST(a_request_ends_at_its_total_time_but_its_job_goes_on),
        TEST(a_small_job_does_not_wait_behind_large_ones),
        TEST(a_crashed_worker_costs_one_request),
        TEST(a_hung_worker_costs_one_request),
        TEST(idle_workers_and_zygotes_are_replaced_at_no_cost),
        TEST(a_zygote_that_dies_in_mid_job_costs_one_request),
        TEST(stopping_lets_jobs_finish),
        TEST(stopping_gives_up_on_jobs_that_do_not_finish),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
