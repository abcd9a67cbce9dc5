/* Runs other programs, never through a shell. A command's first word is its path. */
#pragma once

#include <stdio.h>
#include <sys/types.h>
#include <unistd.h>

#include "client/flang/support.h"

/* Call first. Opens any standard stream that is closed, so that no other file takes its number. */
void process_prepare(void);

_Noreturn void process_become(const Words *command);

/* Has this process, and any program that it becomes, terminated when its parent ends. */
void process_follow_parent(void);

/* The child reads `input` from its start, and does not outlive the caller. */
pid_t process_start(const Words *command, int input, int output, int messages);

/* Returns this process's end of a new pipe. The other is for a child, and then to close. */
FILE *open_pipe(const char *mode, int *other_end);

/* Returns the exit status. A death by signal is reported, and counts as status 1. */
int process_wait(pid_t child, const Words *command);

int process_run(const Words *command, int input, int output);

typedef struct Captured {
    int status;
    int output; /* a file in memory, to close */
    const char *messages;
} Captured;

/* Runs the command and shows nothing. The report of a death by signal is among the messages. */
Captured process_capture(const Words *command, int input);

/* Calls the function in a child, which it may turn into flang's driver. Returns the exit status. */
typedef int ChildWork(void *user);
int process_call(ChildWork *work, void *user);

/* Ends a child whose work is no longer wanted. */
void process_cancel(pid_t child);

/* Runs the command with a TMPDIR of its own, which is removed even if a signal ends the run. */
int process_run_in_scratch(const Words *command);
int process_call_in_scratch(ChildWork *work, void *user);
/* Whether `path` lies in the directory that `process_run_in_scratch` gave to this process. */
bool is_scratch_path(const char *path);
