/* The API's routines that choose, start and describe devices. */
#include "runtime/offload/abi.h"
#include "runtime/offload/present.h"

int acc_get_num_devices(acc_device_t dev_type)
{
    return acckiln_count_devices(THIS_ROUTINE, dev_type);
}

void acc_set_device_type(acc_device_t dev_type)
{
    acckiln_select(acckiln_find_device(THIS_ROUTINE, dev_type, CURRENT_DEVICE_NUMBER), false);
}

/* OpenACC's appendix A has the cores go by the host's type, and programs take any other to mean
 * separate memory. */
acc_device_t acc_get_device_type(void)
{
    Selection selection = acckiln_selection(THIS_ROUTINE);
    return is_on_host(selection) ? acc_device_host : selection.type;
}

/* A negative number asks for the default device, and acc_device_none for every type. */
void acc_set_device_num(int dev_num, acc_device_t dev_type)
{
    Site site = THIS_ROUTINE;
    int number = dev_num < 0 ? DEFAULT_DEVICE_NUMBER : dev_num;
    if (dev_type != acc_device_none) {
        acckiln_select(acckiln_find_device(site, dev_type, number), true);
        return;
    }
    /* Only GPUs have more than one number. */
    bool has_gpus = acckiln_count_devices(site, acc_device_nvidia);
    Selection selection =
        acckiln_find_device(site, has_gpus ? acc_device_nvidia : acc_device_current, number);
    selection.type = acckiln_selection(site).type;
    acckiln_select(selection, true);
}

int acc_get_device_num(acc_device_t dev_type)
{
    if (!acckiln_count_devices(THIS_ROUTINE, dev_type))
        return -1;
    return selection_number(acckiln_find_device(THIS_ROUTINE, dev_type, CURRENT_DEVICE_NUMBER));
}

static Selection asked_about(Site site, int dev_num, acc_device_t dev_type)
{
    return acckiln_find_device(site, dev_type,
                               dev_type == acc_device_current ? CURRENT_DEVICE_NUMBER : dev_num);
}

/* The strings last as long as the program, and are the same each time. */
static const DeviceProperties *properties_of(Site site, Selection selection)
{
    static const DeviceProperties host = {"host", "acckiln", .driver = ACCKILN_VERSION};
    static const DeviceProperties cores = {"multicore", "acckiln", .driver = ACCKILN_VERSION};
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static DeviceProperties *known[DEVICE_EMULATED + 1][MAX_GPUS];
    if (is_on_host(selection))
        return selection.type == acc_device_host ? &host : &cores;
    DeviceKind kind = selection_kind(selection);
    int number = selection_number(selection);
    pthread_mutex_lock(&lock);
    if (!known[kind][number]) {
        known[kind][number] = acckiln_new(sizeof host);
        acckiln_check(site, acckiln_device_describe(kind, number, known[kind][number]));
    }
    pthread_mutex_unlock(&lock);
    return known[kind][number];
}

static size_t free_memory(Site site, Accelerator *accelerator)
{
    size_t size = 0;
    if (!accelerator)
        return size;
    pthread_mutex_lock(&accelerator->lock);
    acckiln_map_declared(site, accelerator);
    pthread_mutex_unlock(&accelerator->lock);
    acckiln_check(site, acckiln_device_free_memory(accelerator->device, &size));
    acckiln_make_current(site);
    return size;
}

size_t acc_get_property(int dev_num, acc_device_t dev_type, acc_device_property_t property)
{
    Selection selection = asked_about(THIS_ROUTINE, dev_num, dev_type);
    switch (property) {
    case acc_property_memory:
        return properties_of(THIS_ROUTINE, selection)->memory;
    case acc_property_free_memory:
        return free_memory(THIS_ROUTINE, acckiln_accelerator(THIS_ROUTINE, selection));
    case acc_property_shared_memory_support:
        return is_on_host(selection);
    default:
        return 0;
    }
}

const char *acc_get_property_string(int dev_num, acc_device_t dev_type,
                                    acc_device_property_t property)
{
    const DeviceProperties *properties =
        properties_of(THIS_ROUTINE, asked_about(THIS_ROUTINE, dev_num, dev_type));
    switch (property) {
    case acc_property_name:
        return properties->name;
    case acc_property_vendor:
        return properties->vendor;
    case acc_property_driver:
        return properties->driver;
    default:
        return NULL;
    }
}

static void start_device(Site site, int dev_num, acc_device_t dev_type)
{
    Selection selection = acckiln_find_device(site, dev_type, dev_num);
    acckiln_select(selection, true);
    acckiln_accelerator(site, selection);
}

void acc_init(acc_device_t dev_type)
{
    start_device(THIS_ROUTINE, CURRENT_DEVICE_NUMBER, dev_type);
}

void acc_init_device(int dev_num, acc_device_t dev_type)
{
    start_device(THIS_ROUTINE, dev_num, dev_type);
}

void acc_shutdown(acc_device_t dev_type)
{
    acckiln_close_all(THIS_ROUTINE,
                      acckiln_find_device(THIS_ROUTINE, dev_type, CURRENT_DEVICE_NUMBER));
}

void acc_shutdown_device(int dev_num, acc_device_t dev_type)
{
    acckiln_close(THIS_ROUTINE, acckiln_find_device(THIS_ROUTINE, dev_type, dev_num));
}

/* Device code has its own. The cores are the host's, so code on them is on the host too. */
int acc_on_device(acc_device_t dev_type)
{
    if (dev_type == acc_device_multicore)
        return acckiln_selection(THIS_ROUTINE).type == dev_type;
    return dev_type == acc_device_host || dev_type == acc_device_default ||
           dev_type == acc_device_current;
}
