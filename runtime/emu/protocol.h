/* How a program talks to its emulator: a request on a socket, then the reply, each followed by
 * `size` bytes. A reply that is not ok brings its message. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/device/device.h"

/* The emulator starts with these open. */
enum {
    EMU_SOCKET = 3,
    EMU_MEMORY = 4,  /* a sparse file: the device's memory */
    EMU_PROGRAM = 5, /* its own executable */
};

/* Where the emulator maps that file. Linux puts nothing of a program's near these addresses. */
#define EMU_MEMORY_START ((uint64_t)1 << 45)
#define EMU_MEMORY_SPAN ((uint64_t)1 << 44)

#define EMU_MAX_MESSAGE 1024 /* with a NUL, which is not sent */

/* Fills memory that has no value yet: a NaN, a huge integer and a wild pointer. */
#define EMU_POISON 0x7ff7deadU

typedef enum EmuCommand {
    EMU_MAP,    /* `length` bytes at `target` */
    EMU_UNMAP,  /* the same */
    EMU_READ,   /* the same, into the reply */
    EMU_WRITE,  /* the bytes to `target` */
    EMU_ADD,    /* the bytes are an object file for the next EMU_LOAD */
    EMU_LOAD,   /* gives a module */
    EMU_SYMBOL, /* the bytes are a name and a NUL; gives its address in the module `target` */
    EMU_KERNEL, /* the same, then a signature and a NUL; gives a kernel */
    EMU_LAUNCH, /* the kernel `target`; the bytes are an EmuLaunch */
} EmuCommand;

typedef struct EmuRequest {
    uint64_t command, target, length, size;
} EmuRequest;

typedef struct EmuReply {
    uint64_t is_ok, value, size;
    uint64_t is_fatal; /* the emulator has stopped */
} EmuReply;

typedef struct EmuLaunch {
    LaunchGrid grid;
    uint64_t stack_size, heap_size;
    uint64_t arguments[];
} EmuLaunch;

/* All of the bytes, or false. */
bool acckiln_emu_send(int socket, const void *head, size_t head_size, const void *bytes,
                      size_t size);
bool acckiln_emu_receive(int socket, void *bytes, size_t size);

/* Fills whole words of 4 bytes. */
void acckiln_emu_poison(void *memory, size_t size);
