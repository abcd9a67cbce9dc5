/* flang cannot run LLVM's own instrumenting passes. But LLVM prints each instruction on a line that
 * starts with two spaces, and nothing else so, and a call with no result renumbers nothing. */
#include "toolchain/instrument.h"

#define CALL "  call void @acckiln.access()\n"

/* Inlined even at -O0, so that an access costs only a test when threads are not interleaved. */
#define DEFINITION                                                                                 \
    "\n@acckiln_emu_interleaves = external constant i8\n"                                          \
    "declare void @acckiln_emu_access() cold nounwind\n"                                           \
    "define private void @acckiln.access() alwaysinline {\n"                                       \
    "  %flag = load i8, ptr @acckiln_emu_interleaves\n"                                            \
    "  %is_clear = icmp eq i8 %flag, 0\n"                                                          \
    "  br i1 %is_clear, label %done, label %change, !prof !{!\"branch_weights\", i32 999, i32 "    \
    "1}\n"                                                                                         \
    "change:\n"                                                                                    \
    "  call void @acckiln_emu_access()\n"                                                          \
    "  br label %done\n"                                                                           \
    "done:\n"                                                                                      \
    "  ret void\n"                                                                                 \
    "}\n"

static bool is_access(Str line)
{
    static const char *const starts[] = {
        "load ",
        "store ",
        "atomicrmw ",
        "cmpxchg ",
        "call void @llvm.mem",
        "tail call void @llvm.mem",
    };
    /* A thread's place is its own, and every kernel reads it. */
    if (!str_starts_with(line, STR("  ")) || str_contains(line, STR("@acckiln_emu_place,")))
        return false;
    const char *end = line.data + line.size;
    const char *equals =
        str_starts_with(line, STR("  %")) ? memchr(line.data, '=', line.size) : NULL;
    Str instruction = str_trim(equals ? str_between(equals + 1, end) : line);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts_with(instruction, str_from(starts[i])))
            return true;
    return false;
}

Blob *instrument_accesses(Str llvm_ir)
{
    Blob *result = blob_new(llvm_ir.size + llvm_ir.size / 4);
    bool has_room = result != NULL;
    for (const char *next = llvm_ir.data, *end = next + llvm_ir.size; has_room && next < end;) {
        const char *newline = memchr(next, '\n', (size_t)(end - next));
        Str line = str_between(next, newline ? newline + 1 : end);
        has_room =
            (!is_access(line) || blob_append(result, STR(CALL))) && blob_append(result, line);
        next += line.size;
    }
    if (has_room && blob_append(result, STR(DEFINITION)))
        return result;
    blob_release(result);
    return NULL;
}
