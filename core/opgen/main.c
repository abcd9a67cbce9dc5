/* usage: opgen OUTPUT_FOLDER TABLE... */
#include <stdlib.h>

#include "core/opgen/opgen.h"

int main(int argc, char **argv)
{
    Budget budget = {.left = SIZE_MAX};
    if (setjmp(budget.escape))
        fail(&(TableLine){.file = "opgen"}, "out of memory");
    if (argc < 3)
        fail(&(TableLine){.file = "opgen"}, "usage: opgen OUTPUT_FOLDER TABLE...");

    Generator generator = {.arena = {.budget = &budget}};
    generator.constraints.arena = generator.written.arena = generator.defaults.arena =
        &generator.arena;
    for (int i = 2; i < argc; i++)
        read_table(&generator, argv[i]);
    open_sections(&generator);
    generate_kinds(&generator);
    generate_ops(&generator);
    write_files(&generator, argv[1]);
    return EXIT_SUCCESS;
}
