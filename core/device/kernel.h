/* What the passes of the device path tell each other about kernels. It is all in attributes of the
 * kernel module's functions and globals, and these are the only readers and writers of them. */
#pragma once

#include "core/device/schedule/loop_levels.h"
#include "core/dialect/acckiln/acckiln.h"

/* A gang is a block, a worker a row of its threads, and a vector lane a thread of that row. */
enum {
    GANGS_ANY = 0,
    GANGS_AT_RUN_TIME = -1,
    MOST_WITH_BOTH_LEVELS = 32, /* workers, and lanes: a worker must lie within a warp */
    DEFAULT_THREADS = 128,
    MOST_THREADS = 1024,
    MOST_PARAMETERS = 4095, /* of up to 8 bytes: a GPU takes 32,764 */
    INTERLEAVED = 32, /* threads, whose copies of an array may take turns element by element */
};

typedef struct Kernel {
    Levels levels; /* that its loops and routines use */
    int64_t gangs[GANG_DIMENSIONS];
    int64_t workers, lanes; /* 0 if known only at run time */
    bool calls_routines;
    bool combines;  /* each gang ends with an atomic update, so fewer gangs are faster */
    bool uses_heap; /* its threads allocate, so fewer gangs need less memory */
} Kernel;

/* Both take a function for which is_kernel holds, or is to. */
Kernel kernel_read(const Op *function);
void kernel_write(Context *context, Op *function, const Kernel *kernel);

/* Whether its code has the numbers of workers and lanes built in. */
bool kernel_has_fixed_block(const Kernel *kernel);

typedef struct Parameter {
    Type *type;         /* i8 to i64, f32, f64 or !llvm.ptr */
    Str variable;       /* as the source calls it; may be empty */
    Str role;           /* "value", "address", "extent"...: see the manifest in docs/kernels.md */
    uint32_t dimension; /* from 1, for the roles that have one */
    bool is_distinct;   /* nothing else in the kernel leads to its memory */
} Parameter;

typedef VEC(Parameter) Parameters;

/* The roles of a workspace, which the runtime provides. The next parameter is the size of a copy.
 */
#define ROLE_THREAD_COPIES STR("thread_copies")
#define ROLE_GANG_COPIES STR("gang_copies")

Parameters parameters_read(Arena *arena, const Op *function);
void parameters_write(Context *context, Arena *scratch, Op *function, Parameters parameters);

/* On a routine that another file may call, and on one that another file must define. */
#define ACCKILN_EXPORT STR("acckiln.export")
#define ACCKILN_IMPORT STR("acckiln.import")
/* On a kernel or an exported routine, if it or a routine that it calls in this file may allocate.
 */
#define ACCKILN_USES_HEAP STR("acckiln.uses_heap")
/* On a function, the bytes that its variables of fixed size take from the heap. */
#define ACCKILN_HEAP_BYTES STR("acckiln.heap_bytes")
/* On a function that may change a global which it names. */
#define ACCKILN_WRITES_GLOBALS STR("acckiln.writes_globals")
/* On a pointer through which routines reach a variable, the name of the host's global. It must hold
 * the address of the variable's device copy at each launch; for an allocatable or a pointer, that
 * of a copy of its descriptor. Every image that uses the variable defines it, as a weak symbol. */
#define ACCKILN_POINTS_AT STR("acckiln.points_at")
/* On a variable that must hold the host's address of a type's descriptor, that type. */
#define ACCKILN_TYPE STR("acckiln.type")
/* On a variable that holds the address of a routine which a type may bind, the host's function. */
#define ACCKILN_STANDS_FOR STR("acckiln.stands_for")

/* The `uniq_name` of a stack slot that is the temporary of an assignment, and of one that is empty
 * unless its array has outgrown a workspace. */
#define TEMPORARY_SLOT STR(".temporary")
#define SPARE_SLOT STR(".spare")

/* The function of the device library that gives the routine for a type-bound call. */
#define FIND_BINDING STR("acckiln_find_binding")

/* The symbols of a kernel module that the host and the linker must know, each in the module's
 * order. A kernel's place is its number at run time. */
typedef struct DeviceSymbols {
    OpList kernels, exports, imports, pointers, types, bound_procedures;
    bool prints, looks_up_bindings;
} DeviceSymbols;

/* `module` may be NULL. */
DeviceSymbols device_symbols(Arena *arena, Op *module);

static inline bool has_device_code(const DeviceSymbols *symbols)
{
    return symbols->kernels.count || symbols->exports.count;
}

/* Whether its image must be linked with others before it is loaded. `is_embedded` says that the
 * image becomes part of a program, whose other files may call its routines. */
static inline bool is_relocatable(const DeviceSymbols *symbols, bool is_embedded)
{
    return symbols->imports.count || (symbols->looks_up_bindings && is_embedded) ||
           (symbols->exports.count && (is_embedded || !symbols->kernels.count));
}

/* Takes away what the tools do not need, so that it is not in the key of their results. */
void strip_kernel_attrs(Context *context, Op *module);

/* A name that PTX and C accept, and that flang leaves alone. */
Str plain_name(Arena *arena, Str symbol);
