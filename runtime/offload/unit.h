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

/* As acckiln_add_symbol has it. */
typedef struct UnitSymbol {
    const char *name, *uses;
    uint32_t flags;
    size_t stack_size, heap_size, shared_size;

    /* Of the last walk that came here: see reach.c. */
    uint64_t walk;
    bool is_open;
    size_t stack_above, stack_from_here;
} UnitSymbol;

/* Something of the host's, and the device's variable for it. */
typedef struct HostAddress {
    const char *variable;
    const void *address;
} HostAddress;

typedef bool TypeTest(const void *type, const void *ancestor);

struct Unit {
    size_t number;
    UnitCode code;
    struct {
        CodeImage *items;
        size_t count;
    } images;
    struct {
        KernelInfo *items;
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
    void *symbols;     /* a tsearch tree, by name */
};

/* A global in one module. */
typedef struct Binding {
    const Global *global;
    void *pointer; /* the module's variable */
    void *target;  /* the device's copy of the data, as it was last bound */
    bool is_bound, is_declared;
    void *device_descriptor, *host_descriptor; /* the second is the host's when it was last bound */
    /* A bit for each queue: that has had a kernel which uses it, that last wrote it, and that has
     * yet to follow that write. */
    uint64_t users, writer, behind;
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
        const Unit **items;
        size_t count;
    } units;
    struct {
        Binding *items;
        size_t count;
    } bindings;
    bool prints;

    struct {
        Version *items;
        size_t count;
    } versions;
    void *table_pointer; /* NULL if it needs no table of bindings */
    TypeTest *extends;
    const void *newest_type; /* that the table has */
} Module;

typedef struct UsedGlobal {
    Binding *binding;
    bool is_written;
} UsedGlobal;

typedef struct LoadedKernel {
    DeviceKernel *handle; /* NULL until it is needed */
    struct {
        UsedGlobal *items;
        size_t count;
    } globals;           /* that it can reach */
    uint64_t generation; /* one past the present table's when all were last found there */
} LoadedKernel;

typedef struct LoadedUnit {
    Module *module;
    size_t kernel_count;
    LoadedKernel kernels[];
} LoadedUnit;

/* The accelerator's lock is held for these. */

/* unit.c */
/* For a device that has just been opened. */
void acckiln_expect_units(Site site, Device *device);
/* With the kernel that has this number. */
LoadedUnit *acckiln_load_unit(Site site, Accelerator *accelerator, const Unit *unit,
                              int64_t kernel);
void acckiln_forget_units(Accelerator *accelerator);
/* The common block that routines use and that has the section in it; or else the section. */
Section acckiln_linked_common_block(const Section *section);

/* reach.c: finds the kernel's globals, and adds what its routines need to `info`. Only one thread
 * may be in it. */
void acckiln_find_reach(Module *module, const Unit *unit, LoadedKernel *kernel, KernelInfo *info);

/* types.c */
void acckiln_load_types(Site site, Device *device, Module *module, const Unit *unit);
void acckiln_update_bindings(Site site, Accelerator *accelerator, Module *module);
/* An object of this type may reach a device. It needs no lock. */
void acckiln_note_type(const void *type);

/* globals.c: points the kernel's pointers at the device's copies, for a launch in the queue of
 * `copies`. Constants that are not present are copied for good, and variables that no `declare`
 * names for this launch. Both become clauses of `copies`, which the caller must exit. */
void acckiln_bind_globals(LoadedKernel *kernel, Directive *copies);
