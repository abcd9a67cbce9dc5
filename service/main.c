#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/build_identity.h"
#include "service/cache_command.h"
#include "service/flags.h"
#include "service/log.h"
#include "service/node/node.h"
#include "service/server.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"serve", server_main, "Compile OpenACC MLIR over HTTP"},
    {"cache", cache_main, "Show, verify or prune the cache"},
    {"gpu-node", node_main, "Build kernels for services, with flang and ptxas"},
};

static void show_usage(FILE *out)
{
    fputs("Usage: acckiln COMMAND [FLAG...]\n"
          "       acckiln COMMAND --help\n"
          "       acckiln --version\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].summary);
}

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

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    fill_standard_descriptors();
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(command, commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    if (strcmp(command, "--version") == 0) {
        printf("acckiln " ACCKILN_VERSION "\nbuild %s\n", build_identity);
        return EXIT_SUCCESS;
    }
    if (strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0) {
        show_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (*command)
        log_line("unknown command '%s'", command);
    show_usage(stderr);
    return EXIT_USAGE;
}
