/* What operators watch: metrics, the request log and readiness. */
#include <fcntl.h>
#include <regex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/service/client.h"

static void check_exposition(const char *text)
{
    regex_t form;
    CHECK_EQUAL(regcomp(&form,
                        "^(# HELP (acckiln|process)_[a-z_]+ .+|# TYPE (acckiln|process)_[a-z_]+ "
                        "(counter|gauge|histogram)|"
                        "(acckiln|process)_[a-z_]+(\\{([a-z]+=\"[^\"]*\",?)+\\})? [0-9.]+)$",
                        REG_EXTENDED | REG_NOSUB),
                0);
    for (char *rest = text_of("%s", text), *line; *(line = strsep(&rest, "\n"));)
        if (regexec(&form, line, 0, NULL, 0) != 0)
            test_fail(__FILE__, __LINE__, "not in Prometheus's format: %s", line);
    regfree(&form);
}

static void metrics_count_what_happened(void)
{
    Server server = server_start(NULL);
    for (int i = 0; i < 3; i++)
        post(server, "", module_of(1, 1));
    post(server, "", STR("nonsense"));
    get(server, "/elsewhere");
    WAIT_UNTIL(strstr(get(server, "/metrics").body.data, "{route=\"other\",status=\"404\"} 1\n"));
    WAIT_UNTIL(metric(server, "http_request_duration_seconds_count{cache=\"hit\"}") == 2);
    WAIT_UNTIL(metric(server, "http_request_duration_seconds_bucket{cache=\"miss\",le=\"+Inf\"}") ==
               2);
    CHECK_EQUAL(metric(server, "http_requests_total{route=\"/v1/compile\",status=\"200\"}"), 3);
    CHECK_EQUAL(metric(server, "http_requests_total{route=\"/v1/compile\",status=\"422\"}"), 1);
    CHECK_EQUAL(metric(server, "cache_hits_total"), 2);
    CHECK_EQUAL(metric(server, "cache_misses_total"), 2);
    CHECK_EQUAL(metric(server, "cache_entries"), 1);
    CHECK(metric(server, "cache_bytes") > 0);
    Response metrics = get(server, "/metrics");
    CHECK_CONTAINS(header(metrics, "Content-Type"), "version=0.0.4");
    static const char *const usual[] = {
        "cpu_seconds_total", "resident_memory_bytes", "virtual_memory_bytes", "threads", "open_fds",
        "max_fds",           "start_time_seconds"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        const char *start = text_of("\nprocess_%s ", usual[i]);
        CHECK_CONTAINS(metrics.body.data, start);
        CHECK(strtod(strstr(metrics.body.data, start) + strlen(start), NULL) > 0);
    }
    check_exposition(metrics.body.data);
    server_stop(server);
}

/* As a response, so that `json_at` can read it. */
static Response logged_line(const char *id)
{
    const char *log = read_file("requests.log").data;
    const char *start = strstr(log, text_of("\"id\":\"%s\"", id));
    CHECK(start);
    while (start > log && start[-1] != '\n')
        start--;
    return (Response){.body = str_from(text_of("%.*s", (int)strcspn(start, "\n"), start))};
}

static void each_request_has_an_id_and_a_line(void)
{
    Server server = server_start(WORDS("--request-log=requests.log"));
    Str ir = module_of(1, 1);
    Response miss = post(server, "", ir);
    Response named =
        http(server, (Request){"/v1/compile", ir, .headers = WORDS("X-Request-Id: ci-7.2")});
    Response forged =
        http(server, (Request){"/\"%0A", .method = "\"", .headers = WORDS("X-Request-Id: \",\"")});
    Response probe = get(server, "/healthz");
    int quitter = raw_connect(server);
    CHECK(raw_send(quitter, STR("POST /v1/compile HTTP/1.1\r\nX-Request-Id: quitter\r\n"
                                "Content-Length: 100\r\n\r\nmodule")));
    WAIT_UNTIL(metric(server, "http_upload_bytes") > 0);
    close(quitter);
    server_stop(server);

    Response line = logged_line(header(miss, "X-Request-Id"));
    const char *const fields[][2] = {
        {"client", "127.0.0.1"},
        {"method", "POST"},
        {"route", "/v1/compile"},
        {"status", "200"},
        {"cache", "MISS"},
        {"key", key_of(miss)},
        {"received", text_of("%zu", ir.size)},
        {"sent", text_of("%zu", miss.body.size)},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        CHECK(strcmp(json_at(line, fields[i][0]), fields[i][1]) == 0);
    CHECK_EQUAL(strlen(json_at(line, "time")), strlen("2000-01-01T00:00:00.000Z"));
    CHECK(strcmp(header(named, "X-Request-Id"), "ci-7.2") == 0);
    CHECK_CONTAINS(json_at(logged_line("ci-7.2"), "cache"), "HIT");
    CHECK_CONTAINS(json_at(logged_line(header(forged, "X-Request-Id")), "route"), "other");
    CHECK_CONTAINS(json_at(logged_line("quitter"), "status"), "499");
    CHECK(!strstr(read_file("requests.log").data, header(probe, "X-Request-Id")));
}

static void a_log_that_nobody_reads_holds_up_nothing(void)
{
    CHECK_EQUAL(mkfifo("pipe", S_IRUSR | S_IWUSR), 0);
    int stalled = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    CHECK(fcntl(stalled, F_SETPIPE_SZ, 4096) > 0);
    Server server = server_start(WORDS("--request-log=pipe"));
    int socket = raw_connect(server);
    Str request =
        str_from(text_of("GET /page/icon.svg HTTP/1.1\r\nX-Request-Id: %064d\r\n\r\n", 0));
    for (int i = 0; i < 200; i++)
        CHECK(raw_send(socket, request) && raw_receive(socket).status == 200);
    close(socket);
    server_stop(server);
    close(stalled);
}

static void readiness_ends_before_service_does(void)
{
    Server server = server_start(WORDS("--stop-delay=60"));
    CHECK_EQUAL(get(server, "/readyz").status, 200);
    kill(server.process, SIGTERM);
    WAIT_UNTIL(get(server, "/readyz").status != 200);
    CHECK_PROBLEM(get(server, "/readyz"), 503, "stopping");
    CHECK_EQUAL(get(server, "/healthz").status, 200);
    Response last = post(server, "", module_of(1, 1));
    CHECK_RESULT(last, "MISS", "@f1");
    CHECK_CONTAINS(header(last, "Connection"), "close");
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(metrics_count_what_happened),
        TEST(each_request_has_an_id_and_a_line),
        TEST(a_log_that_nobody_reads_holds_up_nothing),
        TEST(readiness_ends_before_service_does),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
