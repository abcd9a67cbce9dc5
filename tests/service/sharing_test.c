/* No client can shut out the rest: turns, shares of each limit, and cancellation. */
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

#include "tests/service/client.h"

/* Clients with no token may read, and so the tests can see the metrics. */
static Server start_shared(const char *flag, const char *other_flag)
{
    write_file("tokens", STR("flood name=flood\nsecond\nthird\n"));
    return server_start(WORDS("--tokens-file=tokens", "--allow-anonymous", flag, other_flag));
}

static Response submit(Server server, const char *token, Str ir)
{
    return http(server, (Request){"/v1/compile", ir, .headers = WORDS("Prefer: respond-async"),
                                  .token = token});
}

static long give_up(Server server, const char *token, Response accepted)
{
    return http(server, (Request){header(accepted, "Location"), .method = "DELETE", .token = token})
        .status;
}

/* Sends `part` of a body of `size` bytes. `token` may be NULL. */
static int begin_post(Server server, const char *token, size_t size, Str part)
{
    int socket = raw_connect(server);
    const char *authorization = token ? text_of("Authorization: Bearer %s\r\n", token) : "";
    raw_send(socket, str_from(text_of("POST /v1/compile HTTP/1.1\r\n%sContent-Length: %zu\r\n\r\n",
                                      authorization, size)));
    raw_send(socket, part);
    return socket;
}

static int flood_until_refused(Server server, const char *token, int first)
{
    int count = 0;
    Response response;
    while ((response = submit(server, token, module_of(first + count, 1))).status == 202)
        count++;
    CHECK_PROBLEM(response, 503, "this client's share of the queue");
    return count;
}

static void each_client_has_a_share_of_the_queue(void)
{
    Server server = start_shared("--queue=8", "--stop-timeout=0");
    server_freeze_worker(server);
    CHECK_EQUAL(flood_until_refused(server, "flood", 100), 1 + 8);
    CHECK_EQUAL(flood_until_refused(server, "second", 200), 4);
    CHECK_EQUAL(flood_until_refused(server, "third", 300), 2);
    CHECK_EQUAL(metric(server, "client_jobs{name=\"flood\",team=\"\"}"), 9);
    WAIT_UNTIL(metric(server, "client_refusals_total{name=\"flood\",team=\"\"}") == 1);
    server_stop(server);
}

/* The flood's jobs never end, so whatever gets an answer has gone before them. */
static void clients_take_turns(void)
{
    write_file("tokens", STR("flood\nsecond\nthird\n"));
    Server server = server_start_with_worker(
        UNRULY_WORKER_PROGRAM,
        WORDS("--tokens-file=tokens", "--allow-anonymous", "--stop-timeout=0"));
    pid_t worker = server_freeze_worker(server);
    submit(server, "flood", module_of(0, 1));
    WAIT_UNTIL(job_count(server, "running") == 1);
    for (int i = 1; i <= 5; i++)
        http(server, (Request){"/v1/compile?filename=spin", module_of(i, 1),
                               .headers = WORDS("Prefer: respond-async"), .token = "flood"});
    submit(server, "flood", module_of(6, 1));

    /* One has a job of its own; the other wants the one at the end of the flood. */
    Pending *own = http_later(server, (Request){"/v1/compile", module_of(7, 1), .token = "second"});
    Pending *joined =
        http_later(server, (Request){"/v1/compile", module_of(6, 1), .token = "third"});
    WAIT_UNTIL(job_count(server, "waiting_requests") == 2);
    CHECK_EQUAL(submit(server, "third", module_of(6, 1)).status, 202);
    kill(worker, SIGCONT);
    CHECK_RESULT(await(own), "MISS", "@f7");
    CHECK_RESULT(await(joined), "MISS", "@f6");
    WAIT_UNTIL(job_count(server, "queued") == 4);
    server_stop(server);
}

