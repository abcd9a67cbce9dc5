#include "toolchain/remarks.h"

#include <stdio.h>
#include <stdlib.h>

#include "toolchain/json_fields.h"

enum {
    MAX_REMARK = 1024
};

static int compare_name(const void *name, const void *usage)
{
    return strcmp(name, ((const KernelUsage *)usage)->name);
}

void remarks_report(const cJSON *manifest, Str target, const BuiltImage *image,
                    void (*report)(void *user, const Diagnostic *diagnostic), void *user)
{
    const cJSON *kernels = json_field(manifest, "kernels");
    if (!kernels || !image->kernel_count)
        return;
    for (const cJSON *kernel = kernels->child; kernel; kernel = kernel->next) {
        const KernelUsage *usage = bsearch(json_text_field(kernel, "name"), image->kernels,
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
                                   .file = str_from(json_text_field(kernel, "file")),
                                   .line = json_number_field(kernel, "line"),
                                   .column = json_number_field(kernel, "column"),
                                   .message = str_from(message),
                                   .source_line = STR("")});
    }
}
