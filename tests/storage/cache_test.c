#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "storage/cache.h"
#include "tests/storage/support.h"

#define PATH "cache.db"

enum {
    MEBIBYTE = 1 << 20,
    VALUE_SIZE = 30000,
};

static int warnings;
static char error[CACHE_MAX_ERROR];

static void count_warning(const char *format, ...)
{
    (void)format;
    warnings++;
}

static Cache *try_open(uint64_t size)
{
    warnings = 0;
    return cache_open(&(CacheOptions){PATH, size, 2, count_warning}, error);
}

static Cache *open_cache(uint64_t size)
{
    Cache *cache = try_open(size);
    if (!cache)
        test_fail(__FILE__, __LINE__, "%s", error);
    return cache;
}

static CacheEntry entry_for(int number, size_t size)
{
    char *value = memset(test_alloc(size), 'a' + number % 26, size);
    snprintf(value, size, "value %d.", number);
    return (CacheEntry){digest_of(str_from(value)), {value, size}};
}

static void put(Cache *cache, int number)
{
    CacheEntry entry = entry_for(number, VALUE_SIZE);
    cache_put(cache, &entry, 1);
}

/* A value that is there must be the right one. */
static bool has_entry(Cache *cache, CacheEntry entry)
{
    Blob *value = cache_get(cache, &entry.key);
    bool found = value != NULL;
    CHECK(!found || str_equal(blob_str(value), entry.value));
    blob_release(value);
    return found;
}

static bool has(Cache *cache, int number)
{
    return has_entry(cache, entry_for(number, VALUE_SIZE));
}

static void fill(uint64_t size, int count)
{
    Cache *cache = open_cache(size);
    for (int i = 0; i < count; i++)
        put(cache, i);
    cache_close(cache);
}

static size_t size_on_disk(void)
{
    return file_size(PATH) + file_size(PATH "-wal") + file_size(PATH "-shm");
}

static sqlite3 *connect_and_run(const char *sql)
{
    sqlite3 *connection = NULL;
    CHECK_EQUAL(sqlite3_open(PATH, &connection), SQLITE_OK);
    CHECK_EQUAL(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK);
    return connection;
}

static void check_refused_untouched(const char *reason)
{
    Str before = read_file(PATH);
    CHECK(!try_open(MEBIBYTE));
    CHECK_CONTAINS(error, reason);
    CHECK(str_equal(read_file(PATH), before));
}

static void entries_survive_reopening(void)
{
    fill(8 * MEBIBYTE, 3);
    Cache *cache = open_cache(8 * MEBIBYTE);
    CHECK(has(cache, 0) && has(cache, 1) && has(cache, 2) && !has(cache, 3));
    put(cache, 1);
    CHECK(has(cache, 1));
    CHECK_EQUAL(warnings, 0);
    cache_close(cache);
}

static void entries_survive_a_killed_process(void)
{
    for (int round = 0; round < 5; round++) {
        pid_t child = fork();
        if (child == 0) {
            put(open_cache(8 * MEBIBYTE), round);
            raise(SIGKILL);
        }
        int status = 0;
        CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    }
    Cache *cache = open_cache(8 * MEBIBYTE);
    for (int round = 0; round < 5; round++)
        CHECK(has(cache, round));
    cache_close(cache);
}

static void the_least_recently_used_entries_go(void)
{
    Cache *cache = open_cache(MEBIBYTE);
    for (int i = 0; i < 100; i++) {
        put(cache, i);
        CHECK(has(cache, 0));
        CHECK(size_on_disk() <= MEBIBYTE);
    }
    CHECK(!has(cache, 1) && !has(cache, 50));
    for (int i = 85; i < 100; i++)
        CHECK(has(cache, i));
    CHECK_EQUAL(warnings, 0);
    cache_close(cache);
}

static void batches_of_any_shape_keep_within_the_size(void)
{
    Cache *cache = open_cache(2 * MEBIBYTE);
    size_t largest = cache_largest_value(cache);
    uint32_t random = 1;
    for (int round = 0; round < 30; round++) {
        CacheEntry batch[8];
        for (int i = 0; i < 8; i++) {
            random = random * 1664525 + 1013904223;
            batch[i] = entry_for(round * 8 + i, 20 + ((random >> 8) % (largest * 2) >> round % 12));
        }
        cache_put(cache, batch, COUNT_OF(batch));
        CHECK(size_on_disk() <= 2 * MEBIBYTE);
        CHECK_EQUAL(has_entry(cache, batch[7]), batch[7].value.size <= largest);
    }
    CHECK_EQUAL(warnings, 0);
    cache_close(cache);
}

static void a_smaller_size_shrinks_the_file_and_remembers_hits(void)
{
    fill(16 * MEBIBYTE, 100);
    Cache *cache = open_cache(16 * MEBIBYTE);
    CHECK(has(cache, 7));
    cache_close(cache);

    cache = open_cache(MEBIBYTE);
    CHECK(size_on_disk() <= MEBIBYTE);
    CHECK(has(cache, 7) && has(cache, 99) && !has(cache, 8));
    cache_close(cache);
}

static void a_hit_does_not_rewrite_its_value(void)
{
    CacheEntry entry = entry_for(1, 4 * MEBIBYTE);
    Cache *cache = open_cache(1024 * MEBIBYTE);
    cache_put(cache, &entry, 1);
    size_t before = size_on_disk();
    CHECK(has_entry(cache, entry));
    cache_maintain(cache);
    CHECK(size_on_disk() > before && size_on_disk() < before + MEBIBYTE / 8);
    cache_close(cache);
}