static void a_job_that_nobody_waits_for_is_cancelled(void)
{
    Server server = server_start(NULL);
    pid_t worker = server_freeze_worker(server);
    Str ir = module_of(1, 1), next = module_of(2, 1);
    int running = begin_post(server, NULL, ir.size, ir);
    WAIT_UNTIL(job_count(server, "running") == 1);
    int queued = begin_post(server, NULL, next.size, next);
    int half_closed = begin_post(server, NULL, ir.size, ir);
    shutdown(half_closed, SHUT_WR);
    WAIT_UNTIL(job_count(server, "waiting_requests") == 3);

    close(queued);
    close(running);
    WAIT_UNTIL(job_count(server, "waiting_requests") == 1 && job_count(server, "queued") == 0);
    CHECK_EQUAL(poll(&(struct pollfd){half_closed, POLLIN, 0}, 1, -1), 1); /* it has been probed */
    CHECK_EQUAL(metric(server, "jobs_cancelled_total"), 1);
    kill(worker, SIGCONT);
    CHECK_RESULT(raw_receive(half_closed), "MISS", "@f1");
    close(half_closed);

    worker = server_freeze_worker(server);
    running = begin_post(server, NULL, next.size, next);
    WAIT_UNTIL(job_count(server, "running") == 1);
    close(running);
    WAIT_UNTIL(process_state(worker) == 'Z' && metric(server, "http_upload_bytes") == 0);
    CHECK_RESULT(post(server, "", next), "MISS", "@f2");
    CHECK_EQUAL(metric(server, "http_requests_total{route=\"/v1/compile\",status=\"499\"}"), 3);
    CHECK_EQUAL(metric(server, "worker_deaths_total"), 0);
    server_stop(server);
}

static void an_async_job_can_be_deleted_by_those_who_asked_for_it(void)
{
    Server server = start_shared(NULL, NULL);
    pid_t worker = server_freeze_worker(server);
    Response running = submit(server, "flood", module_of(1, 1));
    WAIT_UNTIL(job_count(server, "running") == 1);
    Response queued = submit(server, "flood", module_of(2, 1));
    submit(server, "second", module_of(2, 1));

    CHECK_EQUAL(give_up(server, NULL, queued), 401);
    CHECK_EQUAL(give_up(server, "third", queued), 404);
    CHECK_EQUAL(give_up(server, "flood", queued), 204);
    CHECK_EQUAL(give_up(server, "flood", queued), 404);
    CHECK_EQUAL(get(server, header(queued, "Location")).status, 202);
    CHECK_EQUAL(give_up(server, "second", queued), 204);
    CHECK_EQUAL(get(server, header(queued, "Location")).status, 404);
    CHECK_EQUAL(job_count(server, "queued"), 0);

    CHECK_EQUAL(give_up(server, "flood", running), 204);
    CHECK_RESULT(post_as(server, "flood", module_of(1, 1)), "MISS", "@f1");
    CHECK_EQUAL(process_state(worker), 'Z');
    CHECK_EQUAL(give_up(server, "flood", running), 404);
    server_stop(server);
}

static void a_flood_of_errors_pushes_out_only_its_own(void)
{
    Server server = start_shared("--queue=2000", "--request-log=off");
    Response own = submit(server, "second", STR("mistake\n")),
             first = submit(server, "flood", STR("flood\n"));
    for (int i = 0; i < 1024; i++)
        CHECK_EQUAL(submit(server, "flood", str_from(text_of("flood %d\n", i))).status, 202);
    WAIT_UNTIL(get(server, header(first, "Location")).status == 404);
    CHECK_EQUAL(get(server, header(own, "Location")).status, 422);
    server_stop(server);
}

