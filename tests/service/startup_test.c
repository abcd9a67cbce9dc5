/* Flags, variables, and the reasons not to start. */
#include <limits.h>

#include "tests/service/client.h"

static void check_refused(const char *flag, int status, const char *message)
{
    Exit exit = launch_and_wait(
        (Launch){.arguments = WORDS("serve", "--listen=127.0.0.1:0", "--cache=cache.db", flag)});
    CHECK_CONTAINS(exit.output, message);
    CHECK_EQUAL(exit.status, status);
}

static void help_shows_each_flag_with_its_variable(void)
{
    Exit help = launch_and_wait((Launch){.arguments = WORDS("serve", "--help")});
    CHECK_EQUAL(help.status, 0);
    CHECK_CONTAINS(help.output, "--cache-size SIZE");
    CHECK_CONTAINS(help.output, "ACCKILN_CACHE_SIZE");
    CHECK_CONTAINS(help.output, "(default 127.0.0.1:8080)");
    CHECK_CONTAINS(launch_and_wait((Launch){.arguments = WORDS("--version")}).output,
                   ACCKILN_VERSION);
    CHECK_EQUAL(launch_and_wait((Launch){.arguments = WORDS("sevre")}).status, 2);
}

static void bad_values_are_explained(void)
{
    check_refused("--workres=2", 2, "did you mean --workers?");
    check_refused("extra", 2, "unknown argument 'extra'");
    check_refused("--workers", 2, "--workers needs a value");
    check_refused("--workers=0", 2, "from 1 to 1024, not '0'");
    check_refused("--workers=1.5", 2, "not '1.5'");
    check_refused("--queue=-1", 2, "not '-1'");
    check_refused("--cache-size=10X", 2, "not '10X'");
    check_refused("--job-timeout=nan", 2, "not 'nan'");
    check_refused("--allow-anonymous=maybe", 2, "true or false");
    check_refused("--listen=8080", 1, "HOST:PORT");
    check_refused("--listen=127.0.0.1:65536", 1, "HOST:PORT");
    Exit exit =
        launch_and_wait((Launch){.arguments = WORDS("serve"), WORDS("ACCKILN_MAX_BODY=large")});
    CHECK_CONTAINS(exit.output, "ACCKILN_MAX_BODY takes");
}

static void variables_set_what_flags_do_not(void)
{
    Server server = launch_server((Launch){
        .arguments = WORDS("serve", "--workers", "3"),
        .environment = WORDS("ACCKILN_LISTEN=127.0.0.1:0", "ACCKILN_CACHE=new/folder/cache.db",
                             "ACCKILN_WORKERS=5", "ACCKILN_CACHE_SIZE=1.5g", "ACCKILN_QUEUE="),
    });
    Response info = get(server, "/v1/info");
    CHECK(strcmp(json_at(info, "limits/workers"), "3") == 0);
    CHECK(strcmp(json_at(info, "limits/cache_bytes"), "1610612736") == 0);
    CHECK(strcmp(json_at(info, "limits/queue"), "1024") == 0);
    server_stop(server);
    CHECK(file_size("new/folder/cache.db") > 0);
}

static const char *log_with(const char *const *environment)
{
    server_stop(launch_server(
        (Launch){.arguments = WORDS("serve", "--listen=127.0.0.1:0", "--cache=cache.db"),
                 .environment = environment}));
    return server_log();
}

static void unknown_variables_get_a_warning(void)
{
    const char *log = log_with(WORDS("ACCKILN_CACHESIZE=hidden", "acckiln_workers=2",
                                     "ACCKILN_PORT=9000", "ACCKILN_COLOUR=hidden"));
    CHECK_CONTAINS(log, "ACCKILN_CACHESIZE is ignored; did you mean ACCKILN_CACHE_SIZE?");
    CHECK_CONTAINS(log, "acckiln_workers is ignored; did you mean ACCKILN_WORKERS?");
    CHECK_CONTAINS(log, "ACCKILN_PORT is ignored");
    CHECK_CONTAINS(log, "ACCKILN_COLOUR is ignored; see 'acckiln serve --help'");
    CHECK(!strstr(log, "hidden"));

    Exit stats = launch_and_wait((Launch){.arguments = WORDS("cache", "stats"),
                                          WORDS("ACCKILN_CAHCE=cache.db", "ACCKILN_WORKERS=2")});
    CHECK_CONTAINS(stats.output, "did you mean ACCKILN_CACHE?");
    CHECK(!strstr(stats.output, "WORKERS"));
}

