#include "toolchain/source_job.h"

#include <stdio.h>

void bundle_add_named(Blob **bundle, const char *kind, Str name, Str value)
{
    char head[SOURCE_MAX_WORD + 64];
    int size = snprintf(head, sizeof head, BUNDLE_HEAD, value.size, kind, STR_ARGS(name));
    if (*bundle && size < (int)sizeof head && blob_append(*bundle, (Str){head, (size_t)size}) &&
        (!value.size || blob_append(*bundle, value)) && blob_append(*bundle, STR("\n")))
        return;
    blob_release(*bundle);
    *bundle = NULL;
}

void bundle_copy(Blob **bundle, Str from, const char *kind)
{
    FOR_EACH_RECORD (record, from, kind)
        bundle_add_named(bundle, kind, record.name, record.value);
}

bool report_is_worth_keeping(Str order, Str report)
{
    return !bundle_find(report, RECORD_FAILED).data &&
           (!str_is(bundle_find(order, RECORD_STAGE), STAGE_FRONT) ||
            bundle_find(report, RECORD_FILE STAGE_IR_FILE).data);
}
