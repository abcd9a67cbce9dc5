/* `acckiln cache`, alone and beside a server. */
#include <sqlite3.h>

#include "tests/operations/load.h"

static void check_command(const char *action, const char *flag, int status, const char *output)
{
    Exit ended = cache_command(action, flag);
    CHECK_CONTAINS(ended.output, output);
    CHECK_EQUAL(ended.status, status);
}

static void fill_cache(void)
{
    Server server = server_start(NULL);
    for (int i = 0; i < LOAD_SIZE; i++)
        CHECK(!is_hit(server, i));
    server_stop(server);
}

static void change_cache(const char *sql)
{
    sqlite3 *connection = NULL;
    CHECK_EQUAL(sqlite3_open("cache.db", &connection), SQLITE_OK);
    CHECK_EQUAL(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(connection);
}

static void verify_names_a_damaged_entry(void)
{
    fill_cache();
    check_command("stats", NULL, 0, "schema_version  2\nentries         12\n");
    check_command("verify", NULL, 0, "sound           12\ndamaged         0\n");
    change_cache("UPDATE contents SET value = substr(value, 2) WHERE id = 3");
    Str before = read_file("cache.db");
    check_command("verify", NULL, 1, "sound           11\ndamaged         1\n");
    CHECK_CONTAINS(server_log(), " is damaged\n");
    CHECK(str_equal(read_file("cache.db"), before));

    CHECK_EQUAL(truncate("cache.db", 30000), 0);
    check_command("verify", NULL, 1, "the file is damaged");
}

static void prune_evicts_by_age_and_by_size(void)
{
    fill_cache();
    change_cache("UPDATE entries SET used = used - 3 * 86400 * 1000000 WHERE id <= 2");
    check_command("prune", "--unused-days=4", 0, "evicted         0\n");
    check_command("prune", "--unused-days=2", 0, "evicted         2\n");
    check_command("prune", "--keep=128K", 0, "free_bytes      0\n");
    CHECK(file_size("cache.db") + file_size("cache.db-wal") <= 128 << 10);

    Server server = server_start(NULL);
    CHECK(is_hit(server, LOAD_SIZE - 1) && !is_hit(server, 2));
    check_command("prune", "--keep=0", 0, "entries         0\n");
    WAIT_UNTIL(!is_hit(server, LOAD_SIZE - 1));
    server_stop(server);
}

static void commands_are_safe_beside_a_busy_server(void)
{
    Server server = server_start(WORDS("--cache-size=2M"));
    for (int round = 0; round < 20; round++) {
        Load load = load_start(server, round * LOAD_SIZE / 2);
        if (round % 4)
            check_command("prune", "--keep=200K", 0, "evicted");
        else
            check_command("verify", NULL, 0, "damaged         0\n");
        load_finish(&load);
    }
    check_cache_is_sound();
    server_stop(server);
}

static void other_files_are_left_alone(void)
{
    static const char *const actions[] = {"stats", "verify", "prune"};
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        check_command(actions[i], NULL, 1, "No such file");
    CHECK(access("cache.db", F_OK) != 0);

    fill_cache();
    change_cache("PRAGMA user_version = 3");
    Str newer = read_file("cache.db");
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        check_command(actions[i], NULL, 1, "newer acckiln");
    CHECK(str_equal(read_file("cache.db"), newer));

    write_file("cache.db", STR("my notes"));
    check_command("prune", "--keep=0", 1, "not an acckiln cache");
    CHECK(str_is(read_file("cache.db"), "my notes"));
    check_command("clear", NULL, 2, "unknown command 'cache clear'");
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(verify_names_a_damaged_entry),
        TEST(prune_evicts_by_age_and_by_size),
        TEST(commands_are_safe_beside_a_busy_server),
        TEST(other_files_are_left_alone),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
