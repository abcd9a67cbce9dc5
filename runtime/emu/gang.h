/* Runs kernels. Gangs run one after another, and a gang's threads take turns at barriers and
 * shuffles. If it interleaves, several gangs run at once, and all their threads take turns at each
 * access to memory too. The orders are random, and the same in every run with one seed. */
#pragma once

#include "runtime/emu/module.h"
#include "runtime/emu/protocol.h"

void gang_configure(unsigned long long seed, bool interleaves);
void gang_run_all(LinkedKernel *kernel, EmuLaunch *request);

bool gang_is_running(void);
/* Fails if the address is just past the end of the running thread's stack. */
void gang_check_overflow(const void *address);
/* Ends the emulator, saying which kernel and thread did this. */
__attribute__((format(printf, 1, 2))) _Noreturn void gang_fail(const char *format, ...);
