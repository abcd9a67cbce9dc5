/* Links object files with the system's `ld`, and loads them. Each function replies. */
#pragma once

#include <ffi.h>
#include <stddef.h>

typedef struct LinkedModule {
    void *library;
    char *shared; /* the variables that each gang has of its own */
    size_t shared_size;
} LinkedModule;

typedef struct LinkedKernel {
    const LinkedModule *module;
    char *name;
    void (*function)(void);
    ffi_cif call;
    ffi_type *types[];
} LinkedKernel;

void module_add_object(const void *bytes, size_t size);
/* Of the objects added since the last call. */
void module_load(void);
void module_find_symbol(const LinkedModule *module, const char *name);
void module_find_kernel(const LinkedModule *module, const char *name, const char *signature);
