/* Copies compute constructs, and all that they need, into a module of device code. */
#pragma once

#include "core/device/access.h"
#include "core/device/program.h"

/* How the host gets a kernel's arguments from a value. */
typedef enum Passing {
    PASS_VALUE,
    PASS_LOADED,  /* what it points at */
    PASS_ADDRESS, /* of a descriptor, only its address */
    /* Of a scalar's acc.nocreate: the device address, or null if it is not present, and then the
     * host's value. */
    PASS_NEWEST,
} Passing;

typedef struct Input {
    Value *host;
    Passing passing;
    bool optional; /* then the parts are zeros if it is absent, and a flag follows */
    uint32_t first_parameter;
} Input;

struct Inputs {
    VEC(Input) list;
    Map passed; /* a host variable, to the clause through which the kernel gets its value */
    Map newest; /* the results of the clauses that PASS_NEWEST is for */
};

/* clauses.c: gives a construct the data clauses that its kernel needs. */
void prepare_clauses(Accesses *accesses, Arena *scratch, Kernel *kernel);
/* Whether it is the address of a scalar that a kernel can take as an argument. */
bool is_passed_by_value(const Value *variable);
/* The operands inside a construct whose values come from outside, in order. */
typedef VEC(Use *) UseList;
UseList outside_uses(Arena *scratch, Op *construct);

/* sections.c: for the private and reduction clauses of a construct or routine and of its loops.
 * Returns false after an error. */
bool confine_sections(Context *context, Arena *scratch, Op *root);

/* kernel.c: adds the kernel's function to the module. Returns NULL after an error. */
Op *emit_kernel(Accesses *accesses, Arena *scratch, Op *module, Kernel *kernel);

/* aliasing.c */
void find_distinct_parameters(Context *context, Arena *scratch, Kernel *kernel);

/* launch.c: settles the sizes that are constants, and drops the levels that have one member. */
void choose_block(Kernel *kernel, Levels levels);

/* symbols.c: copies whatever the module's code names from the host's module, however indirectly.
 * Variables are only declared. */
void copy_symbols(Context *context, Arena *scratch, Op *module, Op *host);
Op *copy_symbol(Context *context, Arena *scratch, Op *module, Op *symbol);

/* globals.c: makes device code reach variables through pointers, and gives each kernel a clause for
 * those that its routines use and that no `declare` maps. Returns false after an error. */
bool link_globals(Context *context, Arena *scratch, DeviceProgram *program, Op *host);

/* A name that PTX and C accept, and that flang leaves alone. */
Str plain_name(Arena *arena, Str symbol);
