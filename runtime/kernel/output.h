/* How the output statements of device code reach the host. A kernel formats nothing: it logs each
 * statement's values in memory that the host shares, and flang's runtime writes them there. So the
 * text is the host's, and the log can still be read after the kernel has failed. */
#pragma once

#include <stdint.h>

/* The kernel module's pointer to the log. Output is dropped while it is null. */
#define OUTPUT_LOG_NAME "acckiln_output_log"

enum {
    OUTPUT_LOG_BYTES = 16 << 20,
    OUTPUT_ALIGNMENT = 16,
};

typedef enum OutputKind {
    OUTPUT_UNWRITTEN,
    OUTPUT_LIST,      /* starts a statement */
    OUTPUT_FORMATTED, /* the same, and its data is the format */
    OUTPUT_ADVANCE,   /* the value of ADVANCE= */
    OUTPUT_ITEM,
} OutputKind;

/* Its data follows it. Threads add records in any order, so those of a statement are linked, by
 * their offsets in the log. */
typedef struct OutputRecord {
    _Alignas(OUTPUT_ALIGNMENT) uint32_t size; /* with the data and padding */
    uint32_t next;                            /* 0 for none */
    uint32_t element_size, count;
    uint8_t kind;
    int8_t type; /* a CFI_type_t */

    /* Of a statement's first record. */
    uint8_t is_complete;
    int32_t unit;
    uint32_t last; /* 0 once a record has not fitted */
} OutputRecord;

/* The records follow it. All is zero at first. */
typedef struct OutputLog {
    _Alignas(OUTPUT_ALIGNMENT) uint64_t used; /* by records, and wanted by those that did not fit */
    uint64_t lost;                            /* statements */
} OutputLog;

static inline OutputRecord *output_record(const OutputLog *log, uint64_t offset)
{
    return (OutputRecord *)((char *)log + offset);
}
