/* Tokens and TLS, and reloading them. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/service/client.h"

#define SERVE "serve", "--listen=127.0.0.1:0", "--cache=cache.db", "--workers=1"
#define NODE "gpu-node", "--listen=127.0.0.1:0", "--workers=1"
#define RANDOM "9f8e7d6c5b4a39281706f5e4d3c2b1a09f8e7d6c5b4a3928"
#define BASE64 "9f8e+Zq/Tr0ubadourXw4kLmNpQ1sV7yB2cD5eF8gH0="

static void check_refused(Launch launch, const char *message)
{
    Exit exit = launch_and_wait(launch);
    CHECK_CONTAINS(exit.output, message);
    CHECK(exit.status != 0 && !strstr(exit.output, "listening"));
    CHECK(!strstr(exit.output, "secret-") && !strstr(exit.output, "9f8e"));
}

static void tokens_come_from_files_and_variables(void)
{
    write_file("writers", STR("\xef\xbb\xbf# the farm\r\n secret-one \r\n\r\nsecret-two # new"));
    write_file("secret-four", STR("a file that happens to have a token's name"));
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

    const char *const targets[] = {text_of("/v1/compile?sha256=%s", digest_hex(ir)),
                                   text_of("/v1/results/%s", key_of(first)), "/metrics"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        CHECK_EQUAL(get(server, targets[i]).status, 401);
        CHECK_EQUAL(get_as(server, "reader", targets[i]).status, 200);
    }
    server_stop(server);

    check_refused((Launch){.arguments = WORDS(SERVE, "--read-tokens-file=readers"),
                           WORDS("ACCKILN_TOKENS=writer,reader")},
                  "keep it in one list");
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

static void lists_may_be_saved_in_any_way(void)
{
    static const char *const lists[] = {
        RANDOM "\n" BASE64,
        BYTE_ORDER_MARK RANDOM "\r\n" BYTE_ORDER_MARK BASE64 "\r\n\x1a",
        "# the caf\xc3\xa9's farm\r" RANDOM "\t# nightly = yes\r" BASE64 "\r",
        "\t" RANDOM " , " BASE64 ",\n\n",
        RANDOM " \t" BASE64 "\n",
        RANDOM " name=nightly " BASE64 "\tname=ci@example.test # new\n",
        "old,\n" RANDOM "\n" BASE64 "\npass-w\xc3\xb6rter-sind-lang",
        "secret-one secret-three\nci-token dev-token\n" RANDOM "\n" BASE64,
        "0b9c2a54-77e1-4c3d-9a10-5f6e7d8c9b0a " RANDOM " " BASE64,
        "0b9c2a54-77e1-4c3d-9a10-5f6e7d8c9b0a 6f1d0c3e-2b4a-4d5e-8f90-a1b2c3d4e5f6\n" RANDOM
        "," BASE64,
    };
    for (int i = 0; i < (int)COUNT_OF(lists); i++) {
        write_file("writers", str_from(lists[i]));
        Server server = server_start(WORDS("--tokens-file=writers"));
        CHECK_RESULT(post_as(server, RANDOM, module_of(i, 1)), "MISS", "@f");
        CHECK_RESULT(post_as(server, BASE64, module_of(i, 1)), "HIT", "@f");
        CHECK_PROBLEM(post_as(server, "nightly", module_of(i, 1)), 401, "no bearer token");
        server_stop(server);
    }
}

static void a_short_token_among_random_ones_works_and_is_pointed_out(void)
{
    write_file("list", STR(RANDOM "\nsecret-old\n"));
    Server server = server_start(WORDS("--tokens-file=list"));
    CHECK_RESULT(post_as(server, "secret-old", module_of(1, 1)), "MISS", "@f1");
    server_stop(server);
    CHECK_CONTAINS(server_log(), "warning: list:2 has a short token");
}

static void no_label_becomes_a_token(void)
{
    static const struct {
        const char *list, *message;
    } cases[] = {
        {"nightly " RANDOM "\n", "list:1: this line has two words"},
        {"# ours\r\n" BASE64 "\r\n" RANDOM "\tnightly\r\n", "list:3: this line has two words"},
        {"nightly-builds-of-the-x86-64-fortran-team " RANDOM, "two words"},
        {"nightly secret-one", "two words"},
        {"Bearer " RANDOM, "two words"},
        {"nightly nightly-" RANDOM, "two words"},
        {"name=nightly " RANDOM, "no token before it"},
        {RANDOM "\nteam=ocean", "list:2: this line has name= or team= with no token"},
        {RANDOM ",team=ocean", "no token before it"},
        {RANDOM " taem=ocean", "two words"},
        {RANDOM " name=nightly builds", "two words"},
        {RANDOM " name=a name=b", "two names"},
        {RANDOM " team=", "1 to 64 letters"},
        {RANDOM " name=\"a\"", "1 to 64 letters"},
        {RANDOM " team=ocean\n" RANDOM " team=land", "listed twice"},
        {"TOKEN = " RANDOM, "punctuation"},
        {"- " RANDOM, "punctuation"},
        {RANDOM " // nightly", "punctuation"},
        {"nightly: " RANDOM, "NAME=TOKEN"},
        {"nightly=" RANDOM, "NAME=TOKEN"},
        {"nightly;" RANDOM, "NAME=TOKEN"},
        {"ACCKILN_TOKENS=secret-one", "NAME=TOKEN"},
        {"TOKEN=", "NAME=TOKEN"},
        {"[nightly]\n" RANDOM, "brackets"},
        {"[\"" RANDOM "\"]", "brackets"},
        {"'" RANDOM "'", "quotes"},
        {"${CI_SECRET}", "placeholder"},
        {"$SECRET", "placeholder"},
        {"null\n", "no value"},
        {"nightly\xc2\xa0" RANDOM, "not ASCII"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("list", str_from(cases[i].list));
        check_refused((Launch){.arguments = WORDS(SERVE, "--tokens-file=list")}, cases[i].message);
    }
}

static void every_source_of_tokens_is_checked(void)
{
    static const char *const names[] = {"TOKENS", "READ_TOKENS", "GPU_NODE_TOKEN"};
    write_file("list", STR("nightly " RANDOM));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name = text_of("ACCKILN_%s", names[i]);
        const char *const cases[][2] = {
            {text_of("%s=nightly " RANDOM, name), text_of("%s has two words", name)},
            {text_of("%s_FILE=list", name), "list:1: this line has two words"},
            {text_of("%s=./list", name), "add _FILE"},
            {text_of("%s_FILE=" RANDOM, name), "-file): No such file"},
        };
        for (size_t j = 0; j < COUNT_OF(cases); j++) {
            check_refused((Launch){.arguments = WORDS(SERVE), WORDS(cases[j][0])}, cases[j][1]);
            if (!strstr(name, "NODE"))
                check_refused((Launch){.arguments = WORDS(NODE), WORDS(cases[j][0])}, cases[j][1]);
        }
    }
    check_refused((Launch){.arguments = WORDS(SERVE, "--tls-cert=list"),
                           WORDS("ACCKILN_TLS_KEY=-----BEGIN PRIVATE KEY-----\n" RANDOM)},
                  "the file (--tls-key)");
}

static void tokens_that_went_astray_do_not_open_the_server(void)
{
    static const char *const cases[][2] = {
        {"ACCKILN_TOKENS=", "ACCKILN_TOKENS is empty"},
        {"ACCKILN_TOKENS_FILE=", "ACCKILN_TOKENS_FILE is empty"},
        {"ACCKILN_READ_TOKENS=", "ACCKILN_READ_TOKENS is empty"},
        {"ACCKILN_TOKENS= \r", "holds no token"},
        {"ACCKILN_TOKEN=" RANDOM, "ACCKILN_TOKEN is not read"},
        {"ACCKILN_TOKEN_FILE=list", "ACCKILN_TOKEN_FILE is not read"},
        {"ACCKILN_WRITE_TOKENS=" RANDOM, "ACCKILN_WRITE_TOKENS is not read"},
        {"ACCKILN_TOKNES=" RANDOM, "ACCKILN_TOKNES is not read"},
        {"ACKILN_TOKENS=" RANDOM, "ACKILN_TOKENS is not read"},
        {"acckiln_tokens=" RANDOM, "acckiln_tokens is not read"},
        {"ACCKILN_TOKENS: " BASE64, "is not read"},
        {BYTE_ORDER_MARK "ACCKILN_TOKENS=" RANDOM, "is not read"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_refused((Launch){.arguments = WORDS(SERVE, "--allow-anonymous"), WORDS(cases[i][0])},
                      cases[i][1]);
        check_refused(
            (Launch){.arguments = WORDS(NODE), WORDS("ACCKILN_ALLOW_ANONYMOUS=1", cases[i][0])},
            cases[i][1]);
    }
    check_refused((Launch){.arguments = WORDS(NODE, "--allow-anonymous"),
                           WORDS("ACCKILN_GPU_NODE_TOKEN=" RANDOM)},
                  "ACCKILN_GPU_NODE_TOKEN is not read");
}

static void check_anonymous_post(Launch launch, long status, const char *warning)
{
    Server server = launch_server(launch);
    CHECK_EQUAL(post(server, "", noise_of((int)status, 1)).status, status);
    server_stop(server);
    CHECK(warning ? strstr(server_log(), warning) != NULL : !strstr(server_log(), "warning"));
}

static void a_server_that_is_open_on_purpose_starts(void)
{
    const char *const *open = WORDS(SERVE, "--allow-anonymous");
    check_anonymous_post(
        (Launch){.arguments = open, WORDS("ACCKILN_GPU_NODE_TOKEN=" RANDOM, "GITHUB_TOKEN=x")}, 200,
        NULL);
    check_anonymous_post(
        (Launch){.arguments = open,
                 WORDS("ACCKILN_TOKENS=" RANDOM, "ACCKILN_READ_TOKENS=", "ACCKILN_TOKEN=" RANDOM)},
        401, NULL);
    /* A developer's shell has the token of the farm. */
    check_anonymous_post((Launch){.arguments = WORDS(SERVE), WORDS("ACCKILN_TOKEN=" RANDOM)}, 200,
                         "so the server asks for no token");
}

