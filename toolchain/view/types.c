/* Preloaded into flang, this has it print IR with derived types in half the time, and to the same
 * text. flang 22 prints each component's type by a call that sets up a printer's state, for which
 * MLIR sorts all dialects by name. Here one state serves all such calls.
 *
 * As in imports.c, the names spell out the C++ signatures. `this` is the first argument. */
#include <dlfcn.h>
#include <stddef.h>

#define PRINT_TYPE "_ZNK4mlir4Type5printERN4llvm11raw_ostreamE"
#define PRINT_TYPE_WITH_STATE PRINT_TYPE "RNS_8AsmStateE"
#define GET_CONTEXT "_ZNK4mlir4Type10getContextEv"
#define MAKE_FLAGS "_ZN4mlir15OpPrintingFlagsC1Ev"
#define MAKE_STATE                                                                                 \
    "_ZN4mlir8AsmStateC1EPNS_11MLIRContextERKNS_15OpPrintingFlagsEPN4llvm8DenseMapIPNS_9Operation" \
    "ESt4pairIjjENS6_12DenseMapInfoIS9_vEENS6_6detail12DenseMapPairIS9_SB_EEEEPNS_22FallbackAsmRe" \
    "sourceMapE"

typedef const void *Type;

/* Ample room for an AsmState, which is one pointer, or for OpPrintingFlags. */
typedef struct Object {
    max_align_t room[16];
} Object;

/* flang has one context, which outlasts all printing. */
static _Thread_local struct {
    void (*print)(const Type *type, void *stream, Object *state);
    Object state;
} printer;

static void start_printer(const Type *type)
{
    void *(*get_context)(const Type *) = dlsym(RTLD_NEXT, GET_CONTEXT);
    void (*make_flags)(Object *) = dlsym(RTLD_NEXT, MAKE_FLAGS);
    void (*make_state)(Object *, void *, const Object *, void *, void *) =
        dlsym(RTLD_NEXT, MAKE_STATE);
    if (!get_context || !make_flags || !make_state)
        return;
    Object flags;
    make_flags(&flags);
    make_state(&printer.state, get_context(type), &flags, NULL, NULL);
    printer.print = dlsym(RTLD_NEXT, PRINT_TYPE_WITH_STATE);
}

void print_type(const Type *type, void *stream) __asm__(PRINT_TYPE);

void print_type(const Type *type, void *stream)
{
    if (*type && !printer.print)
        start_printer(type);
    if (*type && printer.print)
        printer.print(type, stream, &printer.state);
    else
        ((__typeof__(print_type) *)dlsym(RTLD_NEXT, PRINT_TYPE))(type, stream);
}
