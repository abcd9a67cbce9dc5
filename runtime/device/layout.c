#include "runtime/device/layout.h"

#include <string.h>

void acckiln_pack(const Packing *packing)
{
    const CopyLayout *layout = &packing->layout;
    for (size_t done = 0, size; done < packing->count; done += size) {
        size_t byte = packing->first + done;
        size = layout->size - byte % layout->size;
        size = size < packing->count - done ? size : packing->count - done;
        char *spread = layout_address(layout, byte), *packed = packing->packed + done;
        memcpy(packing->unpacks ? spread : packed, packing->unpacks ? packed : spread, size);
    }
}
