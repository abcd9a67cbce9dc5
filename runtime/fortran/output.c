/* Has flang's runtime carry out the output statements that device code has logged. Only programs
 * whose device code prints link this file. */
#include "runtime/offload/output.h"

#include "runtime/offload/calls.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *_FortranAioBeginExternalListOutput(int unit, const char *file, int line);
void *_FortranAioBeginExternalFormattedOutput(const char *format, size_t size, const void *array,
                                              int unit, const char *file, int line);
bool _FortranAioSetAdvance(void *cookie, const char *text, size_t size);
bool _FortranAioOutputDescriptor(void *cookie, const void *descriptor);
int _FortranAioEndIoStatement(void *cookie);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void write_item(void *cookie, const OutputRecord *item)
{
    CFI_CDESC_T(1) data = {0};
    CFI_cdesc_t *array = (CFI_cdesc_t *)&data;
    array->base_addr = (void *)(item + 1);
    array->elem_len = item->element_size;
    array->version = CFI_VERSION;
    array->rank = 1;
    array->type = item->type;
    array->dim[0] = (CFI_dim_t){1, item->count, item->element_size};
    _FortranAioOutputDescriptor(cookie, array);
}

static void write_statement(const OutputLog *log, const OutputRecord *record)
{
    static const char place[] = "device code";
    void *cookie =
        record->kind == OUTPUT_LIST
            ? _FortranAioBeginExternalListOutput(record->unit, place, 0)
            : _FortranAioBeginExternalFormattedOutput((const char *)(record + 1),
                                                      (size_t)record->count * record->element_size,
                                                      NULL, record->unit, place, 0);
    while (record->next) {
        record = output_record(log, record->next);
        if (record->kind == OUTPUT_ADVANCE)
            _FortranAioSetAdvance(cookie, (const char *)(record + 1), record->element_size);
        else
            write_item(cookie, record);
    }
    _FortranAioEndIoStatement(cookie);
}

void acckiln_add_output(void)
{
    acckiln_write_statement = write_statement;
}
