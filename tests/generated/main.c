/* Writes a program of checks into the current folder. Its files are compiled in this order, after
 * harness.f90: models.f90, which is the same for all programs, other.f90 and checks.f90. */
#include <limits.h>
#include <stdlib.h>

#include "tests/generated/check.h"

static _Noreturn void fail_usage(void)
{
    fputs("usage: generate-checks SEED NUMBER...\n", stderr);
    exit(2);
}

/* The harness holds a check's number in a default integer. */
static unsigned long read_number(const char *text)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    if (end == text || *end || number > INT_MAX)
        fail_usage();
    return number;
}

static FILE *create(const char *name)
{
    FILE *file = fopen(name, "w");
    if (!file) {
        perror(name);
        exit(EXIT_FAILURE);
    }
    return file;
}

static void write_main(FILE *file, char **numbers)
{
    fputs("! The main program\n"
          "program checks\n"
          "  use harness\n"
          "  !@acc use openacc\n",
          file);
    for (char **number = numbers; *number; number++)
        fprintf(file, "  external :: check%lu\n", read_number(*number));
    fputs("  !@acc apart = acc_get_device_type() /= acc_device_host\n", file);
    for (char **number = numbers; *number; number++)
        fprintf(file, "  call run(%lu, check%lu)\n", read_number(*number), read_number(*number));
    fputs("  call finish()\nend program\n", file);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        fail_usage();
    unsigned long seed = read_number(argv[1]);
    FILE *models = create("models.f90"), *other = create("other.f90");
    FILE *checks = create("checks.f90");
    for (size_t i = 0; i < axes[AXIS_USE].count; i++)
        write_model(models, axis_row(AXIS_USE, i));
    for (char **text = argv + 2; *text; text++) {
        unsigned long number = read_number(*text);
        Cell cell = cell_draw(seed, number);
        write_check(checks, other, &cell, number);
    }
    write_main(checks, argv + 2);
    return fclose(models) | fclose(other) | fclose(checks) ? EXIT_FAILURE : EXIT_SUCCESS;
}
