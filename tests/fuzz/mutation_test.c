/* usage: mutation_test FILE...
 * A quick, seeded share of what the fuzzers do, on each part of the given tests. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/mutate.h"
#include "tests/fuzz/property.h"

enum {
    CAPACITY = 1 << 16,
    BYTES_FOR_EACH_PART = 100000,
    MOST_ROUNDS = 20,
};

static unsigned tried, compiled;

static void mutate_part(Str part, unsigned seed)
{
    static char text[CAPACITY];
    for (size_t round = 0; round < MOST_ROUNDS && round * part.size < BYTES_FOR_EACH_PART;
         round++) {
        size_t size = mutate_text(memcpy(text, part.data, part.size), part.size, CAPACITY, &seed);
        compiled +=
            check_property((Str){text, size}, round % 2 ? (unsigned)rand_r(&seed) % 4096 : 0);
        tried++;
    }
}

int main(int argc, char **argv)
{
    static char text[CAPACITY];
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "r");
        if (!file)
            return EXIT_FAILURE;
        Str rest = {text, fread(text, 1, CAPACITY, file)};
        fclose(file);
        while (rest.size) {
            const char *end = memmem(rest.data + 1, rest.size - 1, "// -----", 8);
            Str part = end ? str_between(rest.data, end) : rest;
            mutate_part(part, (unsigned)part.size);
            rest = (Str){rest.data + part.size, rest.size - part.size};
        }
    }
    printf("%u of %u mutants compiled\n", compiled, tried);
    /* Both outcomes must have been put to the test. */
    return compiled && compiled < tried ? EXIT_SUCCESS : EXIT_FAILURE;
}
