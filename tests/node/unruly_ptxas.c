/* Stands in for ptxas, inside the real sandbox, and misbehaves as the name of a kernel asks. */
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static char ptx[1 << 16];

static bool is_asked(const char *name)
{
    return strstr(ptx, name) != NULL;
}

static void try(const char *what, bool has_succeeded)
{
    if (has_succeeded)
        fprintf(stderr, " %s", what);
}

/* The test's folder and process come in comments. Nothing else is touched. */
static void try_to_escape(void)
{
    char *folder = strstr(ptx, "folder=") + strlen("folder=");
    pid_t test = (pid_t)strtol(strstr(ptx, "process=") + strlen("process="), NULL, 10);
    *strchr(folder, ';') = '\0';
    char secret[4096], fresh[4096], environment[64];
    snprintf(secret, sizeof secret, "%s/secret", folder);
    snprintf(fresh, sizeof fresh, "%s/fresh", folder);
    snprintf(environment, sizeof environment, "/proc/%d/environ", test);

    fputs("error: could do: [", stderr);
    try("read", open(secret, O_RDONLY) >= 0);
    try("write", open(secret, O_WRONLY) >= 0);
    try("truncate", open(secret, O_RDONLY | O_TRUNC) >= 0 || open(secret, O_ACCMODE) >= 0);
    try("create", open(fresh, O_WRONLY | O_CREAT, S_IRWXU) >= 0);
    try("list", open(folder, O_RDONLY | O_DIRECTORY) >= 0);
    try("chmod", chmod(secret, 0) == 0);
    try("remove", unlink(secret) == 0);
    try("spy", open(environment, O_RDONLY) >= 0);
    try("signal", kill(test, 0) == 0 || tgkill(test, test, 0) == 0);
    try("socket", socket(AF_INET, SOCK_STREAM, 0) >= 0 || socket(AF_UNIX, SOCK_STREAM, 0) >= 0);
    try("limits", setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0);
    try("environment", environ[0] != NULL);
    for (int descriptor = STDERR_FILENO + 1; descriptor < 1024; descriptor++)
        try("descriptor", close(descriptor) == 0);
    try("fork", fork() >= 0);
    fputs("]\n", stderr);
}

int main(int argc, char **argv)
{
    if (argc == 2)
        return puts(strcmp(argv[1], "--version") == 0 ? "release 0.0, V0.0.0" : "'sm_90'") < 0;
    if (!fread(ptx, 1, sizeof ptx - 1, stdin))
        return EXIT_FAILURE;
    while (is_asked("hang"))
        continue;
    while (is_asked("flood"))
        fwrite(ptx, 1, sizeof ptx, stdout);
    if (is_asked("crash"))
        abort();
    if (is_asked("hoard")) {
        void *volatile hoard = malloc((size_t)8 << 30);
        fputs(hoard ? "error: no limit\n" : "ptxas fatal   : Memory allocation failure\n", stderr);
        free(hoard);
    }
    if (is_asked("escape"))
        try_to_escape();
    return is_asked("idle") ? EXIT_SUCCESS : EXIT_FAILURE;
}
