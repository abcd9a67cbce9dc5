/* Tokens and TLS. */
#include "tests/service/client.h"

#define SERVE "serve", "--listen=127.0.0.1:0", "--cache=cache.db", "--workers=1"

static Response ask(Server server, const char *token, const char *target, Str body)
{
    return http(server, (Request){target, body,
                                  .headers = WORDS(text_of("Authorization: Bearer %s", token))});
}

static Response post_as(Server server, const char *token, Str ir)
{
    return ask(server, token, "/v1/compile", ir);
}

static void check_refused(Launch launch, const char *message)
{
    Exit exit = launch_and_wait(launch);
    CHECK_CONTAINS(exit.output, message);
    CHECK(exit.status != 0 && !strstr(exit.output, "secret-"));
}

static void tokens_come_from_files_and_variables(void)
{
    write_file("writers", STR("\xef\xbb\xbf# the farm\r\n secret-one \r\n\r\nsecret-two # new"));
    Server server = launch_server((Launch){.arguments = WORDS(SERVE, "--tokens-file=writers"),
                                           WORDS("ACCKILN_TOKENS=secret-three, secret-four")});
    static const char *const good[] = {"secret-one", "secret-two", "secret-three", "secret-four"};
    for (int i = 0; i < (int)COUNT_OF(good); i++)
        CHECK_RESULT(post_as(server, good[i], module_of(i, 1)), "MISS", "@f");
    static const char *const bad[] = {"", "secret-on", "secret-one1", "SECRET-ONE", "farm", "new"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK_PROBLEM(post_as(server, bad[i], module_of(0, 1)), 401, "no bearer token");

    Response anonymous = post(server, "token=secret-one", module_of(0, 1));
    CHECK_PROBLEM(anonymous, 401, "Authorization: Bearer");
    CHECK_CONTAINS(header(anonymous, "WWW-Authenticate"), "Bearer");
    CHECK_PROBLEM(get(server, "/secret-one"), 404, "no route");
    Request named = {"/v1/compile", module_of(0, 1),
                     .headers = WORDS("authorization: bearer secret-one", "Host: farm.test")};
    CHECK_RESULT(http(server, named), "HIT", "@f0");
    server_stop(server);
    CHECK_CONTAINS(server_log(), "\"status\":401");
    CHECK(!strstr(server_log(), "secret-"));
}

static void a_reader_gets_hits_but_starts_no_job(void)
{
    write_file("readers", STR("reader\n"));
    Server server = launch_server((Launch){.arguments = WORDS(SERVE, "--read-tokens-file=readers"),
                                           WORDS("ACCKILN_TOKENS=writer")});
    Str ir = module_of(1, 1);
    CHECK_PROBLEM(post_as(server, "reader", ir), 403, "may only read");
    Request later = {"/v1/compile", ir,
                     .headers = WORDS("Authorization: Bearer reader", "Prefer: respond-async")};
    CHECK_PROBLEM(http(server, later), 403, "may only read");
    Response first = post_as(server, "writer", ir);
    CHECK_RESULT(first, "MISS", "@f1");
    CHECK_RESULT(post_as(server, "reader", ir), "HIT", "@f1");

    const char *const private[] = {text_of("/v1/compile?sha256=%s", digest_hex(ir)),
                                   text_of("/v1/results/%s", key_of(first)), "/metrics"};
    for (size_t i = 0; i < COUNT_OF(private); i++) {
        CHECK_EQUAL(get(server, private[i]).status, 401);
        CHECK_EQUAL(ask(
                        server, "reader", private [i], (Str) { 0 })
                        .status,
                    200);
    }
    server_stop(server);
}

static void anonymous_clients_only_read_where_there_are_tokens(void)
{
    Server server = launch_server(
        (Launch){.arguments = WORDS(SERVE, "--allow-anonymous"), WORDS("ACCKILN_TOKENS=writer")});
    CHECK_PROBLEM(post(server, "", module_of(1, 1)), 401, "needs a token");
    CHECK_RESULT(post_as(server, "writer", module_of(1, 1)), "MISS", "@f1");
    CHECK_RESULT(post(server, "", module_of(1, 1)), "HIT", "@f1");
    CHECK_PROBLEM(post_as(server, "mistyped", module_of(1, 1)), 401, "no bearer token");
    server_stop(server);
}

static void a_missing_secret_does_not_leave_the_server_open(void)
{
    write_file("empty", STR("# none yet\n"));
    write_file("wide", STR("\xff\xfet\0o\0k\0"));
    check_refused((Launch){.arguments = WORDS(SERVE, "--tokens-file=empty")}, "holds no token");
    check_refused((Launch){.arguments = WORDS(SERVE, "--tokens-file=absent")}, "No such file");
    check_refused((Launch){.arguments = WORDS(SERVE, "--tokens-file=wide")}, "UTF-8");
    check_refused((Launch){.arguments = WORDS(SERVE), WORDS("ACCKILN_TOKENS=,")}, "holds no token");
    check_refused((Launch){.arguments = WORDS(SERVE, "--tokens=secret-one")}, "ACCKILN_TOKENS");
    check_refused((Launch){.arguments = WORDS(SERVE, "--tokns=secret-one")}, "unknown argument");
}

static void make_certificate(const char *name)
{
    Exit exit = launch_and_wait((Launch){
        "/usr/bin/openssl",
        .arguments = WORDS("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                           "-noenc", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1",
                           "-keyout", text_of("%s.key", name), "-out", text_of("%s.pem", name))});
    CHECK_EQUAL(exit.status, 0);
}

static void tls_carries_requests_of_every_size(void)
{
    make_certificate("ours");
    make_certificate("other");
    Server server =
        server_start(WORDS("--tls-cert=ours.pem", "--tls-key=ours.key", "--max-body=2M"));
    CHECK_CONTAINS(server.url, "https://");
    for (int count = 1; count <= 10000; count *= 100) {
        Request request = {"/v1/compile", module_of(0, count), .ca_file = "ours.pem"};
        CHECK_RESULT(http(server, request), "MISS", text_of("@f%d(", count - 1));
        CHECK_RESULT(http(server, request), "HIT", text_of("@f%d(", count - 1));
    }
    CHECK_PROBLEM(
        http(server, (Request){"/v1/compile", module_of(0, 50000), .ca_file = "ours.pem"}), 413,
        "--max-body");
    CHECK_EQUAL(http(server, (Request){"/healthz", .ca_file = "other.pem"}).status, 0);
    Server plain = {.url = text_of("http://127.0.0.1:%d", server.port)};
    CHECK_EQUAL(get(plain, "/healthz").status, 0);
    server_stop(server);

    check_refused((Launch){.arguments = WORDS(SERVE, "--tls-cert=ours.pem")}, "needs both");
    check_refused((Launch){.arguments = WORDS(SERVE, "--tls-cert=ours.pem", "--tls-key=other.key")},
                  "its own key");
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(tokens_come_from_files_and_variables),
        TEST(a_reader_gets_hits_but_starts_no_job),
        TEST(anonymous_clients_only_read_where_there_are_tokens),
        TEST(a_missing_secret_does_not_leave_the_server_open),
        TEST(tls_carries_requests_of_every_size),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
