/* What is a hit and what is not, across restarts, damage and upgrades. */
#include <signal.h>
#include <stdio.h>

#include "tests/service/client.h"

static void a_repeat_is_a_hit_even_after_a_kill(void)
{
    Server server = server_start(NULL);
    for (int round = 1; round <= 3; round++) {
        Str ir = module_of(round, round * round * round * 1000);
        Response first = post(server, "pipeline=host", ir);
        CHECK_RESULT(first, "MISS", text_of("@f%d(", round));
        pid_t zygote = server_zygote(server), worker = server_worker(server);
        server_kill(server);
        WAIT_UNTIL(process_state(zygote) == 'Z' && process_state(worker) == 'Z');

        server = server_start(NULL);
        Response again = post(server, "pipeline=host", ir);
        CHECK_RESULT(again, "HIT", "");
        CHECK(str_equal(again.body, first.body));
        CHECK(strcmp(header(again, "ETag"), header(first, "ETag")) == 0);
    }
    server_stop(server);
}

static void spellings_of_one_request_share_a_key(void)
{
    static const char *const spellings[] = {
        "pipeline=acc-specialize-for-host%7Benable-host-fallback=false%7D",
        "pipeline=+builtin.module(+func.func(acc-specialize-for-host))",
        "generic=false&debuginfo=0&&emit=mlir&filename=input.mlir&pipeline=acc-specialize-for-host",
    };
    Server server = server_start(NULL);
    Str ir = module_of(1, 1);
    CHECK_RESULT(post(server, "pipeline=acc-specialize-for-host", ir), "MISS", "@f1");
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        CHECK_RESULT(post(server, spellings[i], ir), "HIT", "@f1");
    CHECK_RESULT(post(server, "", ir), "MISS", "@f1");
    CHECK_RESULT(post(server, "pipeline=", ir), "HIT", "@f1");
    server_stop(server);
}

static void whatever_can_change_the_result_changes_the_key(void)
{
    static const char *const queries[] = {
        "",
        "generic",
        "debuginfo",
        "generic&debuginfo",
        "filename=generic",
        "debuginfo&filename=other.mlir",
        "pipeline=acc-specialize-for-host",
        "pipeline=acc-specialize-for-host%7Benable-host-fallback%7D",
    };
    Server server = server_start(NULL);
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        CHECK_RESULT(post(server, queries[i], module_of(1, 1)), "MISS", "f1");
    CHECK_RESULT(post(server, "", module_of(2, 1)), "MISS", "@f2");
    server_stop(server);
}

static void the_key_follows_the_worker_that_really_runs(void)
{
    Server server = server_start_with_worker(WORKER_PROGRAM, NULL);
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");

    /* An upgrade under a running server: even a new zygote must be the old program. */
    copy_program(UNRULY_WORKER_PROGRAM, "bin/acckiln-worker");
    pid_t worker = server_worker(server);
    kill(server_zygote(server), SIGKILL);
    WAIT_UNTIL(process_state(worker) == 'Z');
    CHECK_RESULT(post(server, "filename=miscompile", module_of(1, 1)), "MISS", "@f1");
    server_stop(server);

    server = server_start_with_worker(UNRULY_WORKER_PROGRAM, NULL);
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    server_stop(server);
}

static void warnings_and_remarks_survive_a_hit(void)
{
    Server server = server_start_with_worker(UNRULY_WORKER_PROGRAM, NULL);
    const char *request = "{\"ir\": \"module {}\", \"filename\": \"remark\"}";
    Response miss = post_json(server, request), hit = post_json(server, request);
    CHECK_RESULT(miss, "MISS", "\"cached\":false");
    CHECK_RESULT(hit, "HIT", json_at(miss, "diagnostics"));
    CHECK(strcmp(json_at(hit, "diagnostics/0/severity"), "warning") == 0);
    CHECK(strcmp(json_at(hit, "diagnostics/1/message"),
                 "caf\xc3\xa9 \xef\xbf\xbd\xef\xbf\xbd \"remark\"") == 0);
    CHECK(str_is(post(server, "filename=remark", STR("module {}")).body, json_at(hit, "output")));
    server_stop(server);
}

