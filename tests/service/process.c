#include "tests/service/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define LOG_FILE "server.log"

enum {
    MAX_WORDS = 32,
    POLL_MICROSECONDS = 5000,
    MAX_POLLS = 6000,
};

void pause_or_fail(const char *file, int line, const char *condition, int polls)
{
    if (polls == MAX_POLLS)
        test_fail(file, line, "waited in vain for %s", condition);
    usleep(POLL_MICROSECONDS);
}

static size_t append_words(const char **list, size_t count, const char *const *words)
{
    for (; words && *words; words++) {
        CHECK(count + 1 < MAX_WORDS);
        list[count++] = *words;
    }
    return count;
}

pid_t launch_program(Launch launch)
{
    const char *arguments[MAX_WORDS] = {launch.program ? launch.program : SERVER_PROGRAM};
    const char *environment[MAX_WORDS] = {NULL};
    append_words(arguments, 1, launch.arguments);
    append_words(environment, 0, launch.environment);

    remove(LOG_FILE);
    int log = open(LOG_FILE, O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    pid_t process = fork();
    CHECK(log >= 0 && process >= 0);
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        if (launch.prepare)
            launch.prepare();
        execve(arguments[0], (char **)arguments, (char **)environment);
        _exit(EXIT_FAILURE);
    }
    close(log);
    return process;
}

const char *server_log(void)
{
    return read_file(LOG_FILE).data;
}

static int await_exit(pid_t process)
{
    int status = 0;
    WAIT_UNTIL(waitpid(process, &status, WNOHANG) == process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Exit launch_and_wait(Launch launch)
{
    int status = await_exit(launch_program(launch));
    return (Exit){status, server_log()};
}

Server launch_server(Launch launch)
{
    pid_t process = launch_program(launch);
    WAIT_UNTIL(strstr(server_log(), "listening on") || process_state(process) == 'Z');
    CHECK_CONTAINS(server_log(), "acckiln listening on http");
    const char *line = strstr(server_log(), "listening on ") + strlen("listening on ");
    char *url = text_of("%.*s", (int)strcspn(line, "\n"), line);
    return (Server){process, url, (int)strtol(strrchr(url, ':') + 1, NULL, 10)};
}

static Server start_program(const char *program, const char *const *flags)
{
    const char *words[MAX_WORDS] = {NULL};
    size_t count =
        append_words(words, 0, WORDS("serve", "--listen=127.0.0.1:0", "--cache=cache.db"));
    append_words(words, append_words(words, count, WORDS("--workers=1")), flags);
    return launch_server((Launch){.program = program, .arguments = words});
}

Server server_start(const char *const *flags)
{
    return start_program(NULL, flags);
}

void copy_program(const char *from, const char *to)
{
    mkdir("bin", S_IRWXU);
    remove(to);
    write_file(to, read_file(from));
    CHECK_EQUAL(chmod(to, S_IRWXU), 0);
}

Server server_start_with_worker(const char *worker, const char *const *flags)
{
    copy_program(SERVER_PROGRAM, "bin/acckiln");
    copy_program(worker, "bin/acckiln-worker");
    return start_program("bin/acckiln", flags);
}

void server_await_exit(Server server)
{
    if (await_exit(server.process) != 0)
        test_fail(__FILE__, __LINE__, "the server did not stop cleanly:\n%s", server_log());
}

void server_stop(Server server)
{
    kill(server.process, SIGTERM);
    server_await_exit(server);
}

void server_reload(Server server)
{
    size_t seen = file_size(LOG_FILE);
    kill(server.process, SIGHUP);
    WAIT_UNTIL(strstr(server_log() + seen, "acckiln: reloaded"));
}

void server_kill(Server server)
{
    kill(server.process, SIGKILL);
    await_exit(server.process);
}

/* A field of /proc/PID/status as its first character, and as a number. */
static char read_status(pid_t process, const char *field, long *number)
{
    char path[64], text[4096] = "";
    snprintf(path, sizeof path, "/proc/%d/status", process);
    int file = open(path, O_RDONLY);
    const char *found = read(file, text, sizeof text - 1) > 0 ? strstr(text, field) : NULL;
    close(file);
    *number = found ? strtol(found + strlen(field), NULL, 10) : 0;
    return (char)(found ? found[strlen(field)] : 'Z');
}

char process_state(pid_t process)
{
    long unused;
    return read_status(process, "\nState:\t", &unused);
}

long status_number(pid_t process, const char *field)
{
    long number;
    read_status(process, field, &number);
    return number;
}

static pid_t find_child(pid_t parent)
{
    DIR *processes = opendir("/proc");
    CHECK(processes);
    pid_t found = 0;
    for (struct dirent *entry; !found && (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process && status_number(process, "\nPPid:\t") == parent &&
            process_state(process) == 'S')
            found = process;
    }
    closedir(processes);
    return found;
}

pid_t server_zygote(Server server)
{
    pid_t zygote;
    WAIT_UNTIL((zygote = find_child(server.process)));
    return zygote;
}

/* In a container the zygote has filters too, so the worker's must be one more. */
pid_t server_worker(Server server)
{
    pid_t zygote = server_zygote(server), worker;
    long inherited = status_number(zygote, "\nSeccomp_filters:\t");
    WAIT_UNTIL((worker = find_child(zygote)) &&
               status_number(worker, "\nSeccomp_filters:\t") == inherited + 1);
    return worker;
}

pid_t server_freeze_worker(Server server)
{
    pid_t worker = server_worker(server);
    CHECK_EQUAL(kill(worker, SIGSTOP), 0);
    WAIT_UNTIL(process_state(worker) == 'T');
    return worker;
}