static void make_certificate(const char *name, const char *days)
{
    Exit exit = launch_and_wait(
        (Launch){"/usr/bin/openssl",
                 .arguments = WORDS("req", "-x509", "-newkey", "ec", "-pkeyopt",
                                    "ec_paramgen_curve:P-256", "-noenc", "-days", days, "-subj",
                                    "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
                                    text_of("%s.key", name), "-out", text_of("%s.pem", name))});
    CHECK_EQUAL(exit.status, 0);
}

static void tls_carries_requests_of_every_size(void)
{
    make_certificate("ours", "1");
    make_certificate("other", "1");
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

static void a_reload_takes_new_tokens_and_a_bad_file_leaves_the_old(void)
{
    for (int is_node = 0; is_node < 2; is_node++) {
        write_file("list", STR("secret-old name=ada\n"));
        Server server = launch_server((Launch){
            .arguments = is_node ? WORDS(NODE, "--tokens-file=list", "--request-log=log")
                                 : WORDS(SERVE, "--tokens-file=list", "--request-log=log")});
        write_file("list", STR("secret-new name=ada team=ocean\n"));
        CHECK_EQUAL(rename("log", "log.1"), 0);
        server_reload(server);
        CHECK_EQUAL(get_as(server, "secret-old", "/metrics").status, 401);

        static const char *const bad[] = {"", "nightly " RANDOM, NULL};
        for (size_t i = 0; i < COUNT_OF(bad); i++) {
            if (bad[i])
                write_file("list", str_from(bad[i]));
            else
                CHECK_EQUAL(remove("list"), 0);
            server_reload(server);
            CHECK_EQUAL(get(server, "/metrics").status, 401);
            CHECK_EQUAL(get_as(server, RANDOM, "/metrics").status, 401);
            CHECK_CONTAINS(get_as(server, "secret-new", "/metrics").body.data,
                           text_of("\nacckiln_reload_failures_total %zu\n", i + 1));
        }
        server_stop(server);
        CHECK_CONTAINS(server_log(), "list holds no token");
        CHECK_CONTAINS(read_file("log").data, "\"team\":\"ocean\"");
    }
}

static long days_left(Server server, const char *authority)
{
    const char *text = http(server, (Request){"/metrics", .ca_file = authority}).body.data;
    const char *start = "\nacckiln_tls_certificate_expiry_seconds ";
    CHECK_CONTAINS(text, start);
    return (strtol(strstr(text, start) + strlen(start), NULL, 10) - time(NULL) + 3600) / 86400;
}

static void a_reload_takes_a_new_certificate_and_drops_no_request(void)
{
    make_certificate("old", "10");
    make_certificate("new", "90");
    write_file("chain", read_file("old.pem"));
    write_file("key", read_file("old.key"));
    Server server = server_start(WORDS("--tls-cert=chain", "--tls-key=key"));
    pid_t worker = server_freeze_worker(server);
    /* The heartbeat passes through TLS as well. */
    Pending *pending =
        http_later(server, (Request){"/v1/compile", module_of(1, 1),
                                     .headers = WORDS("Prefer: heartbeat"), .ca_file = "old.pem"});
    WAIT_UNTIL(strstr(http(server, (Request){"/metrics", .ca_file = "old.pem"}).body.data,
                      "\nacckiln_jobs_running 1"));

    write_file("chain", read_file("new.pem"));
    server_reload(server);
    CHECK_CONTAINS(server_log(), "its own key");
    CHECK_EQUAL(days_left(server, "old.pem"), 10);
    write_file("key", read_file("new.key"));
    server_reload(server);
    CHECK_EQUAL(days_left(server, "new.pem"), 90);
    CHECK_EQUAL(http(server, (Request){"/healthz", .ca_file = "old.pem"}).status, 0);

    /* A client that leaves is found out by the same replies, so some have been sent by then. */
    Server client = {
        .process = launch_program((Launch){
            "/usr/bin/curl", .arguments = WORDS("-s", "--cacert", "new.pem", "-d", "module {}",
                                                text_of("%s/v1/compile", server.url))})};
    Request metrics = {"/metrics", .ca_file = "new.pem"};
    WAIT_UNTIL(strstr(http(server, metrics).body.data, "\nacckiln_jobs_queued 1"));
    server_kill(client);
    WAIT_UNTIL(strstr(http(server, metrics).body.data, "\nacckiln_jobs_cancelled_total 1"));
    kill(worker, SIGCONT);
    CHECK_RESULT(await(pending), "MISS", "@f1");
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(tokens_come_from_files_and_variables),
        TEST(a_reader_gets_hits_but_starts_no_job),
        TEST(anonymous_clients_only_read_where_there_are_tokens),
        TEST(a_missing_secret_does_not_leave_the_server_open),
        TEST(lists_may_be_saved_in_any_way),
        TEST(a_short_token_among_random_ones_works_and_is_pointed_out),
        TEST(no_label_becomes_a_token),
        TEST(every_source_of_tokens_is_checked),
        TEST(tokens_that_went_astray_do_not_open_the_server),
        TEST(a_server_that_is_open_on_purpose_starts),
        TEST(tls_carries_requests_of_every_size),
        TEST(a_reload_takes_new_tokens_and_a_bad_file_leaves_the_old),
        TEST(a_reload_takes_a_new_certificate_and_drops_no_request),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
