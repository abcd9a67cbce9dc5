#include "tests/operations/load.h"

#include <sqlite3.h>
#include <stdlib.h>

#include "storage/sql.h"

static Str numbered_module(int number)
{
    return noise_of(number, 1000 + (size_t)number * 7919 % 30000);
}

static void check_answer(Response response, int number)
{
    CHECK_EQUAL(response.status, 200);
    Str ir = numbered_module(number);
    CHECK(str_equal(response.body, str_from(text_of("%s\n", ir.data))));
}

Load load_start(Server server, int first)
{
    Load load = {.first = first};
    for (int i = 0; i < LOAD_SIZE; i++)
        load.requests[i] = post_later(server, numbered_module(first + i));
    return load;
}

bool load_await(const Load *load, int index)
{
    Response response = await(load->requests[index]);
    if (response.status == 0 ||
        response.body.size < strtoul(header(response, "Content-Length"), NULL, 10))
        return false;
    check_answer(response, load->first + index);
    return true;
}

void load_finish(const Load *load)
{
    for (int i = 0; i < LOAD_SIZE; i++)
        CHECK(load_await(load, i));
}

bool is_hit(Server server, int number)
{
    Response response = post(server, "", numbered_module(number));
    check_answer(response, number);
    return strcmp(header(response, "X-Cache"), "HIT") == 0;
}

Exit cache_command(const char *action, const char *flag)
{
    return launch_and_wait((Launch){.arguments = WORDS("cache", action, "--cache=cache.db", flag)});
}

void check_cache_is_sound(void)
{
    Exit verified = cache_command("verify", NULL);
    CHECK_CONTAINS(verified.output, "damaged         0\n");
    CHECK_EQUAL(verified.status, 0);

    sqlite3 *connection = NULL;
    int64_t is_ok = 0;
    CHECK_EQUAL(sqlite3_open_v2("cache.db", &connection, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    sql_integer(connection, "SELECT integrity_check = 'ok' FROM pragma_integrity_check", &is_ok);
    CHECK(is_ok);
    sqlite3_close(connection);
}
