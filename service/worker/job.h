/* The work of a worker, inside the sandbox. */
#pragma once

/* Reads one job from the socket, compiles it, sends the frames and exits. */
_Noreturn void job_run(void);
