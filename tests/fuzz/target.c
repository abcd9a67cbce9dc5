/* The libFuzzer targets: the parser, or with FUZZ_PASSES the pipelines. See tests/fuzz/run. */
#include <stdint.h>

#include "core/base/hash.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/property.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size);
size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(char *data, size_t size, size_t capacity);

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    uint64_t hash = hash_bytes(data, size, 0);
    /* Short pipelines as often as long ones. */
    check_property((Str){data, size}, FUZZ_PASSES * (unsigned)(hash >> (48 + hash % 12)));
    return 0;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t capacity, unsigned seed)
{
    if (seed % (FUZZ_PASSES ? 8 : 2) == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    return mutate_text(data, size, capacity, &seed);
}
