#include "service/http/process_metrics.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static void write_metric(FILE *out, const char *name, const char *help, double value)
{
    fprintf(out, "# HELP process_%s %s\n# TYPE process_%s %s\nprocess_%s %.15g\n", name, help, name,
            strstr(name, "_total") ? "counter" : "gauge", name, value);
}

/* The number after a name such as "VmRSS:", or 0. */
static double status_field(const char *name)
{
    FILE *file = fopen("/proc/self/status", "re");
    double value = 0;
    for (char line[256]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, name, strlen(name)) == 0)
            value = strtod(line + strlen(name), NULL);
    if (file)
        fclose(file);
    return value;
}

static double count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return 0;
    double count = -1; /* the folder's own */
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

void process_write_metrics(time_t start, FILE *out)
{
    struct timespec used = {0};
    struct rlimit descriptors = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    getrlimit(RLIMIT_NOFILE, &descriptors);
    write_metric(out, "cpu_seconds_total", "Processor time, without the workers and tools",
                 (double)used.tv_sec + (double)used.tv_nsec / 1e9);
    write_metric(out, "resident_memory_bytes", "Memory in use", 1024 * status_field("VmRSS:"));
    write_metric(out, "virtual_memory_bytes", "Address space", 1024 * status_field("VmSize:"));
    write_metric(out, "threads", "Threads", status_field("Threads:"));
    write_metric(out, "open_fds", "Open descriptors", count_descriptors());
    write_metric(out, "max_fds", "The limit on them", (double)descriptors.rlim_cur);
    write_metric(out, "start_time_seconds", "Since 1970", (double)start);
}