static void the_variables_of_others_get_none(void)
{
    const char *log = log_with(
        WORDS("ACCKILN_SERVICE_HOST=10.0.0.1", "ACCKILN_SERVICE_PORT=8080",
              "ACCKILN_SERVICE_PORT_HTTP=8080", "ACCKILN_PORT=tcp://10.0.0.1:8080",
              "ACCKILN_PORT_8080_TCP=tcp://10.0.0.1:8080", "ACCKILN_PORT_8080_TCP_PROTO=tcp",
              "ACCKILN_PORT_8080_TCP_PORT=8080", "ACCKILN_PORT_8080_TCP_ADDR=10.0.0.1",
              "ACCKILN_GPU_NODE_SERVICE_HOST=10.0.0.2", "ACCKILN_GPU_NODE_PORT=tcp://10.0.0.2:8081",
              "ACCKILN_TOKENS=secret", "ACCKILN_TOKEN=secret"));
    CHECK(!strstr(log, "warning"));
}

static void the_cache_defaults_to_the_users_cache_folder(void)
{
    char here[PATH_MAX];
    CHECK(getcwd(here, sizeof here));
    Launch launch = {.arguments = WORDS("serve", "--listen=127.0.0.1:0")};
    CHECK_CONTAINS(launch_and_wait(launch).output, "--cache");

    const char *home = text_of("HOME=%s/home", here);
    launch.environment = WORDS(home);
    server_stop(launch_server(launch));
    CHECK(file_size("home/.cache/acckiln/cache.db") > 0);
    launch.environment = WORDS(home, text_of("XDG_CACHE_HOME=%s/caches", here));
    server_stop(launch_server(launch));
    CHECK(file_size("caches/acckiln/cache.db") > 0);
}

static void listening_beyond_loopback_must_be_asked_for(void)
{
    check_refused("--listen=0.0.0.0:0", 1, "--allow-anonymous");
    check_refused("--listen=:0", 1, "--allow-anonymous");
    check_refused("--listen=[::]:0", 1, "--allow-anonymous");
}

static void a_port_or_cache_in_use_is_refused(void)
{
    Server server = server_start(NULL);
    check_refused(text_of("--listen=127.0.0.1:%d", server.port), 1, "Address already in use");
    check_refused("--workers=1", 1, "another server is using it");
    CHECK_RESULT(post(server, "", module_of(1, 1)), "MISS", "@f1");
    server_stop(server);
}

static void another_file_is_not_taken_for_the_cache(void)
{
    write_file("cache.db", STR("my notes\n"));
    check_refused("--workers=1", 1, "not an acckiln cache");
    CHECK(str_is(read_file("cache.db"), "my notes\n"));
}

static void a_missing_worker_program_is_named(void)
{
    copy_program(SERVER_PROGRAM, "bin/acckiln");
    Exit exit = launch_and_wait(
        (Launch){"bin/acckiln", .arguments = WORDS("serve", "--listen=127.0.0.1:0")});
    CHECK_EQUAL(exit.status, 1);
    CHECK_CONTAINS(exit.output, "bin/acckiln-worker: No such file");
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(help_shows_each_flag_with_its_variable),
        TEST(bad_values_are_explained),
        TEST(variables_set_what_flags_do_not),
        TEST(unknown_variables_get_a_warning),
        TEST(the_variables_of_others_get_none),
        TEST(the_cache_defaults_to_the_users_cache_folder),
        TEST(listening_beyond_loopback_must_be_asked_for),
        TEST(a_port_or_cache_in_use_is_refused),
        TEST(another_file_is_not_taken_for_the_cache),
        TEST(a_missing_worker_program_is_named),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
