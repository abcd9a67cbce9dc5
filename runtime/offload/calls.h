/* What compiled code calls. Every parameter is a pointer or 64 bits wide, and the numbers are those
 * of runtime/offload/abi.h.
 *
 * A directive is begun, given its clauses, and then carried out as a whole. So the order
 * of clauses does not matter, and a variable may be in several. */
#pragma once

#include <ISO_Fortran_binding.h>
#include <stdint.h>

#include "runtime/offload/abi.h"

typedef struct Clause Clause;
typedef struct Component Component;
typedef struct Directive Directive;
typedef struct Result Result;
typedef struct Unit Unit;

/* At start-up. `unit` is a variable of the source file's own. */

void acckiln_offer_cores(void);
void acckiln_add_unit(Unit **unit, const char *file, int64_t is_relocatable);
void acckiln_add_images(Unit **unit, const char *table);
/* Kernels are numbered from 0 in the order of these calls. */
void acckiln_add_kernel(Unit **unit, const char *name, const char *signature, int64_t flags);
/* A function or a shared variable of device code. `uses` has the names of those that it names, and
 * of its pointers to globals: each ends in a NUL, and an empty one follows. Sizes are in bytes. */
void acckiln_add_symbol(Unit **unit, const char *name, const char *uses, int64_t flags,
                        int64_t stack_size, int64_t heap_size, int64_t shared_size);
/* `variable` is one of the device's: it gets the address of the type's descriptor, or has that of
 * the procedure's version there. */
void acckiln_add_type(Unit **unit, const char *variable, const void *type);
void acckiln_add_bound_procedure(Unit **unit, const char *variable, const void *procedure);
/* Says that the file's device code needs the table of bindings. */
void acckiln_add_lookups(Unit **unit);
/* Says that the file's device code prints. */
void acckiln_add_output(void);
/* Does nothing: naming the symbol has the linker fetch the file that defines a routine. */
void acckiln_import(const void *symbol);
/* With CLAUSE_ON_POINTER, `address` and `size` are those of the variable's descriptor. A common
 * block has CLAUSE_TAKES_PART. */
void acckiln_add_global(Unit **unit, const char *pointer, const char *name, int64_t flags,
                        void *address, int64_t size);
void acckiln_declare(const char *name, int64_t flags, void *address, int64_t size);

/* For a file whose directives were compiled for the host alone, which keeps the program from using
 * a device. The file asks whether there is a runtime by the variable's address. */
void acckiln_note_host_file(const char *name);
extern const char *_Atomic acckiln_host_file_name;

/* Describing a directive */

/* Whether compute constructs run on a device. */
int64_t acckiln_offloads(const char *file, int64_t line);
/* With a false condition, or on the host, the rest of the directive's calls take no action. */
void acckiln_begin(Directive *directive, const char *file, int64_t line, int64_t condition,
                   int64_t queue);
void acckiln_wait_for(Directive *directive, int64_t device_number, int64_t queue);
void acckiln_wait_for_all(Directive *directive, int64_t device_number);

/* The arguments are, for each row of the table, the address of the variable or of its descriptor,
 * and the numbers that are given. A null `address` or `descriptor` is an absent argument. */
void acckiln_clauses(Directive *directive, const char *table, ...);
/* The same, one call at a time. */
void acckiln_clause(Directive *directive, Clause *clause, const char *name, int64_t flags,
                    void *address, int64_t element_size);
/* Gives that variable one more dimension. A negative extent is not known. */
void acckiln_dimension(Clause *clause, int64_t extent, int64_t byte_stride);
/* `rank` is the most dimensions that `clause` has room for. */
void acckiln_clause_on_array(Directive *directive, Clause *clause, const char *name, int64_t flags,
                             CFI_cdesc_t *descriptor, int64_t rank);
void acckiln_clause_on_pointer(Directive *directive, Clause *clause, const char *name,
                               int64_t flags, CFI_cdesc_t *descriptor, int64_t rank);
/* The dimension and the indices count from 0. */
void acckiln_narrow(Clause *clause, int64_t dimension, int64_t first, int64_t last);
/* Tells of a component that the construct uses, of the clause's records or of those of `outer`.
 * With CLAUSE_ON_POINTER it is a descriptor, of rank `count`. Otherwise it is `count` records. */
void acckiln_component(Clause *clause, Component *outer, Component *component, const char *name,
                       int64_t flags, int64_t offset, int64_t count, int64_t element_size);

/* Carrying it out */

void acckiln_enter(Directive *directive);
void acckiln_exit(Directive *directive);
void acckiln_enter_data(Directive *directive);
void acckiln_exit_data(Directive *directive, int64_t finalize);
void acckiln_update(Directive *directive);
void acckiln_use_device(Directive *directive);
/* `words` is room for the launch's shape and then the kernel's arguments, which the table lists. */
void acckiln_launch(Directive *directive, Unit **unit, int64_t kernel, uint64_t *words,
                    const char *table, ...);
/* Around the launches of one construct, and within its acckiln_enter and acckiln_exit. Only the end
 * of the construct waits for them. */
void acckiln_begin_series(Directive *directive);
void acckiln_end_series(Directive *directive);

/* After acckiln_enter or acckiln_use_device. Data that is not on the device keeps its address. */
void *acckiln_device_address(const Clause *clause);
/* Fills `copy` and returns it, or returns NULL for an absent argument. */
CFI_cdesc_t *acckiln_device_descriptor(const Clause *clause, CFI_cdesc_t *copy);

/* The memory is about to die, and with it the copies that any device has. */
void acckiln_forget(const void *address, int64_t size);
void acckiln_forget_allocation(const CFI_cdesc_t *descriptor);

/* Around the call of an array function. The second tells whether a device has written the result.
 */
void acckiln_expect_result(Result *result, const void *address);
int64_t acckiln_result_has_come(Result *result);
/* As acckiln_update, for the variable that such a result has been assigned to. */
void acckiln_assign_result(Directive *directive);

/* These pass over a type of which there is no device. */
void acckiln_init(Directive *directive, int64_t type, int64_t number);
void acckiln_shutdown(Directive *directive, int64_t type, int64_t number);
void acckiln_set_device(Directive *directive, int64_t type, int64_t number);
/* `set device_type(multicore)`, which host fallback would drop. */
void acckiln_use_cores(void);
void acckiln_set_default_async(Directive *directive, int64_t queue);