static void a_damaged_entry_costs_a_recompile(void)
{
    Server server = server_start(NULL);
    Response first = post(server, "", module_of(1, 100));
    server_stop(server);
    damage_file("cache.db", STR("\x28\xb5\x2f\xfd")); /* the start of a zstd frame */

    server = server_start(NULL);
    CHECK_RESULT(post(server, "", module_of(1, 100)), "MISS", first.body.data);
    CHECK_RESULT(post(server, "", module_of(1, 100)), "HIT", first.body.data);
    server_stop(server);
}

static void the_cache_keeps_within_its_size(void)
{
    Server server = server_start(WORDS("--cache-size=1MiB"));
    for (int i = 0; i < 30; i++) {
        CHECK_RESULT(post(server, "", noise_of(i, 60000)), "MISS", "");
        CHECK_RESULT(post(server, "", noise_of(0, 60000)), "HIT", "");
        CHECK(file_size("cache.db") + file_size("cache.db-wal") <= 1 << 20);
    }
    CHECK_RESULT(post(server, "", noise_of(1, 60000)), "MISS", "");

    /* Too large to keep, but still answered. */
    for (int i = 0; i < 2; i++)
        CHECK_RESULT(post(server, "", module_of(0, 20000)), "MISS", "@f19999");
    CHECK_RESULT(post(server, "", noise_of(0, 60000)), "HIT", "");
    server_stop(server);
}

/* Each bit of `files` stands for one of the three. */
static void check_survives(bool is_cut, unsigned files)
{
    static const char *const paths[] = {"folder/cache.db", "folder/cache.db-shm",
                                        "folder/cache.db-wal"};
    const char *const *flags = WORDS("--cache=folder/cache.db", "--cache-memory=0");
    int first = (int)(is_cut * 8 + files) * 10;
    Server server = server_start(flags);
    CHECK_RESULT(post(server, "", module_of(first, 1)), "MISS", "@f");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (files >> i & 1)
            CHECK_EQUAL(is_cut ? truncate(paths[i], 0) : remove(paths[i]), 0);
    rmdir("folder"); /* if it is empty */
    for (int i = 0; i < 3; i++)
        CHECK_RESULT(post(server, "", module_of(first + i, 1)), "", text_of("@f%d(", first + i));
    WAIT_UNTIL(strstr(server_log(), "opening them anew") || strstr(server_log(), "is damaged"));
    CHECK_RESULT(post(server, "", module_of(first + 3, 1)), "MISS", "@f");
    server_kill(server);
    server = server_start(flags);
    CHECK_RESULT(post(server, "", module_of(first + 3, 1)), "HIT", "@f");
    server_stop(server);
}

static void the_files_may_be_cut_or_removed_under_the_server(void)
{
    for (unsigned files = 1; files < 8; files++) {
        check_survives(false, files);
        check_survives(true, files);
    }
}

static void a_file_that_takes_the_caches_place_is_used_only_if_it_is_one(void)
{
    Server server = server_start(WORDS("--cache=other.db"));
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    /* So that the count tells the two caches apart. */
    CHECK_RESULT(post(server, "", module_of(4, 1)), "MISS", "@f4");
    server_stop(server);
    server = server_start(NULL);
    CHECK_RESULT(post(server, "", module_of(2, 1)), "MISS", "@f2");
    write_file("notes", STR("my notes\n"));
    CHECK_EQUAL(rename("notes", "cache.db"), 0);
    CHECK_RESULT(post(server, "", module_of(3, 1)), "MISS", "@f3");
    CHECK_CONTAINS(server_log(), "it is not an acckiln cache");
    CHECK(str_is(read_file("cache.db"), "my notes\n"));
    CHECK_EQUAL(rename("other.db", "cache.db"), 0);
    WAIT_UNTIL(metric(server, "cache_entries") == 2);
    CHECK_RESULT(post(server, "", module_of(1, 1)), "HIT", "@f1");
    server_stop(server);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_repeat_is_a_hit_even_after_a_kill),
        TEST(spellings_of_one_request_share_a_key),
        TEST(whatever_can_change_the_result_changes_the_key),
        TEST(the_key_follows_the_worker_that_really_runs),
        TEST(warnings_and_remarks_survive_a_hit),
        TEST(the_files_may_be_cut_or_removed_under_the_server),
        TEST(a_file_that_takes_the_caches_place_is_used_only_if_it_is_one),
        TEST(a_damaged_entry_costs_a_recompile),
        TEST(the_cache_keeps_within_its_size),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
