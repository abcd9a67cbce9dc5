/* PRINT and WRITE. What flang calls a cookie is the statement's first record, or NULL. */
#include "runtime/kernel/output.h"

#include "runtime/kernel/fortran/fortran.h"

/* They are mostly on paths of error, which should cost the rest of a kernel no registers. */
#define RARE __attribute__((noinline, cold))

/* The compiler defines it in each module that prints. */
extern OutputLog *acckiln_output_log;

static OutputRecord *add_record(OutputKind kind, const Descriptor *data)
{
    OutputLog *log = acckiln_output_log;
    if (!log)
        return NULL;
    uint64_t padded = (byte_count(data) + OUTPUT_ALIGNMENT - 1) & -(uint64_t)OUTPUT_ALIGNMENT;
    uint64_t size = sizeof(OutputRecord) + padded;
    uint64_t offset = sizeof *log + __atomic_fetch_add(&log->used, size, __ATOMIC_RELAXED);
    if (offset + size > OUTPUT_LOG_BYTES) {
        __atomic_fetch_add(&log->lost, 1, __ATOMIC_RELAXED);
        return NULL;
    }
    OutputRecord *record = output_record(log, offset);
    record->size = (uint32_t)size;
    record->kind = (uint8_t)kind;
    record->type = data->type;
    record->element_size = (uint32_t)data->element_size;
    record->count = (uint32_t)element_count(data);
    record->last = (uint32_t)offset;
    for (uint32_t i = 0; i < record->count; i++)
        __builtin_memcpy((char *)(record + 1) + i * data->element_size, element_at(data, i),
                         data->element_size);
    return record;
}

RARE static OutputRecord *begin_statement(OutputKind kind, const Descriptor *format, int32_t unit)
{
    OutputRecord *statement = add_record(kind, format);
    if (statement)
        statement->unit = unit;
    return statement;
}

RARE static bool add_to_statement(OutputRecord *statement, OutputKind kind, const Descriptor *data)
{
    if (!statement || !statement->last)
        return true;
    const OutputRecord *record = add_record(kind, data);
    if (record)
        output_record(acckiln_output_log, statement->last)->next = record->last;
    statement->last = record ? record->last : 0;
    return true;
}

#define SCALAR(code, address, size)                                                                \
    &(Descriptor)                                                                                  \
    {                                                                                              \
        .base = (char *)(address), .element_size = (size), .type = (code)                          \
    }

OutputRecord *ENTRY(ioBeginExternalListOutput)(int32_t unit, POSITION)
{
    return begin_statement(OUTPUT_LIST, SCALAR(TYPE_CHARACTER_1, "", 0), unit);
}

OutputRecord *ENTRY(ioBeginExternalFormattedOutput)(const char *format, size_t size,
                                                    const Descriptor *array, int32_t unit, POSITION)
{
    return begin_statement(OUTPUT_FORMATTED, array ? array : SCALAR(TYPE_CHARACTER_1, format, size),
                           unit);
}

/* The host has the output as soon as it can. */
OutputRecord *ENTRY(ioBeginFlush)(UNUSED int32_t unit, POSITION)
{
    return NULL;
}

bool ENTRY(ioSetAdvance)(OutputRecord *statement, const char *text, size_t size)
{
    return add_to_statement(statement, OUTPUT_ADVANCE, SCALAR(TYPE_CHARACTER_1, text, size));
}

bool ENTRY(ioOutputDescriptor)(OutputRecord *statement, const Descriptor *data)
{
    return add_to_statement(statement, OUTPUT_ITEM, data);
}

bool ENTRY(ioOutputAscii)(OutputRecord *statement, const char *text, size_t size)
{
    return add_to_statement(statement, OUTPUT_ITEM, SCALAR(TYPE_CHARACTER_1, text, size));
}

/* `code` is the CFI_type_t. */
#define OUTPUT_NUMBER(name, Type, code)                                                            \
    bool ENTRY(ioOutput##name)(OutputRecord * statement, Type value)                               \
    {                                                                                              \
        return add_to_statement(statement, OUTPUT_ITEM, SCALAR(code, &value, sizeof value));       \
    }
#define OUTPUT_COMPLEX(name, Type, code)                                                           \
    bool ENTRY(ioOutput##name)(OutputRecord * statement, Type real, Type imaginary)                \
    {                                                                                              \
        Type parts[] = {real, imaginary};                                                          \
        return add_to_statement(statement, OUTPUT_ITEM, SCALAR(code, parts, sizeof parts));        \
    }

OUTPUT_NUMBER(Integer8, int8_t, 7)
OUTPUT_NUMBER(Integer16, int16_t, 8)
OUTPUT_NUMBER(Integer32, int32_t, 9)
OUTPUT_NUMBER(Integer64, int64_t, 10)
OUTPUT_NUMBER(Integer128, __int128, 11)
OUTPUT_NUMBER(Real32, float, 27)
OUTPUT_NUMBER(Real64, double, 28)
OUTPUT_COMPLEX(Complex32, float, 34)
OUTPUT_COMPLEX(Complex64, double, 35)
OUTPUT_NUMBER(Logical, bool, 39)

int32_t ENTRY(ioEndIoStatement)(OutputRecord *statement)
{
    if (statement)
        statement->is_complete = statement->last != 0;
#ifdef __NVPTX__
    /* A STOP may come next. */
    __nvvm_membar_sys();
#endif
    return 0;
}
