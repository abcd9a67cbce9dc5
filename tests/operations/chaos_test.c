/* Kills, a full disk and flipped bytes give no wrong answer, and no lost server. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/operations/load.h"

static unsigned short seed[3] = {5};

static int random_below(size_t limit)
{
    return (int)((size_t)nrand48(seed) % limit);
}

/* The cache is small, so that kills also fall among evictions and checkpoints. */
static void every_answer_outlives_a_kill_under_load(void)
{
    bool was_answered[LOAD_SIZE] = {false};
    for (int round = 1; round <= 50; round++) {
        Server server = server_start(WORDS("--cache-size=2M", "--workers=2"));
        for (int i = 0; i < LOAD_SIZE; i++)
            CHECK(!was_answered[i] || is_hit(server, (round - 1) * LOAD_SIZE + i));

        Load load = load_start(server, round * LOAD_SIZE);
        int waited = random_below(LOAD_SIZE / 2);
        for (int i = 0; i < waited; i++)
            CHECK((was_answered[i] = load_await(&load, i)));
        server_kill(server);
        for (int i = waited; i < LOAD_SIZE; i++)
            was_answered[i] = load_await(&load, i);
        CHECK(!strstr(server_log(), "damaged"));
        CHECK(file_size("cache.db") + file_size("cache.db-wal") <= 2 << 20);
    }
    check_cache_is_sound();
}

/* The server's log is on that disk too. */
static void a_full_file_system_costs_only_old_entries(void)
{
    small_disk_enter(4 << 20);
    Server server = server_start(NULL);
    for (int round = 0; round < 16; round++) {
        if (round == 4)
            small_disk_fill();
        Load load = load_start(server, round * LOAD_SIZE);
        load_finish(&load);
        CHECK(is_hit(server, round * LOAD_SIZE));
    }
    CHECK(!is_hit(server, 1));
    server_kill(server);

    CHECK_EQUAL(remove("filler"), 0);
    server = server_start(NULL);
    CHECK(is_hit(server, 15 * LOAD_SIZE));
    server_stop(server);
    check_cache_is_sound();
    small_disk_leave();
}

/* Half go to the start of a page, where SQLite keeps its structure. The file's header has a test of
 * its own. */
static void flip_bytes(const char *path, int count)
{
    int file = open(path, O_RDWR | O_CLOEXEC);
    for (size_t size = file_size(path); size > 8192 && count-- > 0;) {
        off_t place = 8192 + random_below(size - 8192);
        place -= count % 2 ? place % 8192 - random_below(16) : 0;
        unsigned char byte = 0;
        CHECK(pread(file, &byte, 1, place) >= 0);
        byte ^= 1 << random_below(8);
        CHECK_EQUAL(pwrite(file, &byte, 1, place), 1);
    }
    close(file);
}

static void flipped_bytes_cost_only_recompiles(void)
{
    int recompiles = 0;
    for (int round = 0; round < 16; round++) {
        bool is_in_use = round % 2;
        flip_bytes("cache.db", is_in_use ? 0 : 6);
        flip_bytes("cache.db-wal", 1);
        Server server = server_start(WORDS("--cache-size=1M"));
        flip_bytes("cache.db", is_in_use ? 6 : 0);
        for (int i = 0; i < LOAD_SIZE; i++)
            recompiles += !is_hit(server, i) && round > 0;
        if (round % 4)
            server_stop(server);
        else
            server_kill(server);
    }
    CHECK(recompiles > 0);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_full_file_system_costs_only_old_entries),
        TEST(every_answer_outlives_a_kill_under_load),
        TEST(flipped_bytes_cost_only_recompiles),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
