#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "service/log.h"
#include "service/server.h"

enum {
    EXIT_USAGE = 2
};

static const char usage[] = "Usage: acckiln serve [FLAG...]   Compile OpenACC MLIR over HTTP\n"
                            "       acckiln serve --help      List the flags\n"
                            "       acckiln --version\n";

/* If one was closed, the cache or a socket would take its number and receive our messages. */
static void fill_standard_descriptors(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

static int serve(int argc, char **argv)
{
    Config config;
    ConfigStatus status = config_read(&config, argc, argv);
    if (status != CONFIG_READY)
        return status == CONFIG_HELP_SHOWN ? EXIT_SUCCESS : EXIT_USAGE;
    fill_standard_descriptors();
    return server_run(config) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    if (strcmp(command, "serve") == 0)
        return serve(argc - 1, argv + 1);
    if (strcmp(command, "--version") == 0) {
        puts("acckiln " ACCKILN_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (*command)
        log_line("unknown command '%s'", command);
    fputs(usage, stderr);
    return EXIT_USAGE;
}