static void an_outside_reader_cannot_make_the_log_grow(void)
{
    fill(MEBIBYTE, 30);
    Cache *cache = open_cache(MEBIBYTE);
    sqlite3 *reader = connect_and_run("BEGIN; SELECT count(*) FROM entries");
    for (int i = 30; i < 36; i++)
        put(cache, i);
    CHECK(size_on_disk() <= MEBIBYTE && !has(cache, 35) && has(cache, 29));
    CHECK_EQUAL(warnings, 1);
    sqlite3_close(reader);
    put(cache, 35);
    CHECK(has(cache, 35));
    cache_close(cache);
}

static void a_damaged_value_is_a_miss_until_replaced(void)
{
    fill(8 * MEBIBYTE, 3);
    damage_file(PATH, STR("value 1."));
    Cache *cache = open_cache(8 * MEBIBYTE);
    CHECK(has(cache, 0) && !has(cache, 1) && has(cache, 2));
    CHECK_EQUAL(warnings, 1);
    put(cache, 1);
    CHECK(has(cache, 1));
    cache_close(cache);
}

static void a_value_under_the_wrong_key_is_a_miss(void)
{
    fill(8 * MEBIBYTE, 1);
    Digest other = entry_for(1, VALUE_SIZE).key;
    sqlite3_close(
        connect_and_run(text_of("UPDATE entries SET key = x'%s'", digest_text(&other).text)));
    Cache *cache = open_cache(8 * MEBIBYTE);
    CHECK(!has(cache, 1));
    CHECK_EQUAL(warnings, 1);
    cache_close(cache);
}

static void any_damaged_page_costs_only_misses(void)
{
    fill(8 * MEBIBYTE, 3);
    Str clean = read_file(PATH);
    for (size_t start = 0; start < clean.size; start += 8192) {
        char *bytes = memcpy(test_alloc(clean.size), clean.data, clean.size);
        memset(bytes + (start ? start : 100), 0x5a, 2000);
        write_file(PATH, (Str){bytes, clean.size});
        Cache *cache = open_cache(8 * MEBIBYTE);
        for (int i = 0; i < 4; i++) {
            if (!has(cache, i))
                put(cache, i);
            CHECK(has(cache, i));
        }
        cache_close(cache);
    }
}

static void a_damaged_schema_is_started_afresh(void)
{
    static const char *const words[] = {"checksum INTEGER", "value BLOB", "CREATE INDEX", "old.id"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        fill(MEBIBYTE, 1);
        damage_file(PATH, str_from(words[i]));
        Cache *cache = open_cache(MEBIBYTE);
        put(cache, 1);
        CHECK(has(cache, 1));
        cache_close(cache);
    }
}

static void a_truncated_file_is_started_afresh(void)
{
    fill(8 * MEBIBYTE, 10);
    CHECK_EQUAL(truncate(PATH, 20000), 0);
    Cache *cache = open_cache(MEBIBYTE);
    for (int i = 0; i < 60; i++)
        put(cache, i);
    CHECK(has(cache, 59) && size_on_disk() <= MEBIBYTE);
    cache_close(cache);
}

static void writing_resumes_when_the_disk_has_room_again(void)
{
    fill(8 * MEBIBYTE, 3);
    Cache *cache = open_cache(8 * MEBIBYTE);
    struct rlimit usual;
    CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &(struct rlimit){40000, usual.rlim_max}), 0);
    put(cache, 3);
    put(cache, 4);
    CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &usual), 0);
    CHECK(has(cache, 0) && !has(cache, 4));
    CHECK_EQUAL(warnings, 1);
    put(cache, 4);
    CHECK(has(cache, 4));
    cache_close(cache);
}

static void other_files_are_refused_untouched(void)
{
    write_file(PATH, STR("my notes\n"));
    check_refused_untouched("not an acckiln cache");
    CHECK_EQUAL(remove(PATH), 0);

    sqlite3_close(connect_and_run("PRAGMA journal_mode = WAL; CREATE TABLE notes(text)"));
    check_refused_untouched("not an acckiln cache");
    CHECK(access(PATH "-wal", F_OK) != 0);
}

static void a_newer_schema_is_refused_untouched(void)
{
    fill(MEBIBYTE, 1);
    /* The new version is only in the log, as after a crash. */
    sqlite3 *newer = connect_and_run("PRAGMA user_version = 2");
    sqlite3_db_config(newer, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_close(newer);
    Str log = read_file(PATH "-wal");
    check_refused_untouched("newer acckiln");
    CHECK(log.size > 0 && str_equal(read_file(PATH "-wal"), log));
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(entries_survive_reopening),
        TEST(entries_survive_a_killed_process),
        TEST(the_least_recently_used_entries_go),
        TEST(batches_of_any_shape_keep_within_the_size),
        TEST(a_smaller_size_shrinks_the_file_and_remembers_hits),
        TEST(a_hit_does_not_rewrite_its_value),
        TEST(an_outside_reader_cannot_make_the_log_grow),
        TEST(a_damaged_value_is_a_miss_until_replaced),
        TEST(a_value_under_the_wrong_key_is_a_miss),
        TEST(any_damaged_page_costs_only_misses),
        TEST(a_damaged_schema_is_started_afresh),
        TEST(a_truncated_file_is_started_afresh),
        TEST(writing_resumes_when_the_disk_has_room_again),
        TEST(other_files_are_refused_untouched),
        TEST(a_newer_schema_is_refused_untouched),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
