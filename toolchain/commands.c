#include "toolchain/commands.h"

#include <assert.h>

#define ADD(command, ...) add(command, (const char *const[]){__VA_ARGS__, NULL})
#define POSITION_INDEPENDENT "-mrelocation-model", "pic", "-pic-level", "2"

static void add(Command *command, const char *const *words)
{
    size_t count = 0;
    while (command->words[count])
        count++;
    for (; *words; words++) {
        assert(count + 1 < COMMAND_MAX_WORDS);
        command->words[count++] = *words;
    }
}

Command command_lower(void)
{
    return (Command){PART_MLIR_OPT,
                     {"--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false",
                      "--convert-complex-to-standard", "--arith-expand",
                      "--expand-strided-metadata", "--lower-affine", "--convert-scf-to-cf",
                      "--convert-to-llvm", "--reconcile-unrealized-casts"}};
}

Command command_translate(void)
{
    return (Command){PART_MLIR_TRANSLATE, {"--mlir-disable-threading", "--mlir-to-llvmir"}};
}

static void add_gpu_flags(Command *command, const Target *target)
{
    ADD(command, "-triple", "nvptx64-nvidia-cuda", "-target-cpu", target->architecture, "-O3",
        "-S");
    /* LLVM writes the oldest PTX that knows the GPU, and more than 4 KiB of parameters need
     * version 8.1. sm_88 is younger than that. */
    if (target->capability < 100 && target->capability != 88)
        ADD(command, "-target-feature", "+ptx81");
    /* Left unset, these make libdevice approximate square roots and quotients; nvcc sets them. */
    ADD(command, "-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1", "-mllvm",
        "-nvvm-reflect-add=__CUDA_PREC_DIV=1");
    /* Strength reduction gives each array a pointer in each loop of a nest, which may double a
     * kernel's registers. */
    ADD(command, "-mllvm", "-disable-lsr");
    /* Our library calls libdevice, so it goes first. */
    ADD(command, "-mlink-builtin-bitcode", part_names[PART_GPU_LIBRARY], "-mlink-builtin-bitcode",
        part_names[PART_LIBDEVICE]);
}

Command command_compile(const Target *target, bool is_fortran)
{
    Command command = {PART_FLANG, {"-fc1", "-mmlir", "--mlir-disable-threading"}};
    ADD(&command, "-mllvm", "-ignore-missing-type-desc");
    /* flang would mark every reference parameter noalias, and LLVM would then keep a value across a
     * barrier, past another thread's store. The module marks those for which that is safe. */
    ADD(&command, "-mmlir", "-force-no-alias=false");
    if (target->kind == TARGET_EMU)
        ADD(&command, "-O2", POSITION_INDEPENDENT, "-emit-llvm", "-mlink-builtin-bitcode",
            part_names[PART_EMU_LIBRARY]);
    else
        add_gpu_flags(&command, target);
    ADD(&command, "-o", "-", "-x", is_fortran ? "mlir" : "ir", "-");
    return command;
}

/* Only -O0 leaves the IR as it is. The two options bring back good machine code. */
Command command_emit_object(void)
{
    return (Command){PART_FLANG,
                     {"-fc1", "-O0", "-mllvm", "-optimize-regalloc", "-mllvm", "-fast-isel=false",
                      POSITION_INDEPENDENT, "-emit-obj", "-o", "-", "-x", "ir", "-"}};
}

Command command_assemble(const Target *target, bool is_relocatable)
{
    Command command = {PART_PTXAS, {"--verbose", "--gpu-name", target->architecture}};
    if (is_relocatable)
        ADD(&command, "--compile-only");
    ADD(&command, "--output-file", "/proc/self/fd/1", "/proc/self/fd/0");
    return command;
}

void commands_hash(const Target *target, Hasher *hasher)
{
    const Command commands[] = {command_lower(),
                                command_translate(),
                                command_compile(target, false),
                                command_compile(target, true),
                                command_emit_object(),
                                command_assemble(target, false),
                                command_assemble(target, true)};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        for (const char *const *word = commands[i].words; *word; word++)
            hasher_add(hasher, (Str){*word, strlen(*word) + 1});
        hasher_add(hasher, STR("\n"));
    }
}