/* Stalls uploads until the client is refused even a small one. */
static void hoard_upload_memory(Server server, const char *token, int sockets[static 2])
{
    Str part = noise_of(0, 1 << 20);
    long held = metric(server, "http_upload_bytes");
    for (size_t i = 0; i < 2; i++) {
        part.size = token ? 300000 : i ? 0 : 1 << 20;
        sockets[i] = begin_post(server, token, part.size + 1, part);
        held += (long)part.size;
        WAIT_UNTIL(metric(server, "http_upload_bytes") == held);
    }
    CHECK_PROBLEM(post_as(server, token, module_of(0, 250)), 503, "--upload-memory");
}

static void no_client_takes_the_memory_that_others_need(void)
{
    Server server = start_shared("--upload-memory=1M", "--reply-memory=1M");
    int sockets[5];
    hoard_upload_memory(server, NULL, sockets);
    hoard_upload_memory(server, "flood", sockets + 2);
    CHECK_RESULT(post_as(server, "second", module_of(0, 250)), "MISS", "@f249");
    for (size_t i = 0; i < 4; i++)
        close(sockets[i]);
    WAIT_UNTIL(metric(server, "http_upload_bytes") == 0);

    Str large = module_of(0, 150000); /* more than the sockets can hold */
    CHECK_RESULT(post_as(server, "second", large), "MISS", "@f0");
    WAIT_UNTIL(metric(server, "http_reply_bytes") == 0);
    sockets[4] = begin_post(server, NULL, large.size, large);
    WAIT_UNTIL(metric(server, "http_reply_bytes") > 0);
    CHECK_RESULT(post_as(server, "second", module_of(0, 2000)), "MISS", "@f1999");
    close(sockets[4]);
    server_stop(server);
}

static void idle_connections_give_way(void)
{
    Server server = server_start(WORDS("--max-connections=8"));
    int sockets[400]; /* far more than the server takes past its limit */
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        sockets[i] = raw_connect(server);
        if (i % 4 == 0)
            raw_send(sockets[i], STR("GET /healthz HTTP/1.1\r\nX-Unfinished: "));
        if (i % 4 == 1)
            raw_send(sockets[i], STR("GET /healthz HTTP/1.1\r\n\r\n"));
    }
    CHECK_EQUAL(get(server, "/healthz").status, 200);
    CHECK_EQUAL(get(server, "/readyz").status, 200);
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    WAIT_UNTIL(metric(server, "http_connections") <= 9);
    server_stop(server);
    for (size_t i = 0; i < COUNT_OF(sockets); i++)
        close(sockets[i]);
}

static void stalled_requests_give_way_to_other_clients(void)
{
    static const char *const hoarders[] = {NULL, "flood"};
    for (int i = 0; i < (int)COUNT_OF(hoarders); i++) {
        Server server = start_shared("--max-connections=4", NULL);
        int sockets[4];
        for (long j = 0; j < (long)COUNT_OF(sockets); j++) {
            sockets[j] = begin_post(server, hoarders[i], 2, STR("x"));
            WAIT_UNTIL(metric(server, "http_upload_bytes") == j + 1);
        }
        CHECK_PROBLEM(post_as(server, hoarders[i], module_of(i, 1)), 503, "--max-connections");
        CHECK_EQUAL(get(server, "/readyz").status, 200);
        CHECK_RESULT(post_as(server, "second", module_of(i, 1)), "MISS", "@f");
        CHECK_EQUAL(raw_receive(sockets[3]).status, 0);
        for (size_t j = 0; j < COUNT_OF(sockets); j++)
            close(sockets[j]);
        server_stop(server);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(each_client_has_a_share_of_the_queue),
        TEST(clients_take_turns),
        TEST(a_job_that_nobody_waits_for_is_cancelled),
        TEST(an_async_job_can_be_deleted_by_those_who_asked_for_it),
        TEST(a_flood_of_errors_pushes_out_only_its_own),
        TEST(no_client_takes_the_memory_that_others_need),
        TEST(idle_connections_give_way),
        TEST(stalled_requests_give_way_to_other_clients),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
