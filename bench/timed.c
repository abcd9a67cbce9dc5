/* Stands in for the compiler $TIMED_PROGRAM. For each run on a Fortran file it adds a line to
 * $TIMED_LOG: the microseconds that it took, and those of processor time. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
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

int main(int argc, char **argv)
{
    int sources = 0, status;
    for (int i = 1; i < argc; i++)
        sources += fnmatch("*.f?([0-9][0-9]|or|pp)", argv[i], FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    long start = microseconds();
    argv[0] = getenv("TIMED_PROGRAM");
    if (!argv[0])
        return EXIT_FAILURE;
    if (!sources || fork() == 0) {
        execvp(argv[0], argv);
        return EXIT_FAILURE;
    }
    struct rusage used;
    if (wait3(&status, 0, &used) < 0)
        return EXIT_FAILURE;
    const char *path = getenv("TIMED_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log)
        return EXIT_FAILURE;
    fprintf(log, "%ld %ld\n", microseconds() - start,
            (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec +
                used.ru_stime.tv_usec);
    return fclose(log) != 0 || status != 0;
}
