/* Connections, framing, origins and the limits on them. */
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

#include "tests/service/client.h"

#define POST_LINE "POST /v1/compile HTTP/1.1\r\nHost: localhost\r\n"
#define HEALTH_CHECK STR("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")

static Str post_headers(size_t length)
{
    return str_from(text_of(POST_LINE "Content-Length: %zu\r\n\r\n", length));
}

static Response raw_request(int socket, Str bytes)
{
    CHECK(raw_send(socket, bytes));
    return raw_receive(socket);
}

static Response raw_post(int socket, Str ir)
{
    CHECK(raw_send(socket, post_headers(ir.size)));
    return raw_request(socket, ir);
}

static void connections_stay_alive_through_results_and_errors(void)
{
    Server server = server_start(NULL);
    int socket = raw_connect(server);
    CHECK_RESULT(raw_post(socket, module_of(1, 1)), "MISS", "@f1");
    CHECK_RESULT(raw_post(socket, module_of(1, 1)), "HIT", "@f1");
    CHECK_PROBLEM(raw_request(socket, STR("POST /x HTTP/1.1\r\nContent-Length: 2\r\n\r\nab")), 404,
                  "no route");
    CHECK_EQUAL(raw_request(socket, HEALTH_CHECK).status, 200);

    CHECK(raw_send(socket, STR(POST_LINE "Content-Length: 9\r\n\r\nmodule {}")));
    shutdown(socket, SHUT_WR);
    CHECK_RESULT(raw_receive(socket), "MISS", "module");
    close(socket);
    server_stop(server);
}

static void exactly_128_ready_connections_are_all_served(void)
{
    Server server = server_start(NULL);
    int sockets[128];
    for (size_t i = 0; i < COUNT_OF(sockets); i++)
        sockets[i] = raw_connect(server);
    for (int round = 0; round < 3; round++) {
        kill(server.process, SIGSTOP);
        for (size_t i = 0; i < COUNT_OF(sockets); i++)
            CHECK(raw_send(sockets[i], HEALTH_CHECK));
        kill(server.process, SIGCONT);
        for (size_t i = 0; i < COUNT_OF(sockets); i++)
            CHECK_EQUAL(raw_receive(sockets[i]).status, 200);
    }
    server_stop(server);
    for (size_t i = 0; i < COUNT_OF(sockets); i++)
        close(sockets[i]);
}

static void a_body_of_doubtful_length_is_refused(void)
{
    static const char *const cases[][2] = {
        {"Content-Length: 9\r\nContent-Length: 2", "two different Content-Length"},
        {"Content-Length: 9\r\nTransfer-Encoding: chunked", "both"},
        {"Transfer-Encoding: gzip", "chunked"},
    };
    Server server = server_start(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int socket = raw_connect(server);
        const char *request = text_of(POST_LINE "%s\r\n\r\nmodule {}", cases[i][0]);
        CHECK_PROBLEM(raw_request(socket, str_from(request)), 400, cases[i][1]);
        CHECK_EQUAL(raw_receive(socket).status, 0);
        close(socket);
    }
    server_stop(server);
}

/* Each of these waits more than once: for the pool, for a worker, and for the pool again. */
static void a_half_closed_client_gets_its_answer(void)
{
    Server server = server_start(NULL);
    Str ir = module_of(0, 5000);
    char *json = text_of("{\"ir\": \"%s\"}", ir.data);
    for (char *at = json; (at = strchr(at, '\n'));)
        *at = ' ';
    for (int round = 0; round < 2; round++) {
        int socket = raw_connect(server);
        CHECK(raw_send(socket, str_from(text_of(POST_LINE "Content-Type: application/json\r\n"
                                                          "Content-Length: %zu\r\n\r\n%s",
                                                strlen(json), json))));
        shutdown(socket, SHUT_WR);
        CHECK_RESULT(raw_receive(socket), round ? "HIT" : "MISS", "@f4999(");
        close(socket);
    }

    int cut_short = raw_connect(server);
    CHECK(raw_send(cut_short, post_headers(ir.size + 1)) && raw_send(cut_short, ir));
    shutdown(cut_short, SHUT_WR);
    CHECK_EQUAL(raw_receive(cut_short).status, 0);
    close(cut_short);
    WAIT_UNTIL(metric(server, "http_upload_bytes") == 0);
    CHECK_EQUAL(job_count(server, "started"), 1);
    server_stop(server);
}

