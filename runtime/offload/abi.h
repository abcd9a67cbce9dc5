/* The numbers that compiled code and the runtime agree on. calls.h declares the
 * calls that take them. */
#pragma once

#include <stdint.h>

/* Compiled code keeps the runtime's records on its stack. These are their sizes in 8-byte words. */
enum {
    DIRECTIVE_WORDS = 8,
    CLAUSE_WORDS = 14,
    COMPONENT_WORDS = 7,
    RESULT_WORDS = 3,
    DIMENSION_WORDS = 2, /* more, for each dimension of a clause's variable */
    /* What comes before a kernel's arguments: gangs in three dimensions, workers, lanes, and the
     * number of useful gangs. */
    SHAPE_WORDS = 6,
};

/* A table of images starts with one of these. The image's bytes follow it, and then NULs, at least
 * one, up to a multiple of IMAGE_ALIGNMENT; and then the next. A NUL ends the table. */
typedef struct ImageHeader {
    char arch[24]; /* "sm_90" for a cubin, "compute_90" for PTX, or "emu" */
    uint64_t size;
} ImageHeader;

enum {
    IMAGE_ALIGNMENT = 16
};

/* From one header to the next. */
static inline uint64_t image_entry_size(uint64_t image_size)
{
    return sizeof(ImageHeader) + (image_size / IMAGE_ALIGNMENT + 1) * IMAGE_ALIGNMENT;
}

/* What a data clause asks for. With none of the first four, absent data is no error. */
typedef enum ClauseFlag {
    CLAUSE_ALLOCATES = 1 << 0,
    CLAUSE_REQUIRES = 1 << 1,
    CLAUSE_TEMPORARY = 1 << 2,    /* a copy for one launch, which is in no present table */
    CLAUSE_POINTER_ONLY = 1 << 3, /* attach and detach */
    CLAUSE_COPIES_IN = 1 << 4,
    CLAUSE_COPIES_OUT = 1 << 5,
    CLAUSE_ALWAYS_IN = 1 << 6,
    CLAUSE_ALWAYS_OUT = 1 << 7,
    CLAUSE_ZEROES = 1 << 8,
    CLAUSE_TAKES_PART = 1 << 9, /* the variable may be present in parts: see parts.c */
    CLAUSE_DECLARED = 1 << 10,  /* an allocatable that has a device copy whenever it is allocated */
    CLAUSE_ON_POINTER = 1 << 11,   /* its descriptor is the variable's own, and can be attached */
    CLAUSE_HAS_ADDENDUM = 1 << 12, /* its descriptor has room for a derived type */
    CLAUSE_REACHED = 1 << 13,      /* code reaches the variable through its device address */
    CLAUSE_LASTS = 1 << 14,        /* the copy stays for the rest of the program */
} ClauseFlag;

/* The tables of clauses and launches are of 32-bit entries, with no alignment. The first counts the
 * rows. A clause's record follows its directive's, and is named by the words between their starts.
 *
 * A clause's row has its record, its name with a NUL, its flags and its rank. Unless it has
 * CLAUSE_ON_POINTER, numbers follow: the size of an element, and for each dimension the extent,
 * which is negative if not known, and the stride in bytes. Last comes a count of bounds, and two
 * numbers for each: the first index and the last, from 0. A number is itself, or one of these. */
enum {
    NUMBER_GIVEN = INT32_MIN, /* it is the call's next argument */
    NUMBER_PACKED,            /* a stride that leaves no gap */
};

/* A launch has a row for each word. All but the first of these have a second entry. */
typedef enum WordSource {
    WORD_IS_GIVEN,           /* it is the call's next argument */
    WORD_IS_CONSTANT,        /* the entry */
    WORD_IS_ADDRESS,         /* on the device, of the variable of the clause that the entry names */
    WORD_IS_ADDRESS_OR_NULL, /* the same, but NULL if the variable is not there */
    WORD_IS_HOST_VALUE,      /* of that variable, a number of at most a word */
} WordSource;

typedef enum KernelFlag {
    KERNEL_COMBINES = 1 << 0,
    KERNEL_USES_HEAP = 1 << 1,
} KernelFlag;

/* Of a function or variable of device code. */
typedef enum SymbolFlag {
    SYMBOL_IS_EXPORTED = 1 << 0,
    SYMBOL_IS_JOINT = 1 << 1, /* its name stands for all that any file exports by it */
    SYMBOL_USES_HEAP = 1 << 2,
    SYMBOL_WRITES_GLOBALS = 1 << 3, /* of those that it names */
    SYMBOL_CALLS_ADDRESS = 1 << 4,
} SymbolFlag;

/* The values of openacc.h. */
enum {
    QUEUE_DEFAULT = -1,
    QUEUE_NONE = -2,
    TYPE_OF_CURRENT_DEVICE = -1,
    TYPE_OF_DEFAULT_DEVICE = 1,
    TYPE_OF_HOST = 2,
    TYPE_OF_ACCELERATOR = 3,
    TYPE_OF_CORES = 6,
};

enum {
    CURRENT_DEVICE_NUMBER = -2147483647 - 1 /* a directive has no device number */
};
