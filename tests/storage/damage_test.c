/* Damage, full disks, and files that are not ours to use. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/storage/entries.h"

static void check_refused_untouched(const char *reason)
{
    Str before = read_file(PATH);
    CHECK(!try_open(MEBIBYTE, 0));
    CHECK_CONTAINS(open_error, reason);
    CHECK(str_equal(read_file(PATH), before));
}

static void check_every_put_is_a_hit(Cache *cache, int count)
{
    for (int i = 0; i < count; i++) {
        if (!has(cache, i))
            put(cache, i);
        CHECK(has(cache, i));
    }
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

static void any_page_damaged_at_rest_or_in_use_costs_only_misses(void)
{
    fill(8 * MEBIBYTE, 3);
    Str clean = read_file(PATH);
    for (size_t start = 0; start < clean.size; start += 8192) {
        for (int is_in_use = 0; is_in_use < 2; is_in_use++) {
            char *bytes = memcpy(test_alloc(clean.size), clean.data, clean.size);
            memset(bytes + start, 0x5a, 2000);
            write_file(PATH, is_in_use ? clean : (Str){bytes, clean.size});
            Cache *cache = open_cache(8 * MEBIBYTE);
            if (is_in_use)
                write_file(PATH, (Str){bytes, clean.size});
            check_every_put_is_a_hit(cache, 4);
            cache_close(cache);
        }
    }
}

static int count_hits(Cache *cache, const CacheEntry *entries, size_t count)
{
    int hits = 0;
    for (size_t i = 0; i < count; i++)
        hits += has_entry(cache, entries[i]);
    return hits;
}

/* The pages of `contents`, the root among them, hold up to 8 of these values. */
static void a_zeroed_page_costs_only_its_own_entries(void)
{
    CacheEntry entries[60];
    for (int i = 0; i < (int)COUNT_OF(entries); i++)
        entries[i] = entry_for(i, i % 10 ? 1000 : 20000);
    Cache *cache = open_cache(8 * MEBIBYTE);
    cache_put(cache, entries, COUNT_OF(entries));
    cache_close(cache);
    Str clean = read_file(PATH);
    char *bytes = test_alloc(clean.size);
    enum {
        PAGE = 8192,
        ENTRIES_PAGE = 2
    };
    for (size_t page = 1; page < clean.size / PAGE; page++) {
        memset((char *)memcpy(bytes, clean.data, clean.size) + page * PAGE, 0, PAGE);
        write_file(PATH, (Str){bytes, clean.size});
        cache = open_cache(8 * MEBIBYTE);
        count_hits(cache, entries, COUNT_OF(entries));
        put(cache, 100);
        cache_close(cache);
        CHECK(access(PATH "-damaged", F_OK) != 0);
        cache = open_cache(8 * MEBIBYTE);
        CHECK(count_hits(cache, entries, COUNT_OF(entries)) >= 52 || page == ENTRIES_PAGE);
        CHECK(has(cache, 100));
        cache_close(cache);
    }
}

/* There are more entries than one step copies. */
static void hits_go_on_during_a_salvage_and_a_restart_repeats_it(void)
{
    enum {
        COUNT = 5000
    };
    CacheEntry *entries = test_alloc(COUNT * sizeof *entries);
    for (int i = 0; i < COUNT; i++)
        entries[i] = entry_for(i, 200);
    Cache *cache = open_cache(64 * MEBIBYTE);
    cache_put(cache, entries, COUNT);
    cache_close(cache);
    Str file = read_file(PATH);
    size_t offset = (size_t)((char *)memmem(file.data, file.size, "value 70.", 9) - file.data);
    memset((char *)file.data + offset - offset % 8192, 0, 8192);
    write_file(PATH, file);

    cache = open_cache(64 * MEBIBYTE);
    int hits = count_hits(cache, entries, COUNT);
    CHECK(hits < COUNT && hits > COUNT - 50);
    cache_maintain(cache);
    CHECK(cache_count(cache).entries < (uint64_t)hits);
    CHECK_EQUAL(count_hits(cache, entries, COUNT), hits);
    cache_close(cache);
    CHECK_EQUAL(access(PATH "-damaged", F_OK), 0);
    cache = open_cache(64 * MEBIBYTE);
    cache_maintain(cache);
    cache_close(cache);
    CHECK(access(PATH "-damaged", F_OK) != 0);
    cache = open_cache(64 * MEBIBYTE);
    CHECK_EQUAL(count_hits(cache, entries, COUNT), hits);
    cache_close(cache);
}

