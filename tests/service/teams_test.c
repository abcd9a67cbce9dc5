/* Names, teams' caches, and addresses behind a proxy. */
#include <signal.h>
#include <sqlite3.h>

#include "storage/value.h"
#include "tests/service/client.h"

static Server start_with_teams(const char *flag)
{
    write_file("tokens", STR("ocean-1 name=nightly team=ocean\nocean-2 team=ocean name=ada\n"
                             "land-1 team=land\ncommon\n"));
    write_file("readers", STR("ocean-3 team=ocean\n"));
    return server_start(
        WORDS("--tokens-file=tokens", "--read-tokens-file=readers", "--allow-anonymous", flag));
}

static const char *const outsiders[] = {"land-1", "common", NULL};

static void check_hidden(Server server, const char *target)
{
    for (size_t i = 0; i < COUNT_OF(outsiders); i++)
        CHECK_PROBLEM(get_as(server, outsiders[i], target), 404, "no such result");
}

static void a_team_reads_only_its_own_cache(void)
{
    Server server = start_with_teams(NULL);
    Str ir = module_of(1, 1);
    Response first = post_as(server, "ocean-1", ir);
    CHECK_RESULT(first, "MISS", "@f1");
    server_stop(server);

    server = start_with_teams(NULL);
    const char *const targets[] = {text_of("/v1/compile?sha256=%s", digest_hex(ir)),
                                   text_of("/v1/results/%s", key_of(first))};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        CHECK_RESULT(get_as(server, "ocean-2", targets[i]), "HIT", "@f1");
        CHECK_RESULT(get_as(server, "ocean-3", targets[i]), "HIT", "@f1");
        check_hidden(server, targets[i]);
    }
    CHECK_RESULT(post_as(server, "land-1", ir), "MISS", "@f1");
    Response common = post_as(server, "common", ir);
    CHECK_RESULT(common, "MISS", "@f1");
    CHECK_RESULT(post(server, "", ir), "HIT", "@f1");
    CHECK_EQUAL(get_as(server, "land-1", text_of("/v1/results/%s", key_of(common))).status, 404);
    server_stop(server);
}

static void a_teams_jobs_and_errors_are_its_own(void)
{
    Server server = start_with_teams(NULL);
    pid_t worker = server_freeze_worker(server);
    Response accepted =
        http(server, (Request){"/v1/compile", STR("private words\n"),
                               .headers = WORDS("Prefer: respond-async"), .token = "ocean-1"});
    const char *location = header(accepted, "Location");
    CHECK_EQUAL(get_as(server, "ocean-2", location).status, 202);
    check_hidden(server, location);
    kill(worker, SIGCONT);
    WAIT_UNTIL(get_as(server, "ocean-2", location).status == 422);
    check_hidden(server, location);
    server_stop(server);
}

static const char *record(const char *name, const char *value)
{
    return text_of("%zu %s\n%s\n", strlen(value), name, value);
}

static Response post_job(Server server, const char *token, const char *flag, const char *source,
                         bool uploads)
{
    const char *digest = digest_hex(str_from(source));
    const char *job =
        text_of("%s%s%s%s%s%s", record("directory", "."), record("argument", flag),
                record("argument", "-c"), record("argument", "a.f90"), record("file/a.f90", digest),
                uploads ? record(text_of("upload/%s", digest), source) : "");
    return http(server, (Request){"/v1/compile?lang=job&emit=obj", str_from(job), .token = token});
}

static void a_digest_does_not_reach_another_teams_upload(void)
{
    Server server = start_with_teams(NULL);
    const char *source = "subroutine private_name\nend\n";
    CHECK_RESULT(post_job(server, "ocean-1", "-O0", source, true), "MISS", "");
    CHECK_RESULT(post_job(server, "ocean-2", "-O0", source, false), "HIT", "");
    CHECK_RESULT(post_job(server, "ocean-2", "-O1", source, false), "MISS", "");
    CHECK_PROBLEM(post_job(server, "land-1", "-O0", source, false), 404, "lacks files");
    CHECK_PROBLEM(post_job(server, "common", "-O0", source, false), 404, "lacks files");
    server_stop(server);
}

