/* With `--wrap=free`, which acckiln-flang gives it, the linker sends every call of free here. That
 * covers each way to deallocate, also in flang's own library and in files with no directive. */
#include <malloc.h>

#include "runtime/offload/calls.h"
#include "runtime/offload/watch.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __real_free(void *memory);
/* Not hidden: ld would then refuse a library that names free without a version. */
__attribute__((visibility("protected"))) void __wrap_free(void *memory);

void __wrap_free(void *memory)
{
    if (memory && acckiln_has_watches())
        acckiln_forget(memory, (int64_t)malloc_usable_size(memory));
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

__attribute__((constructor)) static void announce(void)
{
    acckiln_hears_frees = true;
}
