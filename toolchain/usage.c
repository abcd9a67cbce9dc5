/* The report has these lines for a kernel, and the middle two for other functions as well:
 *
 *     ptxas info    : Compiling entry function 'k' for 'sm_90'
 *     ptxas info    : Function properties for k
 *         0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
 *     ptxas info    : Used 35 registers, used 1 barriers, 8 bytes cumulative stack size, ...
 */
#include "toolchain/usage.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "toolchain/json_fields.h"

#define ENTRY "Compiling entry function '"
#define PROPERTIES "Function properties for "

enum {
    MAX_REMARK = 1024
};

/* Leaves `*value` alone if the line lacks the label. */
static void read_before(const char *line, const char *label, uint32_t *value)
{
    const char *digits = strstr(line, label);
    if (!digits)
        return;
    while (digits > line && isdigit((unsigned char)digits[-1]))
        digits--;
    *value = (uint32_t)strtoul(digits, NULL, 10);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const KernelUsage *)a)->name, ((const KernelUsage *)b)->name);
}

static size_t count_entries(const char *report)
{
    size_t count = 0;
    for (const char *end = strchr(report, '\0');
         (report = memmem(report, (size_t)(end - report), ENTRY, strlen(ENTRY))); report++)
        count++;
    return count;
}

bool usage_read(char *report, BuiltImage *image)
{
    if (!(image->kernels = calloc(count_entries(report) + 1, sizeof *image->kernels)))
        return false;
    KernelUsage *kernel = NULL;
    bool is_own_frame = false;
    for (char *line, *name; (line = strsep(&report, "\n"));) {
        if ((name = strstr(line, ENTRY))) {
            name += strlen(ENTRY);
            kernel = &image->kernels[image->kernel_count++];
            if (!(kernel->name = strndup(name, strcspn(name, "'"))))
                return false;
        } else if ((name = strstr(line, PROPERTIES))) {
            is_own_frame = kernel && strcmp(name + strlen(PROPERTIES), kernel->name) == 0;
        } else if (is_own_frame) {
            read_before(line, " bytes stack frame", &kernel->stack);
            read_before(line, " bytes spill stores", &kernel->spill_stores);
            read_before(line, " bytes spill loads", &kernel->spill_loads);
            read_before(line, " registers", &kernel->registers);
            read_before(line, " bytes cumulative stack size", &kernel->stack);
            read_before(line, " bytes smem", &kernel->shared);
        }
    }
    qsort(image->kernels, image->kernel_count, sizeof *image->kernels, compare_names);
    return true;
}

static int compare_name(const void *name, const void *usage)
{
    return strcmp(name, ((const KernelUsage *)usage)->name);
}

static void report_image(const cJSON *manifest, Str target, const BuiltImage *image,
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

void usage_report(Str manifest_text, const TargetList *targets, const BuiltImage *images,
                  void (*report)(void *user, const Diagnostic *diagnostic), void *user)
{
    cJSON *manifest = cJSON_ParseWithLength(manifest_text.data, manifest_text.size);
    for (size_t i = 0; i < targets->count; i++)
        report_image(manifest, str_from(targets->names[i]), &images[i], report, user);
    cJSON_Delete(manifest);
}
