/* The one routine of OpenACC's API that device code can call. */
#include "runtime/include/openacc.h"

int acc_on_device(acc_device_t dev_type)
{
#ifdef __NVPTX__
    if (dev_type == acc_device_nvidia)
        return 1;
#endif
    return dev_type == acc_device_not_host || dev_type == acc_device_default ||
           dev_type == acc_device_current;
}
