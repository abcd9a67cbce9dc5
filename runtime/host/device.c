/* Device selection. There is one device, the host, with number 0. */
#include <ctype.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "runtime/host/check.h"
#include "runtime/include/openacc.h"

/* Set once the program has chosen the host, which overrides the environment, or once the
 * environment has been found to allow it. */
static atomic_bool host_is_selected;

static bool is_host(acc_device_t type)
{
    return type == acc_device_host || type == acc_device_default || type == acc_device_current;
}

/* The variable's value without the white space around it, which the specification allows. */
static const char *read_variable(const char *name, size_t *size)
{
    const char *value = getenv(name);
    if (!value)
        value = "";
    while (isspace((unsigned char)*value))
        value++;
    *size = strlen(value);
    while (*size && isspace((unsigned char)value[*size - 1]))
        --*size;
    return value;
}

static bool is_word(const char *value, size_t size, const char *word)
{
    return size == strlen(word) && strncasecmp(value, word, size) == 0;
}

void acckiln_check_current_device(const char *routine)
{
    if (host_is_selected)
        return;
    size_t size;
    const char *type = read_variable("ACC_DEVICE_TYPE", &size);
    if (size && !is_word(type, size, "host") && !is_word(type, size, "default"))
        acckiln_fail(routine, "ACC_DEVICE_TYPE is '%.*s', but this program runs only on 'host'",
                     (int)size, type);
    /* A number past the last device is left to the implementation. Launchers set one for each
     * process, so every number stands for the host. */
    const char *number = read_variable("ACC_DEVICE_NUM", &size);
    if (strspn(number, "0123456789") != size)
        acckiln_fail(routine, "ACC_DEVICE_NUM is '%.*s', which is not a device number", (int)size,
                     number);
    host_is_selected = true;
}

static void check_device(const char *routine, int dev_num, acc_device_t type)
{
    static const char *const names[] = {
        [acc_device_none] = "acc_device_none",
        [acc_device_not_host] = "acc_device_not_host",
        [acc_device_nvidia] = "acc_device_nvidia",
        [acc_device_radeon] = "acc_device_radeon",
    };
    if (type < acc_device_current || type > acc_device_radeon)
        acckiln_fail(routine, "%d is not a device type", (int)type);
    if (!is_host(type))
        acckiln_fail(routine, "no device of type %s: this program runs only on the host",
                     names[type]);
    if (type != acc_device_host)
        acckiln_check_current_device(routine);
    if (dev_num != 0)
        acckiln_fail(routine, "no device number %d: the host is device 0", dev_num);
}

static void select_device(const char *routine, int dev_num, acc_device_t type)
{
    check_device(routine, dev_num, type);
    host_is_selected = true;
}

void acckiln_check_device_num(const char *routine, int dev_num)
{
    check_device(routine, dev_num, acc_device_current);
}

int acc_get_num_devices(acc_device_t dev_type)
{
    return is_host(dev_type) ? 1 : 0;
}

void acc_set_device_type(acc_device_t dev_type)
{
    select_device(__func__, 0, dev_type);
}

acc_device_t acc_get_device_type(void)
{
    acckiln_check_current_device(__func__);
    return acc_device_host;
}

/* A negative number asks for the default device, and acc_device_none for every type. */
void acc_set_device_num(int dev_num, acc_device_t dev_type)
{
    select_device(__func__, dev_num < 0 ? 0 : dev_num,
                  dev_type == acc_device_none ? acc_device_current : dev_type);
}

int acc_get_device_num(acc_device_t dev_type)
{
    check_device(__func__, 0, dev_type);
    return 0;
}

/* The host has no device memory, so the two sizes have no value. */
size_t acc_get_property(int dev_num, acc_device_t dev_type, acc_device_property_t property)
{
    check_device(__func__, dev_type == acc_device_current ? 0 : dev_num, dev_type);
    return property == acc_property_shared_memory_support ? 1 : 0;
}

const char *acc_get_property_string(int dev_num, acc_device_t dev_type,
                                    acc_device_property_t property)
{
    check_device(__func__, dev_type == acc_device_current ? 0 : dev_num, dev_type);
    switch (property) {
    case acc_property_name:
        return "host";
    case acc_property_vendor:
        return "acckiln";
    case acc_property_driver:
        return ACCKILN_VERSION;
    default:
        return NULL;
    }
}

void acc_init(acc_device_t dev_type)
{
    select_device(__func__, 0, dev_type);
}

void acc_init_device(int dev_num, acc_device_t dev_type)
{
    select_device(__func__, dev_num, dev_type);
}

void acc_shutdown(acc_device_t dev_type)
{
    check_device(__func__, 0, dev_type);
}

void acc_shutdown_device(int dev_num, acc_device_t dev_type)
{
    check_device(__func__, dev_num, dev_type);
}

int acc_on_device(acc_device_t dev_type)
{
    return is_host(dev_type);
}
