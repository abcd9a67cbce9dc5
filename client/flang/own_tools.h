/* The releases of the tools that would build device code on this machine. */
#pragma once

#include <pthread.h>

#include "toolchain/build.h"

/* Starts as zeros, which is right for a request that names no GPU. */
typedef struct OwnPtxas {
    bool is_wanted;
    char release[TOOLCHAIN_MAX_VERSION]; /* empty if this machine cannot build for GPUs */
    bool has_thread;
    pthread_t thread;
} OwnPtxas;

/* ptxas takes 2 ms to tell its release, so it is asked while the service is. */
void own_ptxas_ask(OwnPtxas *ptxas);
void own_ptxas_await(OwnPtxas *ptxas);

/* flang takes 25 ms to load, but it has signed the IR. */
const char *own_flang_release(Str ir);
