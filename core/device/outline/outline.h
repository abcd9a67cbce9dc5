/* Copies compute constructs, and all that they need, into a module of device code. */
#pragma once

#include "core/device/kernel.h"
#include "core/ir/report.h"
#include "core/memory/calls.h"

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

/* A construct on its way to being a kernel and a launch. */
typedef struct Outline {
    Op *construct; /* acc.parallel or acc.serial */
    Str name;
    Op *function;
    Kernel kernel;
    Effects effects; /* of the construct, as the scheduler left it */
    Parameters parameters;
    VEC(Input) inputs;
    Map passed;        /* a host variable, to the clause through which the kernel gets its value */
    const Map *firsts; /* see find_equal_sizes */
    Map newest;        /* the results of the clauses that PASS_NEWEST is for */
} Outline;

/* clauses.c: gives a construct the data clauses that its kernel needs. Among them
 * acc.firstprivate_map asks for a copy of the host's value that lasts for the launch, and is in no
 * present table. */
void prepare_clauses(Context *context, Arena *scratch, Outline *outline);
/* The operands inside a construct whose values come from outside, in order. */
typedef VEC(Use *) UseList;
UseList outside_uses(Arena *scratch, Op *construct);

/* sections.c: for the private and reduction clauses of a construct or routine and of its loops.
 * Returns false after an error. */
bool confine_sections(Context *context, Arena *scratch, Op *root);
/* neighbours.c: makes the copy of a private section stand for all of `original` in the body of the
 * loop or construct. `present` are the bounds of what the device has of that, or none for all. */
void mirror_neighbours(Context *context, Op *construct, Op *entry, Value *original, Uses present);

/* sizes.c: maps each integer of the block to the first there that is sure to equal it. */
void find_equal_sizes(Arena *arena, const Block *block, Map *firsts);

/* function.c: adds the kernel's function to the module. Returns NULL after an error. */
Op *emit_kernel(Context *context, Arena *scratch, Op *module, Outline *outline);

/* dummies.c: `copies` has what the function calls each of its inputs. */
void declare_dummies(Context *context, Arena *scratch, Outline *outline, Op *function,
                     const Map *copies);

/* launch.c: settles the sizes that are constants, and drops the levels that have one member. */
void choose_block(Outline *outline, Levels levels);
/* Leaves an acc.kernel_environment with the construct's data clauses, which ends in the launch. In
 * it, an entry op's result must come to be the variable's device version: a device address, a
 * descriptor on the host that holds one, or for an allocatable or pointer the host address of such
 * a descriptor. For acc.nocreate on a scalar that is not present it must be the host's address. */
void add_launch(Context *context, Arena *scratch, const Outline *outline);
/* With what only it used, which until all launches are added may be another kernel's input. */
void erase_construct(Arena *scratch, Op *construct);

/* symbols.c: copies whatever the module's code names from the host's module, however indirectly.
 * Variables are only declared. */
void copy_symbols(Context *context, Arena *scratch, Op *module, Op *host);
Op *copy_symbol(Context *context, Arena *scratch, Op *module, Op *symbol);
