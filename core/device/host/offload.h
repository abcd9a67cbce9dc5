/* What the files of this folder share. They add the runtime's calls (runtime/offload/calls.h)
 * beside each directive, and leave its ops for host fallback to remove. */
#pragma once

#include "core/device/kernel.h"
#include "core/ir/report.h"
#include "core/memory/calls.h"
#include "core/pass/query/fortran.h"
#include "runtime/offload/abi.h"

typedef struct Table {
    VEC(char) bytes;
    int32_t rows;
    ValueList given; /* what goes with it as arguments */
} Table;

/* Where the runtime's record of a clause lies: so many words after that of its directive. */
typedef struct ClauseRecord {
    Value *directive;
    int64_t place;
} ClauseRecord;

typedef struct Offload {
    Context *context;
    Arena *scratch;
    Op *module;
    DeviceSymbols device;
    Op *unit;     /* the global that stands for this file's device code */
    Map strings;  /* a string attribute, to its global */
    Map kernels;  /* a name, to its place in `device.kernels` */
    Map clauses;  /* an entry op, to its ClauseRecord */
    Table listed; /* the clauses that wait for emit_listed_clauses */
} Offload;

/* lower_to_runtime.c */

Offload offload_of(Context *context, Arena *scratch, Op *module);
OpList host_functions(const Offload *offload);

/* calls.c */

/* Passes each argument as a pointer, a descriptor or an i64. */
Value *emit_runtime_argument(Builder *builder, Value *value);
Value *emit_runtime_call(Builder *builder, const char *name, Values arguments, Type *result);
Value *emit_word(Builder *builder, int64_t number);
/* From any pointer to an LLVM pointer, and back. */
Value *emit_pointer_cast(Builder *builder, Value *pointer, Type *type);
/* A slot on the stack of the function, or of the OpenMP region, that the builder is in. */
Value *emit_record(Builder *builder, int64_t words);
/* Makes such a slot longer, and returns how many words it had. */
int64_t extend_record(Offload *offload, Value *record, int64_t words);
Value *emit_word_address(Builder *builder, Value *record, int64_t word);
/* The address of constant bytes. A NUL follows them. */
Value *emit_string(Offload *offload, Builder *builder, Str text);
/* The file and the line of the builder's origin. */
Values emit_place(Offload *offload, Builder *builder);
/* The size in bytes of a FIR type. */
Value *emit_size_of(Builder *builder, Type *type);
/* Of a !fir.box or !fir.class: how many dimensions it may have, and how many words. */
int64_t descriptor_rank(const Type *box);
int64_t descriptor_words(const Type *box);
bool descriptor_has_addendum(const Type *box);

/* tables.c */

void table_begin_row(Offload *offload, Table *table);
void table_add(Offload *offload, Table *table, int64_t entry);
void table_add_name(Offload *offload, Table *table, Str name);
bool table_can_hold(const Value *number, int64_t *entry);
/* Takes an i64. A constant that nothing uses is erased. */
void table_add_number(Offload *offload, Table *table, Value *number);
/* Passes `first`, the table, and what is given with that. */
void emit_table_call(Offload *offload, Builder *builder, const char *name, Values first,
                     const Table *table);
/* Tells the runtime of the clauses that have been listed for the directive. */
void emit_listed_clauses(Offload *offload, Builder *builder, Value *directive);

/* variables.c */

/* Takes any op, or NULL. */
bool is_common_block(const Op *global);

/* Describes a variable for emit_listed_clauses. Returns NULL after an error at `origin`. */
ClauseRecord *list_clause(Offload *offload, Builder *builder, Value *directive, const Op *origin,
                          Value *value, Uses bounds, unsigned flags);
/* In bytes, of the variable at a FIR address; NULL if it has a descriptor or the IR does not say.
 */
Value *emit_variable_size(Builder *builder, Value *address);
/* An !llvm.ptr: where the clause's variable starts on the device. */
Value *emit_device_address(Builder *builder, const ClauseRecord *record);
/* What the entry op's result stands for, once its directive has been entered. */
Value *emit_device_version(Offload *offload, Builder *builder, Op *entry);

/* memrefs.c */

/* The address of its first element. Sets the size of one, and its dimensions' extents and strides
 * in bytes, fastest first. Returns NULL for a memref that the runtime cannot be told of. */
Value *emit_memref_layout(Builder *builder, Value *memref, Value **element_size, Value **extents,
                          Value **strides);
/* The same memref, with its first element at `address`. */
Value *emit_memref_at(Builder *builder, Value *memref, Value *address);

/* clauses.c */

/* Describes the data clauses of a construct or directive. Returns false after an error. */
bool emit_clauses(Offload *offload, Builder *builder, Value *directive, Op *op);
/* Lists one clause of `op`, or one that is lasting and stands for itself. */
bool list_entry(Offload *offload, Builder *builder, Value *directive, const Op *op, Op *entry);
/* Whether code may use the result of this clause of the directive. */
bool is_reached(const Op *directive, const Op *entry);

/* records.c: takes an entry op and the runtime's record of it. Returns false after an error. */
bool emit_components(Offload *offload, Builder *builder, const ClauseRecord *record,
                     const Op *entry);

/* directives.c */

/* Begins a directive at the builder's origin. `condition` may be NULL. */
Value *emit_begin(Offload *offload, Builder *builder, Value *condition, Value *queue);
bool lower_directive(Offload *offload, Op *op);
/* Takes an entry op with ACCKILN_LASTING. */
bool lower_lasting_clause(Offload *offload, Op *entry);

/* launch.c */

/* Takes an acc.kernel_environment whose clauses have been entered. */
void lower_launch(Offload *offload, Value *directive, Op *environment);

/* lifetimes.c */
void forget_dying_variables(Offload *offload, OpList functions);

/* pointers.c */

/* The allocatable or pointer whose descriptor or data the value is, or NULL. */
Value *pointer_behind(Value *value, Variable *variable);
/* Takes any op, and acts if it allocates, deallocates or attaches a pointer. */
bool lower_pointer_action(Offload *offload, Op *op);

/* startup.c */

/* Adds the constructor that registers the images, kernels and globals. */
/* Adds a function that runs when the program starts, and returns a builder inside it. */
Builder add_constructor(Offload *offload);
bool emit_startup(Offload *offload);
/* reach.c: registers the functions and shared variables of the kernel module. */
void add_device_symbols(Offload *offload, Builder *builder, Value *unit);
