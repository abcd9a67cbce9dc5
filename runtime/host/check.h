/* The error conditions of the specification. Each check returns only if its argument is valid;
 * `routine` names the caller in the message. */
#pragma once

#include <stddef.h>

/* Prints the message and ends the program with status 1. */
__attribute__((format(printf, 2, 3))) _Noreturn void acckiln_fail(const char *routine,
                                                                  const char *format, ...);

/* The current device is usable: ACC_DEVICE_TYPE and ACC_DEVICE_NUM ask for nothing else. */
void acckiln_check_current_device(const char *routine);
/* The current device type has a device with this number. */
void acckiln_check_device_num(const char *routine, int dev_num);
void acckiln_check_queue(const char *routine, int queue);
void acckiln_check_data(const char *routine, const void *data, size_t bytes);