static void a_damaged_header_costs_only_misses(void)
{
    fill(8 * MEBIBYTE, 1);
    Str clean = read_file(PATH);
    for (size_t i = 15; i < 100; i++) {
        /* A higher version is what a newer acckiln writes, and SQLite ignores bytes 72 to 91. */
        if ((i > 60 && i < 64) || (i >= 72 && i < 92))
            continue;
        char *bytes = memcpy(test_alloc(clean.size), clean.data, clean.size);
        bytes[i] ^= (char)0xff;
        write_file(PATH, (Str){bytes, clean.size});
        Cache *cache = open_cache(8 * MEBIBYTE);
        check_every_put_is_a_hit(cache, 2);
        cache_close(cache);
    }
}

typedef struct Hitter {
    Cache *cache;
    CacheEntry entry;
    atomic_bool must_stop;
} Hitter;

static void *hit_until_stopped(void *user)
{
    Hitter *hitter = user;
    while (!hitter->must_stop) {
        has_entry(hitter->cache, hitter->entry);
        usleep(10);
    }
    return NULL;
}

static void the_file_is_emptied_under_running_readers(void)
{
    fill(8 * MEBIBYTE, 20);
    Hitter hitter = {open_cache(8 * MEBIBYTE), entry_for(1, VALUE_SIZE), false};
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK_EQUAL(pthread_create(&threads[i], NULL, hit_until_stopped, &hitter), 0);
    for (int round = 0; round < 5; round++) {
        write_file(PATH, STR("not even a header"));
        for (int i = 0; i < 40; i++)
            put(hitter.cache, i);
    }
    hitter.must_stop = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    check_every_put_is_a_hit(hitter.cache, 40);
    cache_close(hitter.cache);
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

static void rows_that_no_lookup_finds_are_damage(void)
{
    fill(MEBIBYTE, 1);
    /* The column is no longer the row's id, so each new entry's is NULL. */
    damage_file(PATH, STR("INTEGER PRIMARY KEY, key"));
    Cache *cache = open_cache(MEBIBYTE);
    check_every_put_is_a_hit(cache, 3);
    cache_close(cache);
}

static void seeded_flips_never_keep_an_entry_out(void)
{
    CacheEntry entries[200];
    for (int i = 0; i < 200; i++)
        entries[i] = entry_for(i, 20 + (size_t)(i % 7 ? i * 31 % 900 : i * 977 % 20000));
    Cache *cache = open_cache(8 * MEBIBYTE);
    cache_put(cache, entries, COUNT_OF(entries));
    cache_close(cache);

    Str clean = read_file(PATH);
    unsigned char *bytes = test_alloc(clean.size);
    unsigned short seed[3] = {1};
    for (int round = 0; round < 60; round++) {
        memcpy(bytes, clean.data, clean.size);
        size_t page = 1 + (size_t)nrand48(seed) % (clean.size / 8192 - 1);
        bytes[page * 8192 + (size_t)nrand48(seed) % 32] ^= 1 + nrand48(seed) % 255;
        write_file(PATH, (Str){(char *)bytes, clean.size});
        cache = open_cache(8 * MEBIBYTE);
        cache_put(cache, entries, COUNT_OF(entries) / 2);
        for (size_t i = 0; i < COUNT_OF(entries); i += 9) {
            if (!has_entry(cache, entries[i]))
                cache_put(cache, &entries[i], 1);
            CHECK(has_entry(cache, entries[i]));
        }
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

static void a_file_cut_to_any_size_opens(void)
{
    static const int sizes[] = {1, 15, 17, 50, 71, 72, 100, 8191};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        fill(MEBIBYTE, 1);
        CHECK_EQUAL(truncate(PATH, sizes[i]), 0);
        Cache *cache = open_cache(MEBIBYTE);
        check_every_put_is_a_hit(cache, 2);
        cache_close(cache);
    }
}

static void a_damaged_file_on_a_full_disk_makes_room_for_the_new_one(void)
{
    small_disk_enter(4 * MEBIBYTE);
    fill(1024 * MEBIBYTE, 60);
    damage_file(PATH, STR("CREATE INDEX"));
    small_disk_fill();
    Cache *cache = open_cache(1024 * MEBIBYTE);
    check_every_put_is_a_hit(cache, 10);
    cache_close(cache);
    small_disk_leave();
}

static void writing_resumes_after_a_failing_disk(void)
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

static void a_full_disk_evicts(void)
{
    small_disk_enter(8 * MEBIBYTE);
    fill(1024 * MEBIBYTE, 40);
    Cache *cache = open_cache(1024 * MEBIBYTE);
    put(cache, 40);
    CHECK(has(cache, 0));
    small_disk_fill();
    for (int i = 41; i < 120; i++) {
        put(cache, i);
        CHECK(has(cache, i) && has(cache, 0));
    }
    CHECK(!has(cache, 1) && has(cache, 100));
    CHECK_EQUAL(warnings, 1);

    CHECK_EQUAL(remove("filler"), 0);
    for (int i = 120; i < 170; i++)
        put(cache, i);
    CHECK(has(cache, 100));
    cache_close(cache);
    small_disk_leave();
}

static void a_disk_that_is_full_at_the_start_still_gives_hits(void)
{
    small_disk_enter(4 * MEBIBYTE);
    fill(1024 * MEBIBYTE, 10);
    small_disk_fill();
    Cache *cache = try_open(1024 * MEBIBYTE, MEBIBYTE);
    CHECK(cache && has(cache, 0));
    put(cache, 10);
    CHECK(has(cache, 10));
    cache_close(cache);
    small_disk_leave();
}

static void a_disk_with_no_room_for_a_new_file_is_tried_again(void)
{
    small_disk_enter(4 * MEBIBYTE);
    small_disk_fill();
    Cache *cache = try_open(1024 * MEBIBYTE, MEBIBYTE);
    CHECK(cache);
    put(cache, 0);
    CHECK(has(cache, 0));
    CHECK_EQUAL(remove("filler"), 0);
    put(cache, 1);
    cache_close(cache);
    cache = open_cache(1024 * MEBIBYTE);
    CHECK(has(cache, 1));
    cache_close(cache);
    small_disk_leave();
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
    sqlite3 *newer = connect_and_run("PRAGMA user_version = 3");
    sqlite3_db_config(newer, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_close(newer);
    Str log = read_file(PATH "-wal");
    check_refused_untouched("newer acckiln");
    CHECK(log.size > 0 && str_equal(read_file(PATH "-wal"), log));

    sqlite3_close(connect_and_run("PRAGMA wal_checkpoint"));
    check_refused_untouched("newer acckiln");
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_damaged_value_is_a_miss_until_replaced),
        TEST(a_value_under_the_wrong_key_is_a_miss),
        TEST(any_page_damaged_at_rest_or_in_use_costs_only_misses),
        TEST(a_zeroed_page_costs_only_its_own_entries),
        TEST(hits_go_on_during_a_salvage_and_a_restart_repeats_it),
        TEST(a_damaged_header_costs_only_misses),
        TEST(the_file_is_emptied_under_running_readers),
        TEST(a_damaged_schema_is_started_afresh),
        TEST(rows_that_no_lookup_finds_are_damage),
        TEST(seeded_flips_never_keep_an_entry_out),
        TEST(a_truncated_file_is_started_afresh),
        TEST(a_file_cut_to_any_size_opens),
        TEST(a_damaged_file_on_a_full_disk_makes_room_for_the_new_one),
        TEST(writing_resumes_after_a_failing_disk),
        TEST(a_full_disk_evicts),
        TEST(a_disk_that_is_full_at_the_start_still_gives_hits),
        TEST(a_disk_with_no_room_for_a_new_file_is_tried_again),
        TEST(other_files_are_refused_untouched),
        TEST(a_newer_schema_is_refused_untouched),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