static void a_client_that_stops_reading_is_cut_off(void)
{
    Server server = server_start(WORDS("--request-timeout=2s"));
    Str large = module_of(0, 150000);
    int stalled = raw_connect(server);
    CHECK(raw_send(stalled, post_headers(large.size)) && raw_send(stalled, large));
    WAIT_UNTIL(strstr(get(server, "/metrics").body.data, "status=\"499\"} 1\n"));
    WAIT_UNTIL(metric(server, "http_reply_bytes") == 0);
    close(stalled);
    server_stop(server);
}

static void a_large_body_is_refused_however_it_is_sent(void)
{
    Str fits = module_of(0, 10), large = module_of(0, 200000);
    Server server = server_start(WORDS(text_of("--max-body=%zu", fits.size)));
    Request chunked = {"/v1/compile", fits, .headers = WORDS("Transfer-Encoding: chunked")};
    CHECK_RESULT(http(server, chunked), "MISS", "@f9");
    CHECK_RESULT(post(server, "", fits), "HIT", "@f9");
    CHECK_PROBLEM(post(server, "", (Str){large.data, fits.size + 1}), 413, "--max-body");
    CHECK_PROBLEM(post(server, "", large), 413, "--max-body");
    chunked.body = large;
    CHECK_PROBLEM(http(server, chunked), 413, "--max-body");

    /* One client waits for the verdict; the other sends everything before it reads. */
    int patient = raw_connect(server), eager = raw_connect(server);
    CHECK_PROBLEM(raw_request(patient, post_headers(large.size)), 413, "--max-body");
    CHECK_PROBLEM(raw_post(eager, large), 413, "--max-body");
    close(patient);
    close(eager);
    server_stop(server);
}

static void uploads_share_a_memory_limit(void)
{
    Str ir = module_of(0, 1000), other = module_of(1, 1000);
    Server server = server_start(WORDS("--upload-memory=100K"));
    CHECK_RESULT(post(server, "", ir), "MISS", "@f999");
    pid_t worker = server_freeze_worker(server);
    int holder = raw_connect(server);
    CHECK(raw_send(holder, post_headers(other.size)));
    CHECK_RESULT(post(server, "", ir), "HIT", "@f999");

    CHECK(raw_send(holder, other));
    WAIT_UNTIL(job_count(server, "running") == 1);
    CHECK_PROBLEM(post(server, "", ir), 503, "--upload-memory");
    Request chunked = {"/v1/compile", ir, .headers = WORDS("Transfer-Encoding: chunked")};
    CHECK_PROBLEM(http(server, chunked), 503, "--upload-memory");
    kill(worker, SIGCONT);
    CHECK_RESULT(raw_receive(holder), "MISS", "@f1000");
    CHECK_RESULT(post(server, "", ir), "HIT", "@f999");
    close(holder);
    server_stop(server);
}

static void replies_share_a_memory_limit(void)
{
    Server server = server_start(WORDS("--reply-memory=1M"));
    /* More than the sockets between them can hold. */
    Str large = module_of(0, 150000), medium = module_of(0, 2000);
    int slow = raw_connect(server);
    CHECK(raw_send(slow, post_headers(large.size)) && raw_send(slow, large));
    CHECK_EQUAL(poll(&(struct pollfd){slow, POLLIN, 0}, 1, -1), 1);
    CHECK_PROBLEM(post(server, "", medium), 503, "--reply-memory");
    CHECK_EQUAL(get(server, "/v1/info").status, 200);
    close(slow);
    WAIT_UNTIL(post(server, "", medium).status == 200);
    server_stop(server);
}

