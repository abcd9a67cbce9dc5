/* The kernel that moves the runs of a section between a GPU's memory and pinned memory, where they
 * lie side by side. A thread moves `unit` bytes, which divides every address and size. */
#include "runtime/device/layout.h"

__attribute__((device_kernel)) void acckiln_pack_on_gpu(Packing packing, size_t unit);

void acckiln_pack_on_gpu(Packing packing, size_t unit)
{
    size_t gang = __nvvm_read_ptx_sreg_ctaid_x();
    size_t offset = unit * (gang * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x());
    if (offset >= packing.count)
        return;
    char *spread = layout_address(&packing.layout, packing.first + offset);
    char *packed = packing.packed + offset;
    char *to = packing.unpacks ? spread : packed, *from = packing.unpacks ? packed : spread;
    if (unit == sizeof(long))
        *(long *)to = *(long *)from;
    else if (unit == sizeof(int))
        *(int *)to = *(int *)from;
    else
        *to = *from;
}
