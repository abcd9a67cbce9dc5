/* The axes of the cross. A check is one row of each, which is called a cell.
 *
 * Every check has a variable `v`, which the cell describes, and an integer array `r(n)` for what is
 * computed from it. The rows hold Fortran with {names} in it, which check.c fills in. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum Axis {
    AXIS_STORAGE,
    AXIS_TYPE,
    AXIS_SHAPE,
    AXIS_MAPPING,
    AXIS_CLAUSE,
    AXIS_CONSTRUCT,
    AXIS_NEST,
    AXIS_USE,
    AXIS_ROUTE,
    AXIS_QUEUE,
    AXIS_CONDITION,
    AXIS_COUNT,
} Axis;

typedef enum Home {
    HOME_PROCEDURE,
    HOME_MODULE,
    HOME_OTHER_FILE,
} Home;

/* What kind of variable it is. */
typedef struct Storage {
    const char *name;
    const char *types, *declaration;
    const char *heading, *dummies, *caller; /* of the procedure that holds the construct */
    const char *renames;                    /* of the other file's module */
    const char *setup, *teardown;
    const char *variable; /* if not `v` */
    const char *item;     /* in a data clause, if not the variable or its section */
    const char *beside;   /* more for each data clause */
    const char *guarded;  /* a statement for each iteration, which does nothing */
    Home home;
    bool is_declarable, is_indirect, takes_any_extent;
    bool is_component, has_mapped_parent, is_equivalenced;
    bool is_construct_entity; /* which an internal procedure does not see */
    bool is_element;
    bool needs_scalar, needs_array, needs_section;
} Storage;

typedef struct Type {
    const char *name;
    bool is_integer, is_complex;
} Type;

/* Whatever its bounds and rank, an array has n elements that the check uses. */
typedef struct Shape {
    const char *name;
    const char *bounds, *deferred, *assumed, *assumed_size, *remapped;
    const char *open, *close; /* around the subscript that picks from those */
    const char *used;         /* the subscripts of them all, if it has others */
    const char *section;      /* in clauses */
    bool has_variable_extent;
} Shape;

/* How the variable gets to the device before the construct, and back after it. */
typedef struct Mapping {
    const char *name;
    const char *declaration, *enter, *leave;
    bool is_visible; /* as a data clause, at the construct */
    bool needs_module;
} Mapping;

/* What the construct says of the variable. */
typedef struct Clause {
    const char *name;
    const char *text;
    bool is_data, is_private, is_reduction;
    bool skips_upload, skips_download, needs_mapping;
    bool is_on_loops; /* the loops have the private or reduction clause that the use calls for */
} Clause;

typedef struct Construct {
    const char *name;
    const char *directive, *sizes;
    bool is_combined, is_kernels, is_parallel, has_many_gangs;
} Construct;

enum {
    MAX_DEPTH = 3,
};

/* Loops with n iterations in all. */
typedef struct Nest {
    const char *name;
    const char *levels[MAX_DEPTH]; /* NULL for a loop with no directive */
    int depth;
    bool is_shared_by_gangs, names_lanes;
    bool is_ordered, is_independent; /* if neither, the construct decides */
} Nest;

/* What the construct does. {v} is the variable and {w} is perhaps another name for it; [ ] hold a
 * subscript, and {i} counts from 1 to n. All values are small whole numbers, in any type. */
typedef struct Use {
    const char *name;
    const char *before, *body, *second_body, *after; /* the bodies are of two nests */
    const char *quarters;                            /* of the n iterations, if not all four */
    const char *reduction;                           /* the operator */
    bool is_array;
    bool writes, sets_first, is_temporary;
    bool has_result_in_variable; /* so the check is empty unless the variable comes back */
    bool is_ordered, needs_one_gang, has_vector_loop;
    bool needs_integer, needs_order, is_do_variable;
} Use;

/* How the body reaches the variable. */
typedef struct Route {
    const char *name;
    const char *declaration, *setup, *teardown;
    const char *iteration; /* around the {statements} */
    const char *code;      /* all that the construct holds, if the routine has the loops */
    const char *region;    /* in place of all directives, if the routine has them */
    const char *routine;
    const char *other_name;
    bool takes_argument, is_internal, is_in_other_file;
    bool names_original; /* so it would not see a private copy */
    bool needs_target, needs_declare;
    bool is_outer_alias, is_private_pointer, is_gang_pointer;
} Route;

typedef struct Queue {
    const char *name;
    const char *of_mapping, *of_construct;
    const char *wait; /* right after the construct */
} Queue;

typedef struct Condition {
    const char *name;
    const char *of_mapping, *of_construct;
    const char *after;
    bool is_on_host;
} Condition;

/* Each row starts with its name. */
typedef struct Table {
    const char *name;
    const void *rows;
    size_t row_size, count;
} Table;

extern const Table axes[AXIS_COUNT];

static inline const void *axis_row(Axis axis, size_t index)
{
    return (const char *)axes[axis].rows + index * axes[axis].row_size;
}