static void a_trickle_of_bytes_does_not_outlast_the_deadline(void)
{
    Server server = server_start(WORDS("--request-timeout=200ms"));
    const Str starts[] = {STR(POST_LINE "X-Endless: "), post_headers(1000000)};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        int socket = raw_connect(server);
        raw_send(socket, starts[i]);
        WAIT_UNTIL(!raw_send(socket, STR("x")));
        close(socket);
    }
    int silent = raw_connect(server);
    CHECK_EQUAL(raw_receive(silent).status, 0);
    close(silent);
    server_stop(server);
}

static void clients_beyond_the_connection_limit_are_told(void)
{
    Server server = server_start(WORDS("--max-connections=2"));
    int sockets[2];
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        sockets[i] = raw_connect(server);
        CHECK(raw_send(sockets[i], post_headers(2)) && raw_send(sockets[i], STR("x")));
        WAIT_UNTIL(metric(server, "http_upload_bytes") == (long)i + 1);
    }
    CHECK_PROBLEM(post(server, "", module_of(1, 1)), 503, "--max-connections");
    CHECK_PROBLEM(get(server, "/readyz"), 503, "--max-connections");
    Response alive = get(server, "/healthz");
    CHECK(alive.status == 200 && strcmp(header(alive, "Connection"), "close") == 0);
    CHECK(metric(server, "http_connections") > 2);
    close(sockets[0]);
    WAIT_UNTIL(get(server, "/readyz").status == 200);
    close(sockets[1]);
    server_stop(server);
}

static Response post_with(Server server, const char *const *headers)
{
    return http(server, (Request){"/v1/compile", module_of(1, 1), .headers = headers});
}

static void pages_of_other_origins_are_refused(void)
{
    Server server = server_start(NULL);
    CHECK_PROBLEM(post_with(server, WORDS("Origin: https://page.test")), 403, "page.test");
    CHECK_PROBLEM(post_with(server, WORDS("Origin: null")), 403, "null");
    CHECK_PROBLEM(post_with(server, WORDS("Origin: http://127.0.0.1:1")), 403, "127.0.0.1:1");
    const char *const *rebound = WORDS("Host: page.test:80", "Origin: http://page.test:80");
    CHECK_PROBLEM(post_with(server, rebound), 403, "--allow-anonymous");
    CHECK_EQUAL(job_count(server, "started"), 0);

    CHECK_EQUAL(post_with(server, WORDS(text_of("Origin: %s", server.url))).status, 200);
    CHECK_EQUAL(post_with(server, WORDS("Host: LocalHost:8080")).status, 200);
    CHECK_EQUAL(post_with(server, WORDS("Host: [::1]:8080")).status, 200);
    server_stop(server);

    server = server_start(WORDS("--allow-anonymous"));
    CHECK_EQUAL(post_with(server, WORDS("Host: farm.test")).status, 200);
    CHECK_PROBLEM(post_with(server, WORDS("Origin: https://page.test")), 403, "page.test");
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(connections_stay_alive_through_results_and_errors),
        TEST(exactly_128_ready_connections_are_all_served),
        TEST(a_body_of_doubtful_length_is_refused),
        TEST(a_half_closed_client_gets_its_answer),
        TEST(a_client_that_stops_reading_is_cut_off),
        TEST(a_large_body_is_refused_however_it_is_sent),
        TEST(uploads_share_a_memory_limit),
        TEST(replies_share_a_memory_limit),
        TEST(a_trickle_of_bytes_does_not_outlast_the_deadline),
        TEST(clients_beyond_the_connection_limit_are_told),
        TEST(pages_of_other_origins_are_refused),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
