/* What a sound cache keeps, in what form, and within what size. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zstd.h>

#include "tests/storage/entries.h"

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
    for (int i = 30; i < 40; i++)
        put(cache, i);
    CHECK(size_on_disk() <= MEBIBYTE && !has(cache, 39) && has(cache, 29));
    CHECK_EQUAL(warnings, 1);
    sqlite3_close(reader);
    put(cache, 39);
    CHECK(has(cache, 39));
    cache_close(cache);
}

static void many_small_entries_keep_within_the_size(void)
{
    enum {
        COUNT = 12000
    };
    CacheEntry *entries = test_alloc(COUNT * sizeof *entries);
    for (int i = 0; i < COUNT; i++)
        entries[i] = entry_for(i, 200);
    Cache *cache = open_cache(4 * MEBIBYTE);
    cache_put(cache, entries, COUNT);
    size_t hits = 0;
    for (int i = 0; i < COUNT; i++)
        hits += has_entry(cache, entries[i * 7919 % COUNT]);
    CHECK_EQUAL(cache_count(cache).entries, hits);
    CHECK_EQUAL(cache_count(cache).evictions, COUNT - hits);

    /* Each of these changes every page of the indexes. */
    cache_maintain(cache);
    CHECK(size_on_disk() <= 4 * MEBIBYTE);
    CacheEntry large = entry_for(COUNT, cache_largest_value(cache));
    cache_put(cache, &large, 1);
    CHECK(size_on_disk() <= 4 * MEBIBYTE && has_entry(cache, large));
    CHECK_EQUAL(cache_count(cache).disk_bytes, size_on_disk());
    cache_close(cache);
}

static void text_is_stored_as_a_frame_for_clients(void)
{
    char *text = test_alloc(MEBIBYTE);
    memset(text, 'a', MEBIBYTE - 3);
    text[10] = '\0';
    text[MEBIBYTE - 2] = '[';
    text[MEBIBYTE - 1] = ']';
    CacheEntry entry = {digest_of(STR("text")), {text, MEBIBYTE}};
    Cache *cache = open_cache(64 * MEBIBYTE);
    cache_put(cache, &entry, 1);
    CHECK(has_entry(cache, entry) && size_on_disk() < MEBIBYTE / 4);

    CacheNotes notes;
    CHECK(!cache_get_as(cache, &entry.key, CACHE_ZSTD, 10, &notes) && notes.is_larger);
    CHECK(!cache_get_as(cache, &entry.key, CACHE_PLAIN, 1000, &notes) && notes.is_larger);
    Blob *frame = cache_get_as(cache, &entry.key, CACHE_ZSTD, 1000, &notes);
    CHECK(frame && !notes.is_larger);
    char *inflated = test_alloc(MEBIBYTE);
    CHECK_EQUAL(ZSTD_decompress(inflated, MEBIBYTE, frame->data, frame->size), MEBIBYTE - 3);
    CHECK(memcmp(inflated, text, MEBIBYTE - 3) == 0);
    blob_release(frame);
    cache_close(cache);
}

static bool is_in_memory(Cache *cache, int number)
{
    CacheEntry entry = entry_for(number, VALUE_SIZE);
    Blob *value = cache_get_as(cache, &entry.key, CACHE_PLAIN, 0, NULL);
    bool found = value != NULL;
    blob_release(value);
    return found;
}

static void recent_hits_stay_in_memory_within_its_limit(void)
{
    fill(8 * MEBIBYTE, 50);
    Cache *cache = try_open(8 * MEBIBYTE, MEBIBYTE / 2);
    for (int i = 0; i < 50; i++) {
        CHECK(has(cache, i) && !is_in_memory(cache, i));
        CHECK(has(cache, i) && has(cache, 0));
        CHECK(cache_count(cache).memory_bytes <= MEBIBYTE / 2);
    }
    CHECK(is_in_memory(cache, 0) && is_in_memory(cache, 40) && !is_in_memory(cache, 20));
    cache_close(cache);
}

static void hits_in_memory_count_for_the_file(void)
{
    Cache *cache = try_open(MEBIBYTE, 64 * MEBIBYTE);
    for (int i = 0; i < 100; i++) {
        put(cache, i);
        CHECK(has(cache, i) && has(cache, i) && has(cache, 0));
    }
    CHECK(!has(cache, 1));
    cache_close(cache);
    cache = open_cache(MEBIBYTE);
    CHECK(has(cache, 0));
    cache_close(cache);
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
        TEST(many_small_entries_keep_within_the_size),
        TEST(text_is_stored_as_a_frame_for_clients),
        TEST(recent_hits_stay_in_memory_within_its_limit),
        TEST(hits_in_memory_count_for_the_file),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
