/* The report has these lines for a kernel, and the middle two for other functions as well:
 *
 *     ptxas info    : Compiling entry function 'k' for 'sm_90'
 *     ptxas info    : Function properties for k
 *         0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
 *     ptxas info    : Used 35 registers, used 1 barriers, 8 bytes cumulative stack size, ...
 */
#include "toolchain/usage.h"

#include <ctype.h>
#include <stdlib.h>

#define ENTRY "Compiling entry function '"
#define PROPERTIES "Function properties for "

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
