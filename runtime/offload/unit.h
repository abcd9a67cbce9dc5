/* The device code of each source file, and what is loaded of it on a device. */
#pragma once

#include "runtime/offload/directive.h"

enum {
    ADDENDUM_BIT = 1 /* in a descriptor's `extra`: its type follows the dimensions */
};

/* A variable that routines reach through a pointer: see core/device/kernel.h. */
typedef struct Global {
    const char *pointer, *name;
    uint32_t flags;
    void *address;
    size_t size;
} Global;

typedef struct KernelEntry {
    KernelInfo info;
    uint32_t flags;
} KernelEntry;

/* Something of the host's, and the device's variable for it. */
typedef struct HostAddress {
    const char *variable;
    const void *address;
} HostAddress;

typedef bool TypeTest(const void *type, const void *ancestor);

struct Unit {
    size_t number;
    DeviceCode code;
    struct {
        CodeImage *items;
        size_t count;
    } images;
    struct {
        KernelEntry *items;
        size_t count;
    } kernels;
    struct {
        Global *items;
        size_t count;
    } globals;
    struct {
        HostAddress *items;
        size_t count;
    } types, procedures;
    TypeTest *extends; /* NULL unless it needs the table of bindings */
};

/* A global in one module. */
typedef struct Binding {
    const Global *global;
    void *pointer; /* the module's variable */
    void *target;  /* the device's copy of the data, as it was last bound */
    bool is_bound, is_declared;
    void *device_descriptor, *host_descriptor; /* the second is the host's when it was last bound */
} Binding;

/* Of a procedure that a type may bind. */
typedef struct Version {
    const void *host;
    uint64_t device;
} Version;

/* One unit, or all relocatable ones. */
typedef struct Module {
    DeviceModule *handle;
    size_t users;
    struct {
        Binding *items;
        size_t count;
    } bindings;
    uint64_t generation; /* one past the present table's when they were last bound */
    bool has_absent, prints;

    struct {
        Version *items;
        size_t count;
    } versions;
    void *table_pointer; /* NULL if it needs no table of bindings */
    TypeTest *extends;
    const void *newest_type; /* that the table has */
} Module;

typedef struct LoadedUnit {
    Module *module;
    DeviceKernel *kernels[]; /* NULL until they are needed */
} LoadedUnit;

/* The accelerator's lock is held for these. */

/* unit.c */
LoadedUnit *acckiln_load_unit(Site site, Accelerator *accelerator, const Unit *unit);
void acckiln_forget_units(Accelerator *accelerator);
/* The common block that routines use and that has the section in it; or else the section. */
Section acckiln_linked_common_block(const Section *section);

/* types.c */
void acckiln_load_types(Site site, Device *device, Module *module, const Unit *unit);
void acckiln_update_bindings(Site site, Accelerator *accelerator, Module *module);
/* An object of this type may reach a device. It needs no lock. */
void acckiln_note_type(const void *type);

/* globals.c: points the module's pointers at the device's copies. Constants that are not present
 * are copied for good. With `copies_variables`, so are variables that no `declare` names, for this
 * launch. Both become clauses of `copies`, which the caller must exit. */
void acckiln_bind_globals(Module *module, Directive *copies, bool copies_variables);