/* Its keys were whole hashes, so their last byte is any. */
static void every_entry_of_version_1_is_common_text(void)
{
    sqlite3 *old;
    CHECK_EQUAL(sqlite3_open("cache.db", &old), SQLITE_OK);
    const char *sql = text_of("%s BEGIN;", read_file(VERSION_1_SQL).data);
    const char *targets[256];
    Digest key = digest_of(STR("key"));
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        key.bytes[sizeof key.bytes - 1] = (uint8_t)i;
        targets[i] = text_of("/v1/results/%s", digest_text(&key).text);
        sql = text_of("%s INSERT INTO entries VALUES(NULL, x'%s', %lld, 1);"
                      "INSERT INTO contents VALUES(last_insert_rowid(), x'6f6c64005b5d');",
                      sql, digest_text(&key).text,
                      (long long)value_checksum(digest_str(&key), STR("old\0[]")));
    }
    CHECK_EQUAL(sqlite3_exec(old, text_of("%s COMMIT", sql), NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(old);

    Server server = start_with_teams("--request-log=off");
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        Response raw = get(server, targets[i]);
        CHECK_RESULT(raw, "HIT", "old");
        CHECK_CONTAINS(header(raw, "Content-Type"), "text/plain");
        get(server, targets[i]); /* a second hit puts a result in memory */
        Request as_json = {targets[i], .headers = WORDS("Accept: application/json")};
        CHECK(strcmp(json_at(http(server, as_json), "output"), "old") == 0);
    }
    CHECK_EQUAL(get_as(server, "land-1", targets[0]).status, 404);
    server_stop(server);
}

static void the_log_and_the_metrics_show_names(void)
{
    Server server = start_with_teams(NULL);
    Str ir = module_of(1, 1);
    for (int i = 0; i < 3; i++)
        post_as(server, "ocean-1", ir);
    post_as(server, "land-1", ir);
    WAIT_UNTIL(metric(server, "client_received_bytes_total{name=\"nightly\",team=\"ocean\"}") ==
               3 * (long)ir.size);
    CHECK_EQUAL(metric(server, "client_requests_total{name=\"nightly\",team=\"ocean\"}"), 3);
    CHECK_EQUAL(metric(server, "client_hits_total{name=\"nightly\",team=\"ocean\"}"), 2);
    CHECK_EQUAL(metric(server, "client_misses_total{name=\"nightly\",team=\"ocean\"}"), 1);
    CHECK_EQUAL(metric(server, "client_requests_total{name=\"ada\",team=\"ocean\"}"), 0);
    static const char *const words[] = {"nightly", "name=nightly", "ocean", "team=ocean"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        CHECK_EQUAL(post_as(server, words[i], ir).status, 401);
    server_stop(server);
    CHECK_CONTAINS(server_log(),
                   "\"client\":\"127.0.0.1\",\"name\":\"nightly\",\"team\":\"ocean\"");
    CHECK_CONTAINS(server_log(), "\"client\":\"127.0.0.1\",\"team\":\"land\"");
}

/* The addresses are only text in a header. */
static void only_a_trusted_proxy_may_name_the_client(void)
{
    static const struct {
        const char *proxies, *first_line, *second_line, *client;
    } cases[] = {
        {"192.0.2.1", "198.51.100.7", "", "127.0.0.1"},
        {"127.0.0.1", "203.0.113.9, 198.51.100.7", "", "198.51.100.7"},
        {"127.0.0.1", "203.0.113.9", "2001:db8::7", "2001:db8::7"},
        {"127.0.0.1", "198.51.100.7:55", "", "198.51.100.7"},
        {"127.0.0.1", "[2001:db8::7]:55", "", "2001:db8::7"},
        {"127.0.0.0/9,192.0.2.0/25", "203.0.113.9,192.0.2.128", "192.0.2.127", "192.0.2.128"},
        {"127.0.0.1", "203.0.113.9, \"unknown\"", "", "127.0.0.1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Server server = server_start(WORDS(text_of("--trusted-proxy=%s", cases[i].proxies)));
        http(server,
             (Request){"/v1/results/0",
                       .headers = WORDS(text_of("X-Forwarded-For: %s", cases[i].first_line),
                                        text_of("X-Forwarded-For: %s", cases[i].second_line))});
        server_stop(server);
        CHECK_CONTAINS(server_log(), text_of("\"client\":\"%s\"", cases[i].client));
    }
    static const char *const mistakes[] = {"proxy.test", "127.0.0.1/33", "127.0.0.1/", "::1/8x"};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        Exit exit = launch_and_wait(
            (Launch){.arguments = WORDS("serve", "--listen=127.0.0.1:0", "--cache=cache.db",
                                        text_of("--trusted-proxy=%s", mistakes[i]))});
        CHECK_CONTAINS(exit.output, "--trusted-proxy takes an address");
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_team_reads_only_its_own_cache),
        TEST(a_teams_jobs_and_errors_are_its_own),
        TEST(a_digest_does_not_reach_another_teams_upload),
        TEST(every_entry_of_version_1_is_common_text),
        TEST(the_log_and_the_metrics_show_names),
        TEST(only_a_trusted_proxy_may_name_the_client),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
