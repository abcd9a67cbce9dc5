#include "toolchain/remarks.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_REMARK = 1024
};

static const char *text_field(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return text ? text : "";
}

static uint32_t number_field(const cJSON *object, const char *name)
{
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, name);
    return value ? (uint32_t)value->valueint : 0;
}

static int compare_name(const void *name, const void *usage)
{
    return strcmp(name, ((const KernelUsage *)usage)->name);
}

void remarks_report(const cJSON *manifest, Str target, const BuiltImage *image,
                    void (*report)(void *user, const Diagnostic *diagnostic), void *user)
{
    const cJSON *kernels = cJSON_GetObjectItemCaseSensitive(manifest, "kernels");
    if (!kernels || !image->kernel_count)
        return;
    for (const cJSON *kernel = kernels->child; kernel; kernel = kernel->next) {
        const KernelUsage *usage = bsearch(text_field(kernel, "name"), image->kernels,
                                           image->kernel_count, sizeof *usage, compare_name);
        if (!usage)
            continue;
        char message[MAX_REMARK];
        snprintf(message, sizeof message,
                 "kernel %.512s on %.*s: %u registers, %u bytes of shared memory, %u bytes of "
                 "stack, %u bytes of spill stores, %u bytes of spill loads",
                 usage->name, STR_ARGS(target), usage->registers, usage->shared, usage->stack,
                 usage->spill_stores, usage->spill_loads);
        report(user, &(Diagnostic){.severity = SEVERITY_REMARK,
                                   .file = str_from(text_field(kernel, "file")),
                                   .line = number_field(kernel, "line"),
                                   .column = number_field(kernel, "column"),
                                   .message = str_from(message),
                                   .source_line = STR("")});
    }
}
