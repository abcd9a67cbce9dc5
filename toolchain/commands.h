/* Every command that shapes a result. Each reads standard input and writes standard output. */
#pragma once

#include "toolchain/locate.h"
#include "toolchain/target.h"

enum {
    COMMAND_MAX_WORDS = 40,
    OLDEST_CAPABILITY = 75, /* that our device library is built for */
};

/* A word that is one of `part_names` stands for that file, which the tool may then read. The words
 * may point into the Target. */
typedef struct Command {
    ToolPart program;
    const char *words[COMMAND_MAX_WORDS];
} Command;

/* memref IR to MLIR's LLVM dialect, and that to LLVM IR. */
Command command_lower(void);
Command command_translate(void);

/* FIR or LLVM IR to PTX, or for the emulated device to optimized LLVM IR. */
Command command_compile(const Target *target, bool is_fortran);

/* That LLVM IR to an image for the emulated device. */
Command command_emit_object(void);

/* PTX to a cubin. */
Command command_assemble(const Target *target, bool is_relocatable);

/* Adds every command that the target may need. */
void commands_hash(const Target *target, Hasher *hasher);
