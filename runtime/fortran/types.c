/* Only flang's runtime can tell which type extends which, and only programs whose device code asks
 * about types link this file. */
#include "runtime/offload/unit.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
bool _FortranAClassIs(const void *descriptor, const void *type);

static bool extends(const void *type, const void *ancestor)
{
    /* A scalar's descriptor has its addendum where the dimensions would be. */
    CFI_CDESC_T(1) room = {0};
    CFI_cdesc_t *object = (CFI_cdesc_t *)&room;
    object->version = CFI_VERSION;
    object->type = CFI_type_struct;
    object->extra = ADDENDUM_BIT;
    object->dim[0].lower_bound = (CFI_index_t)type;
    return _FortranAClassIs(object, ancestor);
}

void acckiln_add_lookups(Unit **unit)
{
    (*unit)->extends = extends;
}
