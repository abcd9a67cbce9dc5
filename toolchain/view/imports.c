/* Preloaded into flang, this makes debug information the same from run to run. flang 22 gathers
 * what a procedure's USE statements import in a set that is ordered by address, and hands that to
 * MLIR's library. On the way they are put in the order in which they were made: the source's.
 *
 * The names spell out the C++ signatures, so a release that changes those does not come here. An
 * attribute is passed as one pointer, and an ArrayRef as a pointer and a count. */
#include <dlfcn.h>
#include <search.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define GET_IMPORT                                                                                 \
    "_ZN4mlir4LLVM20DIImportedEntityAttr3getEPNS_11MLIRContextEjNS0_11DIScopeAttrENS0_10DINodeAtt" \
    "rENS0_10DIFileAttrEjNS_10StringAttrEN4llvm8ArrayRefIS5_EE"
#define GET_SUBPROGRAM                                                                             \
    "_ZN4mlir4LLVM16DISubprogramAttr3getEPNS_11MLIRContextENS_12DistinctAttrEbS4_NS0_17DICompileU" \
    "nitAttrENS0_11DIScopeAttrENS_10StringAttrES7_NS0_10DIFileAttrEjjNS0_17DISubprogramFlagsENS0_" \
    "20DISubroutineTypeAttrEN4llvm8ArrayRefINS0_10DINodeAttrEEESE_"

typedef const void *Attribute;

typedef struct Attributes {
    const Attribute *items;
    size_t count;
} Attributes;

typedef struct Import {
    Attribute attribute;
    size_t number; /* from 1 */
} Import;

static _Thread_local void *imports; /* a tree, by address */
static _Thread_local size_t import_count;

static int compare(uintptr_t a, uintptr_t b)
{
    return (a > b) - (a < b);
}

static int by_address(const void *a, const void *b)
{
    return compare((uintptr_t)((const Import *)a)->attribute,
                   (uintptr_t)((const Import *)b)->attribute);
}

/* 0 for what is no import. */
static size_t number_of(Attribute attribute)
{
    Import **found = tfind(&(Import){attribute, 0}, &imports, by_address);
    return found ? (*found)->number : 0;
}

static int by_number(const void *a, const void *b)
{
    return compare(number_of(*(const Attribute *)a), number_of(*(const Attribute *)b));
}

static void *checked(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

Attribute get_import(void *context, unsigned tag, Attribute scope, Attribute entity, Attribute file,
                     unsigned line, Attribute name, Attributes elements) __asm__(GET_IMPORT);

Attribute get_import(void *context, unsigned tag, Attribute scope, Attribute entity, Attribute file,
                     unsigned line, Attribute name, Attributes elements)
{
    __typeof__(get_import) *next = dlsym(RTLD_NEXT, GET_IMPORT);
    Attribute made = next(context, tag, scope, entity, file, line, name, elements);
    if (!number_of(made)) {
        Import *import = checked(malloc(sizeof *import));
        *import = (Import){made, ++import_count};
        checked(tsearch(import, &imports, by_address));
    }
    return made;
}

Attribute get_subprogram(void *context, Attribute self, bool is_self, Attribute id, Attribute unit,
                         Attribute scope, Attribute name, Attribute linkage_name, Attribute file,
                         unsigned line, unsigned scope_line, uint32_t flags, Attribute type,
                         Attributes retained, Attributes annotations) __asm__(GET_SUBPROGRAM);

Attribute get_subprogram(void *context, Attribute self, bool is_self, Attribute id, Attribute unit,
                         Attribute scope, Attribute name, Attribute linkage_name, Attribute file,
                         unsigned line, unsigned scope_line, uint32_t flags, Attribute type,
                         Attributes retained, Attributes annotations)
{
    Attribute *sorted = NULL;
    if (retained.count > 1) {
        size_t size = retained.count * sizeof *sorted;
        retained.items = sorted = memcpy(checked(malloc(size)), retained.items, size);
        qsort(sorted, retained.count, sizeof *sorted, by_number);
    }
    __typeof__(get_subprogram) *next = dlsym(RTLD_NEXT, GET_SUBPROGRAM);
    Attribute made = next(context, self, is_self, id, unit, scope, name, linkage_name, file, line,
                          scope_line, flags, type, retained, annotations);
    free(sorted);
    return made;
}
