/* Stands in for the compiler $TIMED_PROGRAM. For each run on a Fortran file it adds a line to
 * $TIMED_LOG: "step", the microseconds that it took, and those of processor time.
 *
 * `timed --whole COMMAND...` runs a build, and adds such a line for it, marked "whole". Then it
 * waits for the processes that the steps left behind, and adds one marked "left" for each. */
#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Returns whether there was such a child. */
static bool await(pid_t child, const char *kind, long start, int *status)
{
    struct rusage used;
    if (wait4(child, status, 0, &used) < 0)
        return false;
    const char *path = getenv("TIMED_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log)
        exit(EXIT_FAILURE);
    fprintf(log, "%s %ld %ld\n", kind, microseconds() - start,
            (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec +
                used.ru_stime.tv_usec);
    return fclose(log) == 0;
}

int main(int argc, char **argv)
{
    int sources = 0, status = 0;
    for (int i = 1; i < argc; i++)
        sources += fnmatch("*.f?([0-9][0-9]|or|pp)", argv[i], FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    bool is_whole = argc > 2 && strcmp(argv[1], "--whole") == 0;
    if (is_whole) {
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        argv += 2;
    } else if (!(argv[0] = getenv("TIMED_PROGRAM"))) {
        return EXIT_FAILURE;
    }
    long start = microseconds();
    pid_t child = sources || is_whole ? fork() : 0;
    if (child == 0) {
        execvp(argv[0], argv);
        return EXIT_FAILURE;
    }
    bool has_run = await(child, is_whole ? "whole" : "step", start, &status) && status == 0;
    while (await(-1, "left", start, &status))
        continue;
    return has_run ? EXIT_SUCCESS : EXIT_FAILURE;
}
