/* The device code of a module: a kernel for each compute construct, in a module of its own, and
 * what the host must know to launch them. */
#pragma once

#include "core/device/schedule/loop_levels.h"
#include "core/pass/pass.h"

/* A gang is a block, a worker a row of its threads, and a vector lane a thread of that row. */
enum {
    GANG_DIMENSIONS = 3,
    GANGS_ANY = 0,
    GANGS_AT_RUN_TIME = -1,
    MOST_WITH_BOTH_LEVELS = 32, /* workers, and lanes: a worker must lie within a warp */
};

typedef struct Parameter {
    Type *type;         /* i8 to i64, f32, f64 or !llvm.ptr */
    Str variable;       /* as the source calls it; may be empty */
    const char *role;   /* "value", "address", "extent"...: see the manifest in docs/kernels.md */
    uint32_t dimension; /* from 1, for the roles that have one */
    bool is_distinct;   /* nothing else in the kernel leads to its memory */
} Parameter;

typedef struct Kernel {
    Op *construct; /* acc.parallel or acc.serial, which still stands in the host's module */
    Str name;
    Op *function;
    VEC(Parameter) parameters;
    struct Inputs *inputs;

    Levels levels; /* that its loops and routines use */
    int64_t gangs[GANG_DIMENSIONS];
    int64_t workers, lanes; /* 0 if known only at run time */
    bool has_fixed_block;   /* its code has those two built in */
    bool calls_routines;
    bool combines;  /* each gang ends with an atomic update, so fewer gangs are faster */
    bool uses_heap; /* its threads allocate, so fewer gangs need less memory */
} Kernel;

/* A variable that routines name. Device code reaches it through a pointer, which must hold the
 * address of its device copy at each launch. For an allocatable or a pointer that is a copy of its
 * descriptor. Every image that uses the variable defines the pointer, as a weak symbol. */
typedef struct LinkedGlobal {
    Op *global; /* in the host's module */
    Str pointer;
} LinkedGlobal;

typedef struct DeviceProgram {
    Op *module; /* in no block */
    VEC(Kernel) kernels;
    VEC(LinkedGlobal) globals;
    VEC(Str) imports, exports; /* routines, by their names in the IR */
    bool is_fortran;           /* flang lowers it; otherwise mlir-opt does */
    bool is_linked;            /* as given to device_outline */
    bool is_relocatable;       /* it must be linked with other images before it is loaded */
} DeviceProgram;

static inline bool program_has_code(const DeviceProgram *program)
{
    return program->kernels.count || program->exports.count;
}

/* Runs the `device` preset on a module, schedules its loops and splits its `kernels`
 * constructs, all in place, and then copies the device code out. The constructs keep their bodies,
 * and gain the data clauses that their kernels need: acc.firstprivate_map, as a `data` operand,
 * asks for a device copy of the host's value that lasts for the launch and is in no present table.
 * `is_linked` says that other files may call the module's routines. The result is in the context's
 * arena. Returns NULL after a located error. */
DeviceProgram *device_outline(Pass *pass, Op *module, bool is_linked);

/* What a launch asks for, as i64 values. The launcher rounds `workers` and `lanes` down to powers
 * of two that the kernel has room for, with at most 32 of each if both are above 1. */
typedef struct LaunchShape {
    Value *gangs[GANG_DIMENSIONS]; /* 0 leaves the number to the launcher: any is right */
    Value *workers, *lanes;
    Value *useful_gangs; /* an estimate of how many can have work; 0 if there is none */
} LaunchShape;

/* These build host code just before the construct, from its operands and from the results of its
 * clauses. So an entry op's result must come to be the variable's device version: a device address,
 * a descriptor on the host that holds one, or for an allocatable or pointer the host address of
 * such a descriptor. For acc.nocreate on a scalar that is not present it must be the host's
 * address. Private, firstprivate and reduction entries are not read, and can just be erased. */
LaunchShape emit_launch_shape(Builder *builder, Arena *scratch, const Kernel *kernel);
Values emit_kernel_arguments(Builder *builder, Arena *scratch, const Kernel *kernel);
