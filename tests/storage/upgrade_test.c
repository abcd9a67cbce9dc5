/* Caches that earlier releases wrote open whole. */
#include <zstd.h>

#include "storage/admin.h"
#include "tests/storage/entries.h"

static const Str values[] = {
    {"module {\n}\n\0[]", 14},
    {"module @b {\n}\n\0[{\"severity\":\"warning\"}]", 39},
    {"\0[]", 3},
};

static int64_t schema_version(void)
{
    CacheStats stats;
    CHECK(!admin_stats(PATH, &stats));
    return stats.schema_version;
}

static void check_whole(Cache *cache)
{
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        CacheEntry entry = {digest_of(values[i]), values[i]};
        CHECK(has_entry(cache, entry));
        Blob *frame = cache_get_as(cache, &entry.key, CACHE_ZSTD, SIZE_MAX, NULL);
        char text[64] = "";
        CHECK(frame && !ZSTD_isError(ZSTD_decompress(text, sizeof text, frame->data, frame->size)));
        CHECK(strcmp(text, values[i].data) == 0);
        blob_release(frame);
    }
    CHECK_EQUAL(warnings, 0);
}

static void check_opens_whole(const char *script, int64_t version)
{
    sqlite3_close(connect_and_run(read_file(script).data));
    CacheCheck check;
    CHECK(!admin_verify(PATH, &check, NULL) && check.sound == COUNT_OF(values));
    CHECK_EQUAL(schema_version(), version);

    for (int start = 0; start < 2; start++) {
        Cache *cache = open_cache(MEBIBYTE);
        CHECK_EQUAL(schema_version(), 2);
        put(cache, start);
        check_whole(cache);
        CHECK(has(cache, 0));
        cache_close(cache);
    }
}

static void version_1_opens_whole(void)
{
    check_opens_whole(VERSION_1_SQL, 1);
}

static void version_2_opens_whole(void)
{
    check_opens_whole(VERSION_2_SQL, 2);
}

static void a_full_disk_only_puts_the_upgrade_off(void)
{
    small_disk_enter(4 * MEBIBYTE);
    sqlite3_close(connect_and_run(read_file(VERSION_1_SQL).data));
    small_disk_fill();
    cache_close(open_cache(MEBIBYTE));
    write_file("filler", STR(""));
    Cache *cache = open_cache(MEBIBYTE);
    check_whole(cache);
    cache_close(cache);
    small_disk_leave();
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(version_1_opens_whole),
        TEST(version_2_opens_whole),
        TEST(a_full_disk_only_puts_the_upgrade_off),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
